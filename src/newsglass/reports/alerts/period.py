"""Some weeks of a corpus, as the detectors take them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.alerts.novelty import Words
from newsglass.analysis.alerts.window import HISTORY_DAYS, NOVELTY_SPANS, RECENT_DAYS, Ints, Stream
from newsglass.analysis.topics.terms import USABLE
from newsglass.reports.days import calendar_of
from newsglass.reports.scope import Scope
from newsglass.store.atlas import current_atlas
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.directory import current_directory
from newsglass.store.excerpts import by_segment, excerpt
from newsglass.store.precedence import PUBLICATION_ORDER

_HEADLINE_TOKENS = 25
_OPENING_TOKENS = 50


@dataclass(frozen=True, eq=False)
class Family:
    """Series of one sort: `marks` says which document belongs to which, and `describe` gives one's id and name."""

    name: str
    marks: csr_array
    describe: Callable[[int], tuple[Any, str]]


class Period:
    """What a selection is a share of, from the history of the day `first` up to the day `last`."""

    def __init__(self, scope: Scope, first: int, last: int) -> None:
        self.scope, self.snapshot = scope, scope.snapshot
        start = first - HISTORY_DAYS - max(NOVELTY_SPANS)
        self._mask = scope.coverage & calendar_of(self.snapshot).between(start, last)
        documents = self.snapshot.documents.drop("language").with_row_index("row").filter(self._mask)
        self.documents = documents.with_columns(pl.col("day").to_physical()).sort(PUBLICATION_ORDER, nulls_last=True)
        self.rows = self.documents["row"].to_numpy().astype(np.int64)
        self.source_ids, sources = np.unique(self.documents["source"].fill_null(0).to_numpy(), return_inverse=True)
        self.stream = Stream(self.documents["day"].to_numpy().astype(np.int64), sources)
        self.selected = scope.mask[self.rows]
        self.originals = self.selected & self.snapshot.stories["reprint_of"].is_null().to_numpy()[self.rows]
        self._recent = self.stream.between(first - RECENT_DAYS - max(NOVELTY_SPANS), last).start
        self._places = np.full(self.snapshot.size, -1)
        self._places[self.rows] = np.arange(len(self.rows))

    def marks(self, rows: NDArray[np.integer], series: NDArray[np.integer], width: int) -> csr_array:
        """From pairs of a row of the snapshot and a series. Rows of other days and repeated pairs are dropped."""
        places = self._places[rows]
        pairs = places[places >= 0].astype(np.int32), series[places >= 0].astype(np.int32)
        return csr_array((np.ones(len(pairs[0]), np.bool_), pairs), (len(self.rows), width)).astype(np.int8)

    def one_series(self, family: str, name: str, id_: int, members: NDArray[np.bool_]) -> Family:
        rows = self.rows[members]
        return Family(family, self.marks(rows, np.zeros_like(rows), 1), lambda _: (id_, name))

    def topics(self) -> Family:
        about = self.snapshot.about
        marks, ids = self._numbered(about.filter(self._mask[about["row"].to_numpy()]), "topic")
        return Family("topic", marks, lambda at: (ids[at], self.scope.topic(ids[at]).name))

    @cached_property
    def entities(self) -> Family:
        directory, names = current_directory(self.snapshot), excerpt(self.snapshot, "entities", "documents", self.rows)
        linked = directory.entity_of[names["entity"].to_numpy()]
        marks, ids = self._numbered(names.with_columns(entity=linked).filter(~directory.hidden[linked]), "entity")
        return Family("entity", marks, lambda at: (ids[at], directory.labels([ids[at]])[0][0]))

    @cached_property
    def places(self) -> Family:
        atlas = current_atlas(self.snapshot)
        named = atlas.labelling(atlas.corrected(excerpt(self.snapshot, "places", "documents", self.rows)))
        rows = np.flatnonzero(named.count(self._mask))
        marks = self.marks(*named.members(self._mask, rows), len(rows))
        return Family(
            "place", marks, lambda at: atlas.gazetteer.describe(rows[[at]]).select("id", "name").row(0)
        )

    @cached_property
    def words(self) -> Words:
        """Only the recent documents have any."""
        (rows, terms, in_headline), width = self._tokens[1], len(self._lexicon)
        return Words(self.marks(rows, terms, width), self.marks(rows[in_headline], terms[in_headline], width))

    @property
    def vocabulary(self) -> Family:
        return Family("word", self.words.openings, self._lexicon.row)

    def with_terms(self, documents: Ints, terms: Sequence[str]) -> csr_array:
        return self.words.openings[documents][:, np.flatnonzero(self._lexicon["term"].is_in(terms))]

    @property
    def _lexicon(self) -> pl.DataFrame:
        """`term` and `lemma`, sorted."""
        return self._tokens[0]

    @cached_property
    def _tokens(self) -> tuple[pl.DataFrame, tuple[Ints, Ints, NDArray[np.bool_]]]:
        lexicons = [pl.DataFrame(schema={"term": pl.String, "lemma": pl.String, "uses": pl.Int64})]
        tokens, forms = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.bool_))], 0
        for segment, start, rows in by_segment(self.snapshot, self.rows[self._recent :]):
            owners, ids, in_headline = _openings(TokenRuns.read(segment), rows)
            uses = np.bincount(ids, minlength=1)
            used = segment.read("words", "lexicon", ["term", "lemma", "kind"])[np.flatnonzero(uses)]
            lexicons.append(used.select(pl.when(USABLE).then("term"), "lemma", uses=uses[uses > 0]))
            tokens.append((owners + start, (np.cumsum(uses > 0) - 1 + forms)[ids], in_headline))
            forms += len(used)
        table = pl.concat(lexicons)
        rows, ids, in_headline = (np.concatenate(column) for column in zip(*tokens, strict=True))
        terms = (table["term"].rank("dense").cast(pl.Int64) - 1).fill_null(-1).to_numpy()[ids]
        lexicon = table.drop_nulls("term").sort("term", "uses", "lemma").unique("term", keep="last").sort("term")
        return lexicon.drop("uses"), (rows[terms >= 0], terms[terms >= 0], in_headline[terms >= 0])

    def _numbered(self, table: pl.DataFrame, column: str) -> tuple[csr_array, list[int]]:
        ids, series = np.unique(table[column].to_numpy(), return_inverse=True)
        return self.marks(table["row"].to_numpy(), series, len(ids)), ids.tolist()


def _openings(runs: TokenRuns, rows: Ints) -> tuple[Ints, NDArray[np.uint32], NDArray[np.bool_]]:
    """The row and the form of each token at the start of these documents, and whether it is in the headline."""
    starts, bodies, ends = (runs.offsets[2 * rows + part] for part in range(3))
    lengths = np.minimum(ends, bodies + _OPENING_TOKENS) - starts
    positions = np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    headline_ends = np.where(bodies > starts, bodies, starts + _HEADLINE_TOKENS)
    return np.repeat(rows, lengths), runs.ids[positions], positions < np.repeat(headline_ends, lengths)
