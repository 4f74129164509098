"""What Newsglass needs from a search engine: which documents match, and how well. All else is in the columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.search.query import Phrase, Query

Ids = NDArray[np.int64]
# Ids with their scores.
Scored = list[tuple[int, float]]

# Paging a million hits out of an engine is slow, but summing is not. Each document is indexed with its block of ids
# and its bit in that block, and the bits' sum per block is the match set. 48 bits stay exact in a double.
BLOCK = 48
# Engines cap an aggregation near 65,000 buckets.
BLOCKS_PER_REQUEST = 60_000
TEXT_FIELDS = ("title_words", "title_terms", "text_words", "text_terms")
TITLE_BOOST = 1.5
# An engine need only find a longer word by this many of its first characters.
LONGEST_WORD = 200


@dataclass(frozen=True)
class Entries:
    """Some of a segment's documents: `id` and the TEXT_FIELDS, each a string of tokens separated by spaces."""

    segment: str
    table: pl.DataFrame


class Sought(NamedTuple):
    """What adds to a document's score: the best BM25 of these lemmas in its title or its text."""

    part: str
    terms: frozenset[str]


class TooBroadError(Exception):
    """A view has found out that it cannot take a query after all."""


class View(Protocol):
    """One unchanging view of an index. `Searcher` divides what it does not take."""

    # How many lemmas one call of `best` can score by.
    most_terms: int

    def takes(self, query: Query) -> bool:
        """Whether the engine answers this exactly in one request. True of any one word of ordinary length."""

    def matches(self, query: Query) -> Ids:
        """The ids of all matching documents."""

    def best(self, query: Query, sought: Sequence[Sought], limit: int, among: Ids | None = None) -> Scored:
        """The best matches, best first."""

    def leaders(self, sought: Sequence[Sought], limit: int) -> Scored:
        """The best of all documents that have a score, which is far sooner found."""

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        """How many documents have each term in their text, or in their title where that is more."""


class Engine(Protocol):
    def create(self) -> None:
        """Make an empty index, unless there is one."""

    def segments(self) -> dict[str, int]:
        """How many documents the index holds of each segment."""

    def replace(self, stale: Iterable[str], entries: Iterable[Entries]) -> None:
        """Drop the documents of the stale segments and add the entries. No view of other segments changes."""

    def view(self, segments: Mapping[str, int]) -> View:
        """For a reader of these segments, which have these sizes."""

    def verify(self) -> None:
        """Raise if the index is missing or damaged."""


def parts_of(phrase: Phrase) -> tuple[str, ...]:
    return ("title",) if phrase.title_only else ("title", "text")


def ids_from_buckets(buckets: Sequence[Mapping[str, Any]]) -> Ids:
    """Each bucket has a block as its `key`, and the sum of its `bits`. They are those of one request."""
    blocks = np.array([bucket["key"] for bucket in buckets], np.int64)
    first = blocks.min() if len(blocks) else 0
    sums = np.zeros(blocks.max(initial=0) - first + 1, "<u8")
    sums[blocks - first] = [bucket["bits"]["value"] for bucket in buckets]
    bits = np.unpackbits(sums.view(np.uint8).reshape(-1, 8)[:, : BLOCK // 8].ravel(), bitorder="little")
    return np.flatnonzero(bits.view(np.bool_)) + first * BLOCK
