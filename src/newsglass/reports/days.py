"""On which days were the selected documents published? Days are numbered from 1970."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from newsglass.reports.scope import Scope
from newsglass.store.snapshot import Mask, Snapshot

_EPOCH = date(1970, 1, 1)


def day_number(day: date) -> int:
    return (day - _EPOCH).days


def day_of(number: int) -> date:
    return _EPOCH + timedelta(days=int(number))


@dataclass(frozen=True, eq=False)
class Daily:
    """How many of some documents each of `days` has. Days with none are left out, and so are undated documents."""

    days: NDArray[np.int64]
    counts: NDArray[np.int64]

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    def nth(self, place: int) -> int:
        """The day of the document that has this many before it."""
        return int(self.days[np.searchsorted(np.cumsum(self.counts), place, side="right")])

    def before(self, day: int) -> int:
        """How many documents are earlier."""
        return int(self.counts[self.days < day].sum())


class Calendar:
    """The `days` on which a corpus has documents, in order. `of_row` is each row's place there, or past the end."""

    def __init__(self, snapshot: Snapshot) -> None:
        from newsglass.analysis.counting.labelling import Labelling

        numbers = snapshot.documents["day"].to_physical()
        self.days = numbers.unique().drop_nulls().sort().to_numpy().astype(np.int64)
        first, last = self.days[[0, -1]].tolist() if len(self.days) else (0, 0)
        places = np.full(last - first + 2, len(self.days), np.uint32)
        places[self.days - first] = np.arange(len(self.days))
        self.of_row: NDArray[np.uint32] = places[(numbers.fill_null(last + 1) - first).to_numpy()]
        self._labelling = Labelling(np.arange(snapshot.size, dtype=np.uint32), self.of_row, len(self.days) + 1)
        self._whole = self._labelling.count(snapshot.all_rows)

    def count(self, mask: Mask) -> Daily:
        counts = (self._whole if mask.all() else self._labelling.count(mask))[:-1]
        return Daily(self.days[counts > 0], counts[counts > 0])

    def between(self, first: int, last: int) -> Mask:
        """The rows of these days, both included."""
        start, end = np.searchsorted(self.days, [first, last + 1]).tolist()
        within: Mask = (self.of_row >= start) & (self.of_row < end)
        return within


def calendar_of(snapshot: Snapshot) -> Calendar:
    return snapshot.kept("calendar", None, lambda: Calendar(snapshot))


def first_and_last(scope: Scope) -> tuple[date, date] | None:
    days = calendar_of(scope.snapshot).count(scope.mask).days
    return (day_of(days[0]), day_of(days[-1])) if len(days) else None
