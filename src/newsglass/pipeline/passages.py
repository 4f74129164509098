"""Hands stored tokens to the analyses."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns
from newsglass.text.tokens import Tokens


def rows_by_language(segment: Segment) -> dict[str, NDArray[np.int64]]:
    languages = segment.read("tokens", "languages")["language"]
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
