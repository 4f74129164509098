"""The end of a deletion, once readers have a state without its documents. Each part can be done again after a kill."""

from functools import partial

from newsglass.pipeline.progress import Progress
from newsglass.store import database
from newsglass.store.columns.manifest import Manifest, sweep, withdraw
from newsglass.store.corpus import Corpus
from newsglass.store.records.deleting import delete_condemned, end_deletions, forget_names, is_deleting


def purge(corpus: Corpus, published: Manifest, progress: Progress) -> None:
    if not is_deleting(corpus.id):
        return
    if not published.segments:
        withdraw(corpus.folder)
    delete_condemned(corpus.id, partial(progress, "Deleting documents"))
    forget_names(corpus.id, {id_ for s in published.segments for id_ in s.read("entities", "counts")["entity"]})
    progress("Erasing freed space", 0)
    database.erase_freed_space()
    # The state before this one goes too. As late as can be, since a request may still be answered from it.
    sweep(published)
    end_deletions(corpus.id)
