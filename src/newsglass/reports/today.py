"""What happened on one day?"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.reports.scope import Scope
from newsglass.reports.stories import stories
from newsglass.store.snapshot import Mask

SPARKLINE_DAYS = 14
_HISTORY_DAYS = 28
_LEAST_DOCUMENTS = 3
_LEAST_RATIO = 1.5
_LEAST_DEVIATIONS = 2

_HOT = pl.Schema(
    {
        "id": pl.Int64(),
        "name": pl.String(),
        "documents": pl.Int64(),
        "share": pl.Float64(),
        "usual_share": pl.Float64(),
        "shares": pl.List(pl.Float64),
    }
)


@dataclass(frozen=True)
class Day:
    """`previous` and `next` are the nearest days with documents. An undated selection has no `day` of its own."""

    day: date | None
    previous: date | None
    next: date | None
    documents: int
    sources: int
    stories: pl.DataFrame
    # `shares` has the last 14 days, with a null for one without documents.
    hot_topics: pl.DataFrame


def day_report(scope: Scope, day: date | None, limit: int) -> Day:
    snapshot = scope.snapshot
    all_days = snapshot.documents["day"]
    days = all_days.filter(scope.mask).drop_nulls().unique().sort()
    if day is None and len(days):
        # An event page dated next year is not the latest news.
        past = days.filter(days <= datetime.now(ZoneInfo(snapshot.corpus.home.settings.time_zone)).date())
        day = past[-1] if len(past) else days[0]
    if day is None:
        return Day(None, None, None, 0, 0, stories(snapshot, scope.mask, 0, 0, "widest", 1), _HOT.to_frame())
    mask = scope.mask & all_days.eq_missing(day).to_numpy()
    return Day(
        day,
        next(iter(days.filter(days < day).tail(1)), None),
        next(iter(days.filter(days > day).head(1)), None),
        int(np.count_nonzero(mask)),
        snapshot.documents["source"].filter(mask).drop_nulls().n_unique(),
        stories(snapshot, mask, limit, 0, "widest", 1),
        hot_topics(scope, day).head(limit),
    )


def hot_topics(scope: Scope, day: date) -> pl.DataFrame:
    """Topics whose share of the day is clearly above that of the four weeks before; clearest first.

    A share is of the topic's own language, or a busy day in one language would make all its topics hot.
    """
    snapshot = scope.snapshot
    start = day.toordinal() - date(1970, 1, 1).toordinal() - _HISTORY_DAYS
    column = (snapshot.documents["day"].to_physical() - start).fill_null(-1).to_numpy()
    within = scope.mask & (column >= 0) & (column <= _HISTORY_DAYS)
    languages = snapshot.documents["language"]
    found = [
        row
        for language in sorted({topic.language for topic in scope.topics.values()})
        for row in _hot(scope, column, within & languages.eq_missing(language).to_numpy())
    ]
    return pl.DataFrame([row for _, row in sorted(found, key=lambda pair: -pair[0])], _HOT, orient="row")


def _hot(scope: Scope, column: NDArray[np.int32], within: Mask) -> Iterator[tuple[float, tuple[Any, ...]]]:
    """The deviations and the row of each hot topic among some documents. `column` numbers the days."""
    snapshot = scope.snapshot
    totals = np.bincount(column[within], minlength=_HISTORY_DAYS + 1)
    today, before = totals[-1], totals[:-1].sum()
    if not today or not before:
        return
    about = snapshot.about.filter(within[snapshot.about["row"].to_numpy()])
    ids, topic = np.unique(about["topic"].to_numpy(), return_inverse=True)
    counts = np.zeros((len(ids), len(totals)), np.int64)
    np.add.at(counts, (topic, column[about["row"].to_numpy()]), 1)
    found, usual = counts[:, -1], counts[:, :-1].sum(axis=1) / before
    expected = usual * today
    # On the scale of square roots a count's chance spread is a half, however small the count.
    deviations = 2 * (np.sqrt(found + 0.375) - np.sqrt(expected + 0.375)) / np.sqrt(1 + today / before)
    hot = (found >= np.maximum(_LEAST_DOCUMENTS, _LEAST_RATIO * expected)) & (deviations >= _LEAST_DEVIATIONS)
    for at in np.flatnonzero(hot):
        shares = [count / total if total else None for count, total in zip(counts[at], totals, strict=True)]
        name = scope.topic(ids[at]).name
        yield deviations[at], (ids[at], name, found[at], shares[-1], usual[at], shares[-SPARKLINE_DAYS:])
