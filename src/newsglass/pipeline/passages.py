"""Hands stored tokens to the analyses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages, join
from newsglass.store.columns.files import read_table
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns
from newsglass.text.tokens import Tokens

_SEGMENTS_AT_ONCE = 16
_REMEMBERED_SEGMENTS = 1000


def rows_by_language(segment: Segment) -> dict[str, NDArray[np.int64]]:
    return _rows_by_language(segment.folder / segment.outputs["tokens"])


@lru_cache(_REMEMBERED_SEGMENTS)
def _rows_by_language(tokens: Path) -> dict[str, NDArray[np.int64]]:
    """Every analysis asks for those of all segments, several times."""
    languages = read_table(tokens, "languages")["language"]
    return {code: np.flatnonzero(languages.eq_missing(code)) for code in sorted(languages.unique().drop_nulls())}


def tokens_by_language(segment: Segment) -> Iterator[tuple[str, NDArray[np.int64], Tokens, NDArray[np.int64]]]:
    """Each language with its rows, their titles and texts, and how much later each row's tokens are in the segment."""
    runs, forms = TokenRuns.read(segment), segment.read("tokens", "forms")
    for language, rows in rows_by_language(segment).items():
        own = runs.take(rows)
        # Each language's forms lie together.
        places = np.flatnonzero(forms["language"] == language)
        if len(places):
            tokens = Tokens(forms["form"].gather(places), own.ids - np.uint32(places[0]), own.offsets)
            yield language, rows, tokens, runs.offsets[2 * rows] - own.offsets[:-1:2]


def read_passages(segment: Segment, rows: NDArray[np.int64]) -> Passages:
    runs = TokenRuns.read(segment).take(rows)
    used = np.bincount(runs.ids) > 0
    lexicon = segment.read("words", "lexicon")[np.flatnonzero(used)]
    renumbered = (np.cumsum(used) - 1).astype(np.uint32)
    sources = segment.read("facts", "documents")["source"].fill_null(-1).to_numpy()
    return Passages(lexicon, renumbered[runs.ids], runs.offsets, sources[rows])


def read_batches(members: Sequence[tuple[Segment, NDArray[np.int64]]]) -> list[Passages]:
    """These rows of these segments. Many are joined as they are read, or each would keep its lexicon in memory."""
    if len(members) <= _SEGMENTS_AT_ONCE:
        return [read_passages(segment, rows) for segment, rows in members]
    groups = (members[first : first + _SEGMENTS_AT_ONCE] for first in range(0, len(members), _SEGMENTS_AT_ONCE))
    return [_detached(join(read_batches(group))) for group in groups]


def _detached(passages: Passages) -> Passages:
    """Polars' strings point into the files that they were read from, and plain Arrow's do not."""
    strings = passages.lexicon.select(pl.col(pl.String))
    return replace(passages, lexicon=passages.lexicon.with_columns(pl.DataFrame(strings.to_arrow())))
