"""What a table holds on some documents, read from their segments alone. No column of the whole corpus is loaded."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.columns.checked import checked
from newsglass.store.columns.files import map_table
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import schema_of
from newsglass.store.columns.superseded import reading
from newsglass.store.snapshot import Rows, Snapshot

# Pages ask for fewer.
_FEW_ROWS = 100


class Excerpts:
    """For a table that is sorted by `row`. Rows of -1 are passed over.

    The files of all `rows` are mapped at once, so that a long export outlasts the analyses that sweep them. Each is let
    go when its last row has been taken, so that memory stays flat, unless the snapshot is to keep it for the next.
    """

    def __init__(self, snapshot: Snapshot, step: str, name: str, rows: Rows, keep_maps: bool = False) -> None:
        def mapped(segment: Segment) -> Callable[[], pl.DataFrame]:
            if keep_maps or len(rows) <= _FEW_ROWS:
                table = snapshot.parts.read(segment, step, name)
                return lambda: table
            folder = segment.folder / segment.outputs[step]
            return cache(partial(checked, map_table(folder, name), folder))

        self._snapshot, self._schema = snapshot, schema_of(step, name)
        found = list(by_segment(snapshot, rows))
        self._waiting = {start: len(own) for _, start, own in found}
        with reading(snapshot.manifest):
            self._tables = {start: mapped(segment) for segment, start, _ in found if step in segment.outputs}

    def take(self, rows: Rows) -> pl.DataFrame:
        """By row, each once."""
        parts = [self._schema.to_frame()]
        for _, start, own in by_segment(self._snapshot, rows):
            if start in self._tables:
                table = self._tables[start]()
                at, owners = positions(table["row"].to_numpy(), np.unique(own))
                counted = pl.Series("row", owners + start, pl.UInt32)
                parts.append(table[at].replace_column(table.get_column_index("row"), counted))
                self._waiting[start] -= len(own)
                if not self._waiting[start]:
                    del self._tables[start]
        return pl.concat(parts, rechunk=True)


def excerpt(snapshot: Snapshot, step: str, name: str, rows: Rows, keep_maps: bool = True) -> pl.DataFrame:
    return Excerpts(snapshot, step, name, rows, keep_maps).take(rows)


def by_segment(snapshot: Snapshot, rows: Rows) -> Iterator[tuple[Segment, int, Rows]]:
    """Each segment that has some of these rows, with its first row, and theirs in it in order."""
    rows, starts = np.sort(rows).astype(np.int64, copy=False), snapshot.parts.starts
    cuts = np.searchsorted(rows, starts)
    for at in np.flatnonzero(np.diff(cuts)).tolist():
        yield snapshot.manifest.segments[at], int(starts[at]), rows[cuts[at] : cuts[at + 1]] - starts[at]


def spans(owners: NDArray[np.uint32], rows: Rows) -> tuple[Rows, Rows]:
    """Where each row's entries start and end among sorted `owners`."""
    wanted = rows.astype(owners.dtype)
    return np.searchsorted(owners, wanted), np.searchsorted(owners, wanted, side="right")


def positions(owners: NDArray[np.uint32], rows: Rows) -> tuple[Rows, Rows]:
    """Of all those entries, in the order of `rows`; and the row of each."""
    starts, ends = spans(owners, rows)
    lengths = ends - starts
    return np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum()), np.repeat(rows, lengths)
