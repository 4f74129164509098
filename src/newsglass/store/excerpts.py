"""What a table holds on some documents, read from their segments alone. No column of the whole corpus is loaded."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.columns.checked import checked
from newsglass.store.columns.files import map_table
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import schema_of
from newsglass.store.columns.superseded import reading
from newsglass.store.snapshot import Rows, Snapshot


class Excerpts:
    """For a table that is sorted by `row`. Rows of -1 are passed over.

    The files of all `rows` are mapped at once, so that a long export outlasts the analyses that sweep them. Each is let
    go when its last row has been taken, so that memory stays flat.
    """

    def __init__(self, snapshot: Snapshot, step: str, name: str, rows: Rows) -> None:
        self._snapshot, self._schema = snapshot, schema_of(step, name)
        found = list(by_segment(snapshot, rows))
        self._waiting = {start: len(own) for _, start, own in found}
        self._folders = {start: one.folder / one.outputs[step] for one, start, _ in found if step in one.outputs}
        with reading(snapshot.manifest):
            self._tables = {start: map_table(folder, name) for start, folder in self._folders.items()}

    def take(self, rows: Rows) -> pl.DataFrame:
        """By row, each once."""
        parts = [self._schema.to_frame()]
        for _, start, own in by_segment(self._snapshot, rows):
            if start in self._tables:
                if not isinstance(table := self._tables[start], pl.DataFrame):
                    table = self._tables[start] = checked(table, self._folders[start])
                parts.append(_entries(table, start, np.unique(own)))
                self._waiting[start] -= len(own)
                if not self._waiting[start]:
                    del self._tables[start]
        return pl.concat(parts, rechunk=True)


def excerpt(snapshot: Snapshot, step: str, name: str, rows: Rows) -> pl.DataFrame:
    """The same for different rows, through the maps that the snapshot keeps."""
    found = by_segment(snapshot, rows)
    parts = [_entries(snapshot.parts.read(segment, step, name), start, own) for segment, start, own in found]
    return pl.concat([schema_of(step, name).to_frame(), *parts], rechunk=True)


def _entries(table: pl.DataFrame, start: int, rows: Rows) -> pl.DataFrame:
    at, owners = positions(table["row"].to_numpy(), rows)
    return table[at].replace_column(table.get_column_index("row"), pl.Series("row", owners + start, pl.UInt32))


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
