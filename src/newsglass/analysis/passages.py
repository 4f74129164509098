"""Tokenised documents, as every analysis takes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Passages:
    """Some documents of one language.

    `ids` index the rows of `lexicon`, which may hold forms that these documents never use. Document i's title is
    `ids[offsets[2 * i] : offsets[2 * i + 1]]` and its body follows, up to `offsets[2 * i + 2]`; either may be empty.
    `sources` has each document's source id, or -1.
    """

    lexicon: pl.DataFrame
    ids: NDArray[np.uint32]
    offsets: NDArray[np.int64]
    sources: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.sources)


def join(batches: Sequence[Passages]) -> Passages:
    """Put batches together over one sorted lexicon of the forms in use, which hides where they had been cut."""
    columns = ["form", "word", "term", "lemma", "kind"]
    tokens = [batch.ids[batch.offsets[0] : batch.offsets[-1]] for batch in batches]
    used = [np.bincount(ids, minlength=len(batch.lexicon)) > 0 for batch, ids in zip(batches, tokens, strict=True)]
    rows = pl.concat([batch.lexicon.select(columns) for batch in batches]).with_row_index("old")
    lexicon = rows.filter(np.concatenate(used)).group_by(columns).agg("old").sort(columns)
    new = np.zeros(len(rows), np.uint32)
    new[lexicon["old"].explode(empty_as_null=False).to_numpy()] = np.repeat(
        np.arange(len(lexicon)), lexicon["old"].list.len().to_numpy()
    )
    firsts = np.cumsum([0, *map(len, used[:-1])])
    joined = np.concatenate(tokens)
    parts = np.split(joined, np.cumsum([len(ids) for ids in tokens[:-1]], dtype=np.int64))
    for first, ids in zip(firsts, parts, strict=True):
        ids[:] = new[first:].take(ids)
    offsets = np.concatenate([[0], *(np.diff(batch.offsets) for batch in batches)]).cumsum(dtype=np.int64)
    sources = np.concatenate([batch.sources for batch in batches])
    return Passages(lexicon.drop("old"), joined, offsets, sources)
