"""What Newsglass needs from a search engine: which documents match, and how well. All else is in the columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.search.query import Query

Ids = NDArray[np.int64]

# Paging a million hits out of an engine is slow, but summing is not. Each document is indexed with its block of ids
# and its bit in that block, and the bits' sum per block is the match set. 48 bits stay exact in a double.
BLOCK = 48
# Engines cap an aggregation near 65,000 buckets.
BLOCKS_PER_REQUEST = 60_000
TEXT_FIELDS = ("title_words", "title_terms", "text_words", "text_terms")
TITLE_BOOST = 1.5


@dataclass(frozen=True)
class Entries:
    """Some of a segment's documents: `id` and the TEXT_FIELDS, each a string of tokens separated by spaces."""

    segment: str
    table: pl.DataFrame


class Searcher(Protocol):
    """One unchanging view of an index."""

    def matches(self, query: Query) -> Ids:
        """The ids of all matching documents."""

    def best(self, query: Query, limit: int, among: Ids | None = None) -> list[tuple[int, float]]:
        """The (id, score) of the best matches by BM25, best first."""

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        """How many documents have each term in their text, or in their title where that is more."""

    def segments(self) -> dict[str, int]:
        """How many documents the index holds of each segment."""


class Engine(Protocol):
    def create(self) -> None:
        """Make an empty index, unless there is one."""

    def searcher(self) -> Searcher: ...

    def replace(self, stale: Iterable[str], entries: Iterable[Entries]) -> None:
        """Drop the documents of the stale segments and add the entries, as one change."""


def ids_from_blocks(blocks: Sequence[int], sums: Sequence[float]) -> Ids:
    as_bytes = np.array(sums, dtype="<u8").view(np.uint8).reshape(-1, 8)
    rows, bits = np.nonzero(np.unpackbits(as_bytes, axis=1, count=BLOCK, bitorder="little"))
    return np.array(blocks, dtype=np.int64)[rows] * BLOCK + bits
