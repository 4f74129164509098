"""What a table holds on some documents, read from their segments alone. No column of the whole corpus is loaded."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.columns.files import map_table
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import PLUGIN, TABLES
from newsglass.store.columns.superseded import reading
from newsglass.store.snapshot import Rows, Snapshot


class Excerpts:
    """For a table that is sorted by `row`. Rows of -1 are passed over.

    The files of all `rows` are mapped at once, so that a long export outlasts the analyses that sweep them. Each is let
    go when its last row has been taken, so that memory stays flat.
    """

    def __init__(self, snapshot: Snapshot, step: str, name: str, rows: Rows) -> None:
        self._snapshot, self._schema = snapshot, TABLES[PLUGIN if step.startswith(PLUGIN) else step, name]
        found = list(by_segment(snapshot, rows))
        self._waiting = {start: len(own) for _, start, own in found}
        with reading(snapshot.manifest):
            self._tables = {
                start: map_table(segment.folder / segment.outputs[step], name)
                for segment, start, _ in found
                if step in segment.outputs
            }

    def take(self, rows: Rows) -> pl.DataFrame:
        """By row, each once."""
        parts = [self._schema.to_frame()]
        for _, start, own in by_segment(self._snapshot, rows):
            if start in self._tables:
                table = pl.DataFrame(self._tables[start])
                at, owners = positions(table["row"].to_numpy(), np.unique(own))
                parts.append(table[at].with_columns(row=(owners + start).astype(np.uint32)))
                self._waiting[start] -= len(own)
                if not self._waiting[start]:
                    del self._tables[start]
        return pl.concat(parts, rechunk=True)


def excerpt(snapshot: Snapshot, step: str, name: str, rows: Rows) -> pl.DataFrame:
    """The same for different rows of a table of numbers, through the maps that the snapshot keeps."""
    empty = TABLES[step, name].to_frame()
    columns = {column.name: [column.to_numpy()] for column in empty}
    for segment, start, own in by_segment(snapshot, rows):
        table = snapshot.parts.read(segment, step, name)
        at, _ = positions(table["row"].to_numpy(), own)
        for column in table:
            values = column.to_numpy()[at] if column.dtype.is_numeric() else column.gather(at).to_numpy()
            columns[column.name].append(values + start if column.name == "row" else values)
    return pl.DataFrame({name: np.concatenate(parts) for name, parts in columns.items()})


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
