"""How much was published, and when?"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.errors import InputError
from newsglass.reports.days import Daily, calendar_of
from newsglass.reports.scope import Scope
from newsglass.store.snapshot import Mask

_STEPS = {"day": ("1d", 1), "week": ("1w", 7), "month": ("1mo", 30), "year": ("1y", 365)}
_READABLE_PERIODS = 130
_MAX_PERIODS = 1500


class Periods:
    """Consecutive periods that cover a selection's dates. Weeks start on Monday.

    `table` has their first and last days as `period` and `until`, and the `total` that the selection is a share of.
    """

    def __init__(self, scope: Scope, by: str | None) -> None:
        if by is not None and by not in _STEPS:
            raise InputError(f"Cannot count by {by!r}. Choose from {', '.join(_STEPS)}.")
        self._calendar = calendar_of(scope.snapshot)
        covered = self._calendar.count(scope.coverage)
        every, _ = _STEPS[by or _readable_step(covered)]
        busy = pl.Series(covered.days, dtype=pl.Int32).cast(pl.Date).dt.truncate(every)
        starts = pl.date_range(busy[0], busy[-1], every, eager=True) if len(busy) else busy
        self._starts = starts.to_physical().to_numpy()
        until = pl.col("period").dt.offset_by(every).dt.offset_by("-1d")
        self.table = starts.to_frame("period").with_columns(until=until, total=self._summed(covered))

    def count(self, mask: Mask) -> NDArray[np.int64]:
        """How many of these selected rows each period has."""
        return self._summed(self._calendar.count(mask))

    def numbers(self, rows: NDArray[np.integer]) -> NDArray[np.int32]:
        """Where the table has each of these selected rows' period, or -1 for a row without a date."""
        places = np.append(self._places(self._calendar.days), -1).astype(np.int32)
        of_row = self._calendar.of_row
        return places.take(of_row.take(rows)) if len(rows) < len(of_row) else places.take(of_row).take(rows)

    def _summed(self, daily: Daily) -> NDArray[np.int64]:
        return np.bincount(self._places(daily.days), daily.counts, len(self._starts)).astype(np.int64)

    def _places(self, days: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self._starts, days, side="right") - 1


def timeline(scope: Scope, by: str | None) -> pl.DataFrame:
    periods = Periods(scope, by)
    return with_share(periods.table.with_columns(documents=periods.count(scope.mask)))


def with_share(table: pl.DataFrame) -> pl.DataFrame:
    """A period in which nothing at all was published has an unknown share, not a share of zero."""
    share = (pl.col("documents") / pl.col("total")).fill_nan(None)
    return table.select(pl.exclude("documents", "total"), "documents", "total", share=share)


def period_unit(table: pl.DataFrame) -> str:
    longest = table.select((pl.col("until") - pl.col("period")).dt.total_days().max()).item() or 0
    return "day" if longest < 1 else "week" if longest < 7 else "month" if longest < 31 else "year"


def _readable_step(daily: Daily) -> str:
    if not daily.total:
        return "day"
    # A few stray dates do not make the chart of all the others coarser.
    early, late = (daily.nth(int(share * (daily.total - 1) + 0.5)) for share in (0.01, 0.99))
    busy, whole = late - early, daily.days[-1] - daily.days[0]
    fitting = (by for by, (_, length) in _STEPS.items() if max(busy / _READABLE_PERIODS, whole / _MAX_PERIODS) < length)
    return next(fitting, "year")
