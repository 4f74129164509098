"""Which topics have lately had more of the coverage than they used to?"""

from datetime import date, timedelta

import polars as pl

from newsglass.reports.scope import Scope
from newsglass.reports.timeline import counted
from newsglass.reports.topics import documents_about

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
    days = scope.snapshot.documents["day"]
    dated = days.filter(scope.mask).drop_nulls().sort()
    if dated.n_unique() < 2:
        return pl.DataFrame(schema=_SCHEMA)
    start, since, until = _windows(dated)
    recent, earlier = int((dated >= since).sum()), int(dated.is_between(start, since, closed="left").sum())
    topics = [(topic.id, topic.name) for topic in scope.topics.values() if topic.level == "topic"]
    about = documents_about(scope, [id_ for id_, _ in topics])
    about = about.with_columns(days.gather(about["row"])).filter(pl.col("day") >= start)
    counts = about.group_by("id").agg(documents=(pl.col("day") >= since).sum(), both=pl.len())
    table = counted(
        pl.DataFrame(topics, {"id": pl.Int32, "name": pl.String}, orient="row"), counts, ["id"], "documents"
    )
    share, previous = pl.col("documents") / recent, (pl.col("both") - pl.col("documents")) / earlier
    pooled = pl.col("both") / (recent + earlier)
    deviations = (share - previous) / (pooled * (1 - pooled) * (1 / recent + 1 / earlier)).sqrt()
    return (
        table.with_columns(share=share, previous_share=previous, since=since, until=until, z=deviations.fill_nan(0))
        .filter(pl.col("documents") >= _MIN_DOCUMENTS, pl.col("z") >= _MIN_DEVIATIONS)
        .sort("z", "id", descending=[True, False])
        .select(_SCHEMA.names())
    )


def _windows(dated: pl.Series) -> tuple[date, date, date]:
    """The first day of the history, and the first and last of the recent days. Both windows hold documents."""
    until: date = dated[-1]
    enough = min(_MIN_RECENT, len(dated) // 4 + 1)
    # A week, but longer where it would hold too few documents, and shorter where it would hold most of them.
    since = max(min(until - timedelta(_WINDOW_DAYS - 1), dated[-enough]), dated[len(dated) * 2 // 3])
    since = max(since, dated.unique(maintain_order=True)[1])
    before = dated.filter(dated < since)
    history = min((until - since).days + 1, (since - date.min).days // _WINDOWS_OF_HISTORY) * _WINDOWS_OF_HISTORY
    return min(since - timedelta(history), before[-min(len(before), _WINDOWS_OF_HISTORY * enough)]), since, until
