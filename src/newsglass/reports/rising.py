"""Which topics have lately had more of the coverage than they used to?"""

from datetime import date

import polars as pl

from newsglass.reports.days import Daily, calendar_of, day_number, day_of
from newsglass.reports.scope import Scope
from newsglass.reports.topics import subjects

_WINDOW_DAYS = 7
_WINDOWS_OF_HISTORY = 4
_MIN_RECENT = 100
_MIN_DOCUMENTS = 3
_MIN_DEVIATIONS = 2

_SCHEMA = pl.Schema(
    {
        "id": pl.Int32(),
        "name": pl.String(),
        "documents": pl.Int64(),
        "share": pl.Float64(),
        "previous_share": pl.Float64(),
        "since": pl.Date(),
        "until": pl.Date(),
    }
)


def rising(scope: Scope) -> pl.DataFrame:
    """Topics whose share in the selection's last days is clearly above that of the time before; clearest first."""
    calendar = calendar_of(scope.snapshot)
    daily = calendar.count(scope.mask)
    if len(daily.days) < 2:
        return pl.DataFrame(schema=_SCHEMA)
    start, since, until = _windows(daily)
    recent, earlier = daily.total - daily.before(since), daily.before(since) - daily.before(start)
    topics = [(topic.id, topic.name) for topic in scope.topics.values() if topic.level == "topic"]
    table, about = pl.DataFrame(topics, {"id": pl.Int32, "name": pl.String}, orient="row"), subjects(scope)
    lately, both = (about.count(scope.mask & calendar.between(first, until)) for first in (since, start))
    table = table.with_columns(documents=lately[table["id"].to_numpy()], both=both[table["id"].to_numpy()])
    share, previous = pl.col("documents") / recent, (pl.col("both") - pl.col("documents")) / earlier
    pooled = pl.col("both") / (recent + earlier)
    deviations = (share - previous) / (pooled * (1 - pooled) * (1 / recent + 1 / earlier)).sqrt()
    return (
        table.with_columns(share=share, previous_share=previous, z=deviations.fill_nan(0))
        .with_columns(since=day_of(since), until=day_of(until))
        .filter(pl.col("documents") >= _MIN_DOCUMENTS, pl.col("z") >= _MIN_DEVIATIONS)
        .sort("z", "id", descending=[True, False])
        .select(_SCHEMA.names())
    )


def _windows(daily: Daily) -> tuple[int, int, int]:
    """The first day of the history, and the first and last of the recent days. Both windows hold documents."""
    until, total = int(daily.days[-1]), daily.total
    enough = min(_MIN_RECENT, total // 4 + 1)
    # A week, but longer where it would hold too few documents, and shorter where it would hold most of them.
    since = max(min(until - _WINDOW_DAYS + 1, daily.nth(total - enough)), daily.nth(total * 2 // 3), int(daily.days[1]))
    history = min(until - since + 1, (since - day_number(date.min)) // _WINDOWS_OF_HISTORY) * _WINDOWS_OF_HISTORY
    return min(since - history, daily.nth(max(0, daily.before(since) - _WINDOWS_OF_HISTORY * enough))), since, until
