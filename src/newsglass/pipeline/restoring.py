"""Fills a home from a backup, and makes it searchable again."""

from contextlib import ExitStack
from pathlib import Path

from django.contrib.auth import get_user_model

from newsglass.errors import InputError
from newsglass.pipeline.analysis import exclusively, rebuild
from newsglass.pipeline.progress import Progress
from newsglass.store.backup import restore_backup
from newsglass.store.corpus import list_corpora
from newsglass.store.home import Home
from newsglass.store.records.models import Crawler, Job
from newsglass.store.records.topics import current_model_ids


def restore(home: Home, file: Path, replace: bool, progress: Progress) -> None:
    corpora = list_corpora(home)
    if not replace and (corpora or get_user_model().objects.exists()):
        raise InputError(
            f"The home {home.path} is in use, and restoring would overwrite it. "
            "Restore into a new home with --home, or pass --replace."
        )
    progress("Restoring the records", 0)
    with ExitStack() as locks:
        for corpus in corpora:
            locks.enter_context(exclusively(corpus, progress))
        restore_backup(home, file)
        Crawler.objects.update(expires=0)
        Job.objects.filter(finished=None).delete()
    for corpus in list_corpora(home):
        # A corpus that had never been analysed stays so: its owner has yet to choose the number of topics.
        if current_model_ids(corpus.id):
            rebuild(corpus, progress)
