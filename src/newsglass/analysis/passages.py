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
    used = [
        batch.lexicon.select(columns).with_row_index("old").filter(np.bincount(ids, minlength=len(batch.lexicon)) > 0)
        for batch, ids in zip(batches, tokens, strict=True)
    ]
    lexicon = pl.concat(used).select(columns).unique().sort(columns).with_row_index("new")
    joined = np.concatenate(tokens)
    parts = np.split(joined, np.cumsum([len(ids) for ids in tokens[:-1]], dtype=np.int64))
    for batch, rows, ids in zip(batches, used, parts, strict=True):
        pairs = rows.join(lexicon, on=columns, nulls_equal=True)
        new = np.zeros(len(batch.lexicon), np.uint32)
        new[pairs["old"].to_numpy()] = pairs["new"].to_numpy()
        ids[:] = new[ids]
    offsets = np.concatenate([[0], *(np.diff(batch.offsets) for batch in batches)]).cumsum(dtype=np.int64)
    sources = np.concatenate([batch.sources for batch in batches])
    return Passages(lexicon.drop("new"), joined, offsets, sources)
