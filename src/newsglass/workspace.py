"""The facade that the command line, the web app and Python programs all call."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from newsglass.jobs.queue import Jobs
from newsglass.jobs.runner import background_jobs
from newsglass.jobs.status import Status, status
from newsglass.jobs.tracking import run_here
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.pipeline.request import Request
from newsglass.reports.filters import Filters, Moment, read_bound, several
from newsglass.store.corpus import Corpus, list_corpora
from newsglass.store.home import Home
from newsglass.store.records.topics import Topic, rename_topic
from newsglass.store.uploads import Uploads

# The methods import what is heavy when they need it, so that each command pays only for its own work.
if TYPE_CHECKING:
    from newsglass.collect.files.reader import Preview
    from newsglass.pipeline.analysis import AnalysisSummary
    from newsglass.pipeline.gazetteers import LoadSummary
    from newsglass.pipeline.importing import ImportSummary
    from newsglass.reports.entity_editing import Entities
    from newsglass.reports.hits import Hit
    from newsglass.reports.mentions import Mention
    from newsglass.reports.place_corrections import Places
    from newsglass.reports.scope import Scope
    from newsglass.reports.selection import Selection

File = str | os.PathLike[str]
Names = str | Iterable[str] | None


class Workspace:
    """One corpus of one home. Get it from `newsglass.open`."""

    def __init__(self, home: Home, corpus: str) -> None:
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
        return Workspace(self._home, corpus)

    def status(self) -> Status:
        return status(self._corpus)

    def import_files(self, *paths: File, progress: Progress | None = None, **options: Any) -> ImportSummary:
        """Add the documents in files and folders.

        The options are `columns` (role → column), `encoding`, `day_first`, and a `source` and `language` for
        documents that name none.
        """
        from newsglass.pipeline.importing import import_files, read_options

        files = [Path(path).expanduser() for path in paths]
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
        topics: int | None = None,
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
        entity: str | int | Iterable[str | int] | None = None,
        place: str | int | Iterable[str | int] | None = None,
        about: str | int | Iterable[str | int] | None = None,
    ) -> Selection:
        """The documents that match the query and every filter. A filter takes one value or several."""
        from newsglass.reports.selection import Selection

        zone = self.settings.time_zone
        period = read_bound(since, zone, last=False), read_bound(until, zone, last=True)
        labels = several(source), several(language), several(author), several(tag)
        filters = Filters(query or "", *period, *labels, several(topic), several(entity))
        return Selection(self._scope(replace(filters, place=several(place), about=several(about))))

    def document(self, document: int) -> dict[str, Any]:
        """One document, as it is exported."""
        from newsglass.reports.documents import analysed_document

        return analysed_document(self._scope().snapshot, document)

    def mentions(self, document: int) -> list[Mention]:
        """Where a document's title and text name people, organisations and places."""
        from newsglass.reports.mentions import mentions_in

        return mentions_in(self._scope().snapshot, self.document(document))

    @property
    def entities(self) -> Entities:
        """Look up, merge, split, rename and hide entities, and give them aliases."""
        from newsglass.reports.entity_editing import Entities

        return Entities(self._corpus)

    @property
    def places(self) -> Places:
        """Look places up and correct them."""
        from newsglass.reports.place_corrections import Places

        return Places(self._corpus)

    def load_places(self, file: File, encoding: str | None = None, progress: Progress | None = None) -> LoadSummary:
        """Add a GeoNames dump or a table of places to the home's gazetteer, and find this corpus's places again."""
        from newsglass.pipeline.gazetteers import load_places

        work = partial(load_places, self._corpus, Path(file).expanduser(), encoding)
        return run_here(self._corpus, "places", work, progress)

    def unload_places(self, name: str, progress: Progress | None = None) -> None:
        """Take out the places that were loaded from the file of this name."""
        from newsglass.pipeline.gazetteers import unload_places

        unload_places(self._corpus, name, progress or unwatched)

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

        return Scope(current_snapshot(self._corpus), filters or Filters())
