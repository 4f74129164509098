"""Looking places up, and correcting them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from newsglass.errors import InputError, NotFoundError
from newsglass.places.gazetteer import NOWHERE
from newsglass.places.lookup import full_name, look_up
from newsglass.reports.documents import analysed_document
from newsglass.reports.place_lookup import meant_place
from newsglass.store.atlas import Atlas, current_atlas
from newsglass.store.corpus import Corpus
from newsglass.store.gazetteers import Gazetteers, LoadedTable
from newsglass.store.records.places import add_correction, read_corrections, remove_correction
from newsglass.store.records.reading import source_names
from newsglass.store.snapshot import current_snapshot


@dataclass(frozen=True)
class Places:
    """A place is given by its id or by a name, such as "Алматы" or "Paris, Texas"."""

    corpus: Corpus

    def find(self, name: str) -> pl.DataFrame:
        """Every place of that name, the most prominent first."""
        gazetteer = self._atlas.gazetteer
        return gazetteer.describe(look_up(name, gazetteer))

    def get(self, place: str | int) -> dict[str, Any]:
        """The one that a filter would take."""
        atlas = self._atlas
        return atlas.gazetteer.describe(np.array([meant_place(atlas, place)])).row(0, named=True)

    def loaded(self) -> tuple[LoadedTable, ...]:
        return Gazetteers(self.corpus.home.path).loaded()

    def correct(
        self, wrong: str | int, right: str | int | None, *, document: int | None = None, source: str | None = None
    ) -> int:
        """Read one place as another, or as none, in a document, a source or the corpus. Returns the correction's id."""
        if not self.corpus.id:
            raise InputError(f"The corpus {self.corpus.name} has no documents, so there is nothing to correct.")
        if document is not None and source is not None:
            raise InputError("Correct a place in a document or in a source, not in both at once.")
        found = self.get(wrong)["id"] if document is None else self._in_document(wrong, document)
        meant = None
        if right is not None:
            self.get(right)
            meant = next((place for place in self.find(str(right))["id"] if place != found), None)
            if meant is None:
                raise InputError(f"“{right}” is the place that is being corrected. Name another.")
        return add_correction(self.corpus.id, document, self._source(source), found, meant)

    def corrections(self) -> list[dict[str, Any]]:
        """`id`, `document`, `source`, and the full names of the `wrong` and the `right` place."""
        sources, gazetteer = source_names(self.corpus.id), self._atlas.gazetteer
        stored = read_corrections(self.corpus.id)
        rows = gazetteer.rows_of(np.array([id_ for c in stored for id_ in (c.wrong, c.right) if id_], np.int64))
        names = {place["id"]: full_name(place) for place in gazetteer.describe(rows[rows != NOWHERE]).to_dicts()}
        return [
            c._asdict()
            | {"source": sources.get(c.source or 0)}
            | {side: id_ and names.get(id_, str(id_)) for side, id_ in (("wrong", c.wrong), ("right", c.right))}
            for c in stored
        ]

    def undo(self, correction: int) -> None:
        remove_correction(self.corpus.id, correction)

    def _in_document(self, place: str | int, document: int) -> int:
        shown = analysed_document(current_snapshot(self.corpus), document)["places"]
        named = {entry["id"] for entry in shown if entry["mentions"]}
        found: int | None = next((id_ for id_ in self.find(str(place))["id"] if id_ in named), None)
        if found is None:
            raise NotFoundError(f"Document {document} does not name the place “{place}”.")
        return found

    def _source(self, name: str | None) -> int | None:
        ids = {known: id_ for id_, known in source_names(self.corpus.id).items()}
        if name is not None and name not in ids:
            raise NotFoundError(f"There is no source “{name}” in this corpus.")
        return None if name is None else ids[name]

    @property
    def _atlas(self) -> Atlas:
        return current_atlas(current_snapshot(self.corpus))
