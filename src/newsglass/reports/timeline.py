"""How much was published, and when?"""

from dataclasses import dataclass
from typing import Self

import polars as pl

from newsglass.errors import InputError
from newsglass.reports.scope import Scope

_STEPS = {"day": ("1d", 1), "week": ("1w", 7), "month": ("1mo", 30), "year": ("1y", 365)}
_READABLE_PERIODS = 130
_MAX_PERIODS = 1500


@dataclass(frozen=True)
class Periods:
    """Consecutive periods that cover a selection's dates. Weeks start on Monday."""

    # `period` and `until`, the first and last day, and `total`, the documents that the selection is a share of.
    table: pl.DataFrame
    # Each row's period.
    of_row: pl.Series

    @classmethod
    def of(cls, scope: Scope, by: str | None) -> Self:
        if by is not None and by not in _STEPS:
            raise InputError(f"Cannot count by {by!r}. Choose from {', '.join(_STEPS)}.")
        days = scope.snapshot.documents["day"]
        every, _ = _STEPS[by or _readable_step(days.filter(scope.coverage).drop_nulls())]
        of_row = days.dt.truncate(every).alias("period")
        totals = of_row.filter(scope.coverage).drop_nulls().value_counts(name="total")
        first, last = totals.select(first=pl.min("period"), last=pl.max("period")).row(0)
        starts = pl.date_range(first, last, every, eager=True) if first else pl.Series(dtype=pl.Date)
        table = starts.to_frame("period").with_columns(until=pl.col("period").dt.offset_by(every).dt.offset_by("-1d"))
        return cls(counted(table, totals, ["period"], "total"), of_row)


def timeline(scope: Scope, by: str | None) -> pl.DataFrame:
    periods = Periods.of(scope, by)
    counts = periods.of_row.filter(scope.mask).value_counts(name="documents")
    return with_share(counted(periods.table, counts, ["period"], "documents"))


def counted(table: pl.DataFrame, counts: pl.DataFrame, on: list[str], column: str) -> pl.DataFrame:
    """The table with a count beside each row, zero where there is none."""
    joined = table.join(counts, on=on, how="left", maintain_order="left")
    return joined.with_columns(pl.col(column).fill_null(0).cast(pl.Int64))


def with_share(table: pl.DataFrame) -> pl.DataFrame:
    """A period in which nothing at all was published has an unknown share, not a share of zero."""
    share = (pl.col("documents") / pl.col("total")).fill_nan(None)
    return table.select(pl.exclude("documents", "total"), "documents", "total", share=share)


def period_unit(table: pl.DataFrame) -> str:
    longest = table.select((pl.col("until") - pl.col("period")).dt.total_days().max()).item() or 0
    return "day" if longest < 1 else "week" if longest < 7 else "month" if longest < 31 else "year"


def _readable_step(days: pl.Series) -> str:
    if days.is_empty():
        return "day"
    numbers = pl.col("day").to_physical()
    # A few stray dates do not make the chart of all the others coarser.
    busy, whole = (
        days.to_frame()
        .select(busy=numbers.quantile(0.99) - numbers.quantile(0.01), whole=numbers.max() - numbers.min())
        .row(0)
    )
    fitting = (by for by, (_, length) in _STEPS.items() if max(busy / _READABLE_PERIODS, whole / _MAX_PERIODS) < length)
    return next(fitting, "year")
