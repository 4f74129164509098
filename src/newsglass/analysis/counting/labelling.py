"""How many of some documents have each label, and which have a given one?"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel

Mask = NDArray[np.bool_]
Indices = NDArray[np.integer]
Counts = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Labelling:
    """Row `rows[i]` has the label `labels[i]`, which is below `size`.

    With `parents`, it also has every label above that one, up to a parent of -1. A row's labels must then lie together,
    and it counts once for a label that several of them lead to.
    """

    rows: Indices
    labels: Indices
    size: int
    parents: Indices = field(default_factory=lambda: np.zeros(0, np.int32))

    def count(self, mask: Mask) -> Counts:
        return _count(*self._arrays(mask), self.size)

    def members(self, mask: Mask, wanted: Indices) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        """A row of the mask and a position in `wanted`, for each of these different labels that the row has."""
        positions = np.full(self.size, -1, np.int32)
        positions[wanted] = np.arange(len(wanted))
        # Memory that is never written costs nothing.
        found = np.empty((2, len(self.rows) + 1), np.uint32)
        while (count := _members(*self._arrays(mask), positions, found)) >= found.shape[1]:
            found = np.empty((2, count + 1), np.uint32)
        return found[0, :count], found[1, :count]

    def having(self, is_wanted: Mask, row_count: int) -> Mask:
        """The rows that themselves have one of some labels."""
        found = np.zeros(row_count, np.bool_)
        _mark(*self._arrays(is_wanted)[:3], found)
        return found

    def _arrays(self, mask: Mask) -> tuple[Mask, Indices, Indices, Indices]:
        rows, labels = (_fixed(column, np.uint32) for column in (self.rows, self.labels))
        return _fixed(mask, np.bool_), rows, labels, _fixed(self.parents, np.int32)


def places_with(labels: Indices, is_wanted: Mask) -> NDArray[np.uint32]:
    return entries_with(np.array([0, len(labels)]), np.zeros(1, np.uint32), labels, is_wanted)


def entries_with(starts: Indices, rows: Indices, labels: Indices, is_wanted: Mask) -> NDArray[np.uint32]:
    """The same among some rows' entries alone. Row i has those from `starts[i]` to `starts[i + 1]`."""
    found = np.empty(len(labels) + 1, np.uint32)
    starts, rows, labels = (_fixed(column, np.uint32) for column in (starts, rows, labels))
    return found[: _entries_with(starts, rows, labels, _fixed(is_wanted, np.bool_), found)].copy()


def _fixed(values: NDArray[Any], kind: type) -> NDArray[Any]:
    """Read-only and of one type, so that each kernel is compiled once."""
    same_size = values.itemsize == np.dtype(kind).itemsize
    fixed: NDArray[Any] = np.ascontiguousarray(values, None if same_size else kind).view(kind)
    fixed.flags.writeable = False
    return fixed


@kernel()
def _count(mask: Mask, rows: Indices, labels: Indices, parents: Indices, size: int) -> Counts:
    counts = np.zeros(size, np.int64)
    if not len(parents):
        for at in range(len(rows)):
            counts[labels[at]] += mask[rows[at]]
        return counts
    last_row = np.full(size, -1, np.int32)
    for at in range(len(rows)):
        row, label = rows[at], np.int64(labels[at])
        if mask[row]:
            while label >= 0 and last_row[label] != row:
                last_row[label] = row
                counts[label] += 1
                label = parents[label]
    return counts


@kernel()
def _members(mask: Mask, rows: Indices, labels: Indices, parents: Indices, positions: Indices, found: Indices) -> int:
    """The number of pairs. Those for which `found` has no room overwrite its last column."""
    count, last = 0, found.shape[1] - 1
    if not len(parents):
        for at in range(len(rows)):
            row, position = rows[at], positions[labels[at]]
            found[0, count], found[1, count] = row, position
            count += mask[row] & (position >= 0)
        return count
    last_row = np.full(len(parents), -1, np.int32)
    for at in range(len(rows)):
        row, label = rows[at], np.int64(labels[at])
        if mask[row]:
            while label >= 0 and last_row[label] != row:
                last_row[label] = row
                found[0, min(count, last)], found[1, min(count, last)] = row, positions[label]
                count += positions[label] >= 0
                label = parents[label]
    return count


@kernel()
def _mark(is_wanted: Mask, rows: Indices, labels: Indices, found: Mask) -> None:
    for at in range(len(rows)):
        found[rows[at]] |= is_wanted[labels[at]]


@kernel()
def _entries_with(starts: Indices, rows: Indices, labels: Indices, is_wanted: Mask, found: Indices) -> int:
    count = np.uint64(0)
    for row in rows:
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            found[count] = at
            count += np.uint64(is_wanted[labels[at]])
    return int(np.int64(count))
