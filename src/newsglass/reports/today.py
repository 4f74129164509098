"""What happened on one day?"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from newsglass.reports.days import calendar_of, day_number, day_of
from newsglass.reports.scope import Scope
from newsglass.reports.stories import COLUMNS, stories
from newsglass.reports.topics import subjects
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
    snapshot, calendar = scope.snapshot, calendar_of(scope.snapshot)
    days = [day_of(number) for number in calendar.count(scope.mask).days.tolist()]
    if day is None and days:
        # An event page dated next year is not the latest news.
        today = datetime.now(ZoneInfo(snapshot.corpus.home.settings.time_zone)).date()
        day = max((past for past in days if past <= today), default=days[0])
    if day is None:
        return Day(None, None, None, 0, 0, COLUMNS.to_frame(), _HOT.to_frame())
    mask = scope.mask & calendar.between(day_number(day), day_number(day))
    return Day(
        day,
        max((other for other in days if other < day), default=None),
        min((other for other in days if other > day), default=None),
        int(np.count_nonzero(mask)),
        snapshot.documents["source"].filter(mask).drop_nulls().n_unique(),
        stories(snapshot, mask, limit, 0, "widest", 1),
        hot_topics(scope, day).head(limit) if limit else _HOT.to_frame(),
    )


def hot_topics(scope: Scope, day: date) -> pl.DataFrame:
    """Topics whose share of the day is clearly above that of the four weeks before; clearest first.

    A share is of the topic's own language, or a busy day in one language would make all its topics hot.
    """
    last, languages = day_number(day), scope.snapshot.documents["language"]
    within = scope.mask & calendar_of(scope.snapshot).between(last - _HISTORY_DAYS, last)
    found = [
        row
        for language in sorted({topic.language for topic in scope.topics.values()})
        for row in _hot(scope, last - _HISTORY_DAYS, within & languages.eq_missing(language).to_numpy())
    ]
    return pl.DataFrame([row for _, row in sorted(found, key=lambda pair: -pair[0])], _HOT, orient="row")


def _hot(scope: Scope, start: int, within: Mask) -> Iterator[tuple[float, tuple[Any, ...]]]:
    """The deviations and the row of each hot topic among some documents, the first of whose days is `start`."""
    calendar = calendar_of(scope.snapshot)
    daily, totals = calendar.count(within), np.zeros(_HISTORY_DAYS + 1, np.int64)
    totals[daily.days - start] = daily.counts
    today, before = totals[-1], totals[:-1].sum()
    if not today or not before:
        return
    ids = np.array(sorted(scope.topics))
    rows, topics = subjects(scope).members(within, ids)
    counts = np.zeros((len(ids), len(totals)), np.int64)
    np.add.at(counts, (topics, calendar.days[calendar.of_row[rows]] - start), 1)
    found, usual = counts[:, -1], counts[:, :-1].sum(axis=1) / before
    expected = usual * today
    # On the scale of square roots a count's chance spread is a half, however small the count.
    deviations = 2 * (np.sqrt(found + 0.375) - np.sqrt(expected + 0.375)) / np.sqrt(1 + today / before)
    hot = (found >= np.maximum(_LEAST_DOCUMENTS, _LEAST_RATIO * expected)) & (deviations >= _LEAST_DEVIATIONS)
    for at in np.flatnonzero(hot):
        shares = [count / total if total else None for count, total in zip(counts[at], totals, strict=True)]
        name = scope.topic(ids[at]).name
        yield deviations[at], (ids[at], name, found[at], shares[-1], usual[at], shares[-SPARKLINE_DAYS:])
