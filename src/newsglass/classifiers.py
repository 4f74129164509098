"""The part of the facade that deals with classifiers. Get it as `Workspace.classifiers`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsglass.errors import InputError
from newsglass.jobs.queue import Jobs
from newsglass.jobs.tracking import run_here
from newsglass.pipeline.classifying.request import DEFAULT_FEATURES, Training
from newsglass.pipeline.progress import Progress
from newsglass.pipeline.request import Request
from newsglass.reports.filters import several
from newsglass.store.columns.manifest import manifest_version
from newsglass.store.corpus import Corpus
from newsglass.store.records import classifiers as records
from newsglass.store.records.classifiers import Card
from newsglass.store.uploads import Uploads

if TYPE_CHECKING:
    from newsglass.pipeline.classifying.predicting import Classifier
    from newsglass.reports.selection import Selection

File = str | os.PathLike[str]
_EVERYTHING: dict[str, Any] = {"layers": [], "expert": None, "text": "all documents"}


@dataclass(frozen=True)
class Classifiers:
    """A corpus's classifiers, each named by its name in any case or by its id."""

    corpus: Corpus
    queued: bool = False

    def in_background(self) -> Classifiers:
        """The same, but labelling the corpus again is left to the server."""
        return replace(self, queued=True)

    def all(self) -> list[Card]:
        return records.read_cards(self.corpus)

    def get(self, name: str | int) -> Card:
        """Its settings and its evaluation."""
        return records.find_card(self.corpus, name)

    def load(self, name: str | int) -> Classifier:
        """Ready to classify. The model stays in memory, so loading it again costs only a look at its record."""
        from newsglass.pipeline.classifying.predicting import Classifier

        return Classifier(self.corpus, self.get(name))

    def train(
        self,
        name: str,
        *paths: File | Iterable[File],
        label: str | None = None,
        selection: Selection | None = None,
        separator: str | None = None,
        features: Sequence[str] = DEFAULT_FEATURES,
        seconds: float = 60,
        threshold: float | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Card:
        """Train on the column `label` of tables, on a folder for each class, or with no path on a field of the corpus.

        It replaces one of the same name. The options are those of `import_files`.
        """
        from newsglass.jobs.classifying import from_corpus, from_files
        from newsglass.pipeline.importing import read_options

        asked = Training(name, label, separator, several(features, str), seconds, threshold)
        if paths and selection:
            raise InputError("Filters choose among the corpus's documents, so they do not go with files.")
        if paths:
            reading = read_options(self.corpus.home.settings, **options)
            work = partial(from_files, self.corpus, asked, _files(paths), reading)
        else:
            work = partial(from_corpus, self.corpus, asked, _definition(asked, selection))
        card = run_here(self.corpus, "classifier", work, progress)
        self._label_again(card.applied, progress)
        return card

    def submit_training(self, asked: Training, upload: str | None = None, selection: Selection | None = None) -> int:
        """Have the server train on an upload, or else on the corpus. Returns the job's id."""
        if upload:
            Uploads(self.corpus.home).path(upload)
        origin = {"upload": upload} if upload else {"selection": _definition(asked, selection)}
        return Jobs(self.corpus).submit("classifier", {"training": asdict(asked), **origin})

    def predict(self, name: str | int, *paths: File | Iterable[File], **options: Any) -> Iterator[dict[str, Any]]:
        """The rows of `classify predict`, one for each document in the files. The options are `import_files`'s."""
        from newsglass.pipeline.importing import read_options

        return self.load(name).classify_files(_files(paths), read_options(self.corpus.home.settings, **options))

    def change(
        self,
        name: str | int,
        *,
        threshold: float | None = None,
        applied: bool | None = None,
        progress: Progress | None = None,
    ) -> Card:
        """An applied classifier labels the corpus, now and in every analysis, under the facet "category"."""
        card = self.get(name)
        threshold = card.threshold if threshold is None else records.check_threshold(threshold)
        applied = card.applied if applied is None else applied
        records.change_classifier(card, threshold=threshold, applied=applied)
        self._label_again(card.applied or applied, progress)
        return self.get(card.id)

    def remove(self, name: str | int, progress: Progress | None = None) -> None:
        card = self.get(name)
        records.delete_classifier(self.corpus, card)
        self._label_again(card.applied, progress)

    def _label_again(self, is_due: bool, progress: Progress | None) -> None:
        # A corpus that has never been analysed gets its labels with its first analysis.
        if not is_due or not manifest_version(self.corpus.folder):
            return
        if self.queued:
            Jobs(self.corpus).submit_analysis()
            return
        from newsglass.jobs.analysing import analyze

        run_here(self.corpus, "analyze", partial(analyze, self.corpus, Request()), progress)


def _files(paths: Iterable[File | Iterable[File]]) -> list[Path]:
    return [Path(path).expanduser() for given in paths for path in several(given, os.fspath)]


def _definition(asked: Training, selection: Selection | None) -> dict[str, Any]:
    if not asked.label:
        raise InputError("Give a table or a folder to train on, or name a field of the corpus with --label.")
    return selection.definition() if selection else _EVERYTHING
