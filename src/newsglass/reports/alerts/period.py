"""Some weeks of a corpus, as the detectors take them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.alerts.marks import Marks
from newsglass.analysis.alerts.novelty import Words
from newsglass.analysis.alerts.window import HISTORY_DAYS, NOVELTY_SPANS, RECENT_DAYS, Ints, Stream
from newsglass.reports.alerts.vocabulary import Vocabulary
from newsglass.reports.days import calendar_of
from newsglass.reports.scope import Scope
from newsglass.store.atlas import current_atlas
from newsglass.store.directory import current_directory
from newsglass.store.excerpts import excerpt
from newsglass.store.once import once
from newsglass.store.precedence import PUBLICATION_ORDER


@dataclass(frozen=True, eq=False)
class Family:
    """Series of one sort: `marks` says which document belongs to which, and `describe` gives one's id and name."""

    name: str
    marks: Marks
    describe: Callable[[int], tuple[Any, str]]


class Period:
    """What a selection is a share of, from the history of the day `first` up to the day `last`."""

    def __init__(self, scope: Scope, first: int, last: int, shared: bool = False) -> None:
        """The words of a `shared` one are kept for the next, which may be of another query on the same days."""
        self.scope, self.snapshot, self._shared = scope, scope.snapshot, shared
        start = first - HISTORY_DAYS - max(NOVELTY_SPANS)
        self._mask = scope.coverage & calendar_of(self.snapshot).between(start, last)
        documents = self.snapshot.documents.drop("language").with_row_index("row").filter(self._mask)
        documents = documents.with_columns(pl.col("day").to_physical()).sort(PUBLICATION_ORDER, nulls_last=True)
        self.rows = documents["row"].to_numpy().astype(np.int64)
        self.source_ids, sources = np.unique(documents["source"].fill_null(0).to_numpy(), return_inverse=True)
        self.stream = Stream(documents["day"].to_numpy().astype(np.int64), sources)
        self.selected = scope.mask[self.rows]
        self.originals = self.selected & self.snapshot.stories["reprint_of"].is_null().to_numpy()[self.rows]
        self._recent = self.stream.between(first - RECENT_DAYS - max(NOVELTY_SPANS), last).start
        self._places = np.full(self.snapshot.size, -1, np.int32)
        self._places[self.rows] = np.arange(len(self.rows))

    def marks(self, rows: NDArray[np.integer], series: NDArray[np.integer], width: int) -> Marks:
        """From pairs of a row of the snapshot and a series. Rows of other days and repeated pairs are dropped."""
        places = self._places[rows]
        pairs = places[places >= 0].astype(np.int32), series[places >= 0].astype(np.int32)
        return Marks(csr_array((np.ones(len(pairs[0]), np.bool_), pairs), (len(self.rows), width)))

    def one_series(self, family: str, name: str, id_: int, members: NDArray[np.bool_]) -> Family:
        rows = self.rows[members]
        return Family(family, self.marks(rows, np.zeros_like(rows), 1), lambda _: (id_, name))

    def topics(self) -> Family:
        about = self.snapshot.about
        marks, ids = self._numbered(about.filter(self._mask[about["row"].to_numpy()]), "topic")
        return Family("topic", marks, lambda at: (int(ids[at]), self.scope.topic(ids[at]).name))

    @once
    def entities(self) -> Family:
        directory, names = current_directory(self.snapshot), excerpt(self.snapshot, "entities", "documents", self.rows)
        linked = directory.entity_of[names["entity"].to_numpy()]
        marks, ids = self._numbered(names.with_columns(entity=linked).filter(~directory.hidden[linked]), "entity")
        return Family("entity", marks, lambda at: (int(ids[at]), directory.labels([int(ids[at])])[0][0]))

    @once
    def places(self) -> Family:
        atlas = current_atlas(self.snapshot)
        named = atlas.labelling(atlas.corrected(excerpt(self.snapshot, "places", "documents", self.rows)))
        rows = np.flatnonzero(named.count(self._mask))
        marks = self.marks(*named.members(self._mask, rows), len(rows))
        return Family("place", marks, lambda at: atlas.gazetteer.describe(rows[[at]]).select("id", "name").row(0))

    @once
    def vocabulary(self) -> Vocabulary:
        read = partial(Vocabulary, self.snapshot, self.rows, self._recent)
        return self.snapshot.kept("vocabulary", (self._recent, self.rows.tobytes()), read) if self._shared else read()

    @once
    def words(self) -> Words:
        """Only the recent documents have any."""
        return Words(Marks(self.vocabulary.openings), Marks(self.vocabulary.headlines))

    def terms(self) -> Family:
        return Family("word", self.words.openings, self.vocabulary.describe)

    def _numbered(self, table: pl.DataFrame, column: str) -> tuple[Marks, Ints]:
        values = table[column].to_numpy()
        is_used = np.bincount(values) > 0
        ids = np.flatnonzero(is_used)
        return self.marks(table["row"].to_numpy(), (np.cumsum(is_used) - 1)[values], len(ids)), ids
