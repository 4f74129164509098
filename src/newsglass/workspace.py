"""The facade that the command line, the web app and Python programs all call."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from newsglass.jobs.queue import Jobs
from newsglass.jobs.runner import background_jobs
from newsglass.jobs.status import Status, status
from newsglass.jobs.tracking import run_here, settle_abandoned
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.pipeline.request import Request, TopicCount
from newsglass.reports.filters import Condition, Filters, Moment, read_bound, read_id, read_language, several
from newsglass.store.corpus import Corpus, list_corpora
from newsglass.store.home import Home
from newsglass.store.records.ratings import expert_name
from newsglass.store.records.topics import Topic, rename_topic
from newsglass.store.uploads import Uploads

# The methods import what is heavy when they need it, so that each command pays only for its own work.
if TYPE_CHECKING:
    from newsglass.collect.files.reader import Preview
    from newsglass.criteria import Criteria
    from newsglass.pipeline.analysis import AnalysisSummary
    from newsglass.pipeline.importing import ImportSummary
    from newsglass.reports.hits import Hit
    from newsglass.reports.scope import Scope
    from newsglass.reports.selection import Selection

File = str | os.PathLike[str]
Names = str | Iterable[str] | None


class Workspace:
    """One corpus of one home. Get it from `newsglass.open`."""

    def __init__(self, home: Home, corpus: str, expert: str | None = None) -> None:
        self.expert = expert
        self._home = home
        self._corpus = Corpus(home, corpus)
        self.home = home.path
        self.corpus = corpus
        self.settings = home.settings
        self.jobs = Jobs(self._corpus)
        self.uploads = Uploads(home)

    def __repr__(self) -> str:
        return f"<Workspace {self.corpus!r} in {self.home}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the home, with all its corpora, so that another can be opened."""
        self._home.close()

    def corpora(self) -> list[str]:
        return [corpus.name for corpus in list_corpora(self._home)]

    def switch(self, corpus: str) -> Workspace:
        """Another corpus of the same home. The first import into it creates it."""
        return Workspace(self._home, corpus, self.expert)

    def as_expert(self, name: str | None) -> Workspace:
        """The same corpus for someone who rates in this name, and sees only the ratings that they may."""
        return Workspace(self._home, self.corpus, None if name is None else expert_name(name))

    @property
    def criteria(self) -> Criteria:
        from newsglass.criteria import Criteria

        return Criteria(self._scope)

    def remove(self) -> int:
        """Delete this corpus for good, with all that it holds. Returns the number of its documents."""
        from newsglass.pipeline.removing import remove_corpus

        settle_abandoned(self._home)
        return remove_corpus(self._corpus)

    def status(self) -> Status:
        return status(self._corpus)

    def import_files(
        self, *paths: File | Iterable[File], progress: Progress | None = None, **options: Any
    ) -> ImportSummary:
        """Add the documents in files and folders.

        The options are `columns` (role → column), `encoding`, `day_first`, and a `source` and `language` for
        documents that name none.
        """
        from newsglass.pipeline.importing import import_files, read_options

        files = [Path(path).expanduser() for given in paths for path in several(given, os.fspath)]
        work = partial(import_files, self._corpus, files, read_options(self.settings, **options))
        return run_here(self._corpus, "import", work, progress)

    def import_sample(self, progress: Progress | None = None) -> ImportSummary:
        """Add the sample corpus, which is downloaded the first time."""
        from newsglass.collect.sample import fetch_sample

        (progress or unwatched)("Fetching the sample", 0)
        return self.import_files(fetch_sample(self.home / "sample"), progress=progress)

    def preview(self, path: File, **options: Any) -> Preview:
        """How `import_files` would read a file."""
        from newsglass.collect.files.reader import preview
        from newsglass.pipeline.importing import read_options

        return preview(Path(path).expanduser(), read_options(self.settings, **options))

    def analyze(
        self,
        topics: TopicCount = None,
        seed: int | None = None,
        retrain: bool = False,
        progress: Progress | None = None,
    ) -> AnalysisSummary:
        """Bring the index, the topics and the columns up to date. `topics` and `seed` are remembered."""
        from newsglass.pipeline.analysis import analyze

        return run_here(
            self._corpus, "analyze", partial(analyze, self._corpus, Request(topics, seed, retrain)), progress
        )

    def select(
        self,
        query: str | None = "",
        *,
        since: Moment = None,
        until: Moment = None,
        source: Names = None,
        language: Names = None,
        author: Names = None,
        tag: Names = None,
        topic: int | Iterable[int] | None = None,
        score: Names = None,
    ) -> Selection:
        """The documents that match the query and every filter. A filter takes one value or several."""
        from newsglass.reports.selection import Selection

        zone = self.settings.time_zone
        period = read_bound(since, zone, last=False), read_bound(until, zone, last=True)
        conditions = tuple(map(Condition.read, several(score, str)))
        labels = several(source, str), several(language, read_language), several(author, str), several(tag, str)
        return Selection(self._scope(Filters(query or "", *period, *labels, several(topic, read_id), score=conditions)))

    def document(self, document: int) -> dict[str, Any]:
        """One document, as it is exported."""
        from newsglass.reports.criteria.scoring import with_scores
        from newsglass.reports.documents import analysed_document

        scope = self._scope()
        return next(with_scores(scope, [[analysed_document(scope.snapshot, document)]]))[0]

    def similar(self, document: int, limit: int = 8) -> list[Hit]:
        from newsglass.reports.similar import similar

        return similar(self._scope().snapshot, document, limit)

    def topic(self, topic: int) -> Topic:
        """A topic or a theme."""
        return self._scope().topic(topic)

    def rename_topic(self, topic: int, name: str) -> None:
        """A blank name brings the automatic one back."""
        rename_topic(self._corpus.id, self.topic(topic).id, name)

    def backup(self, file: File) -> None:
        """Save the whole home: every corpus, and the users."""
        from newsglass.store.backup import write_backup

        write_backup(self._home, Path(file).expanduser())

    def restore(self, file: File, replace: bool = False, progress: Progress | None = None) -> None:
        """Fill the home from a backup. One that holds documents or users is overwritten only with `replace`."""
        from newsglass.pipeline.restoring import restore

        restore(self._home, Path(file).expanduser(), replace, progress or unwatched)

    def check(self, progress: Progress | None = None) -> list[str]:
        """What is wrong with the home's stores; empty when they agree."""
        from newsglass.pipeline.checking import find_problems

        return find_problems(self._home, progress or unwatched)

    def rebuild(self, progress: Progress | None = None) -> AnalysisSummary:
        """Make this corpus's index and columns anew from its records and models."""
        from newsglass.pipeline.analysis import rebuild

        return run_here(self._corpus, "rebuild", partial(rebuild, self._corpus), progress)

    def background_jobs(self) -> AbstractContextManager[None]:
        """While inside, queued jobs are run and new documents are analysed."""
        return background_jobs(self._home)

    def _scope(self, filters: Filters | None = None) -> Scope:
        from newsglass.reports.scope import Scope
        from newsglass.store.snapshot import current_snapshot

        return Scope(current_snapshot(self._corpus), filters or Filters(), self.expert)
