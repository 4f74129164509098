"""A segment's text as ids of written forms, which every step after tokenising reads in place of the text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Segment


@dataclass(frozen=True)
class TokenRuns:
    """Document i's title is `ids[offsets[2i] : offsets[2i + 1]]`, and its text runs on to `offsets[2i + 2]`."""

    ids: NDArray[np.uint32]
    offsets: NDArray[np.int64]

    @classmethod
    def read(cls, segment: Segment) -> Self:
        ids, offsets = (segment.read("tokens", name).to_series().to_numpy() for name in ("ids", "offsets"))
        return cls(ids, offsets)

    def tables(self) -> Tables:
        return {"ids": pl.DataFrame({"id": self.ids}), "offsets": pl.DataFrame({"offset": self.offsets})}

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The number of tokens in each document."""
        return np.diff(self.offsets[::2])

    def take(self, rows: NDArray[np.integer]) -> "TokenRuns":
        """These documents, in this order."""
        firsts, lasts = rows[np.diff(rows, prepend=-2) != 1], rows[np.diff(rows, append=-2) != 1]
        stretches = map(slice, self.offsets[2 * firsts].tolist(), self.offsets[2 * lasts + 2].tolist())
        ids = np.concatenate([self.ids[:0], *map(self.ids.__getitem__, stretches)])
        # As those that are read from a file are, so that no kernel is compiled for both.
        offsets = np.append(0, np.diff(self.offsets).reshape(-1, 2)[rows].cumsum())
        ids.flags.writeable = offsets.flags.writeable = False
        return TokenRuns(ids, offsets)

    def keep(self, forms: NDArray[np.bool_]) -> "TokenRuns":
        """The same documents with only the tokens of these forms."""
        kept = np.flatnonzero(forms[self.ids])
        return TokenRuns(self.ids[kept], np.searchsorted(kept, self.offsets))

    def spelled(self, spellings: pl.Series) -> pa.Array:
        """Titles and texts in turn, with each token spelled as given for its form and a space after it."""
        tokens = (spellings.fill_null("") + " ").to_arrow().cast(pa.large_string()).take(self.ids)
        _, bounds, content = tokens.buffers()
        cuts = np.frombuffer(bounds, np.int64)[self.offsets]
        return pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), content)
