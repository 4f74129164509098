"""What would a rule have raised, day by day, knowing only the past?"""

from collections.abc import Iterator
from datetime import date

import numpy as np

from newsglass.analysis.alerts.events import REMEMBERED_DAYS, Trace
from newsglass.analysis.alerts.window import LEAST_DAYS, RECENT_DAYS, Ints
from newsglass.pipeline.progress import Progress
from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.explaining import match_alert
from newsglass.reports.alerts.past_topics import PastTopics
from newsglass.reports.alerts.period import Period
from newsglass.reports.alerts.watching import Watch, Watcher
from newsglass.reports.days import calendar_of, day_number

# How many days are in memory at once.
_DAYS_AT_ONCE = 180


def replay(watch: Watch, since: date | None, until: date | None, today: date, progress: Progress) -> Iterator[Alert]:
    """In the order of the days. Topics are trained anew whenever the corpus has doubled, as they are when serving."""
    snapshot = watch.scope.snapshot
    published = calendar_of(snapshot).count(np.ones(snapshot.size, np.bool_))
    if not published.total:
        return
    first = day_number(since) if since else int(published.days[0])
    last = min(day_number(min(until or today, today)), int(published.days[-1]))
    days = days_to_judge(published.days, first, last)
    ready, traces, topics, trained_on = published.days[: LEAST_DAYS + 1][-1], list[Trace](), None, 0
    watcher, end = None, 0
    for done, day in enumerate(days):
        progress("Replaying", done / len(days))
        known = published.before(day)
        if watch.needs_topics and day >= ready and known >= 2 * trained_on and known:
            topics, trained_on, watcher = PastTopics(snapshot, day), known, None
        if watcher is None or day > end:
            doubled = published.nth(min(max(2 * trained_on, 1), published.total) - 1) if watch.needs_topics else last
            end = min(max(day, doubled), day + _DAYS_AT_ONCE, last)
            period = Period(watch.scope, day, end)
            watcher = Watcher(watch, period, traces, topics.of(period) if topics else None)
        traces[:] = [trace for trace in traces if day - trace.last_day <= RECENT_DAYS]
        is_over = day < day_number(today)
        found = [*watcher.events(day, unfinished=not is_over), *(watcher.silences(day) if is_over else ())]
        if day >= first:
            yield from (alert for alert, _ in found)
            yield from _matches(watch, period, day)


def days_to_judge(published: Ints, first: int, last: int) -> list[int]:
    """With the days before the first, or an event under way would be told as new."""
    # A stray date decades before the rest must not add all the days between.
    days = np.unique(published[:, None] + np.arange(RECENT_DAYS))
    return [int(day) for day in days[(days >= first - REMEMBERED_DAYS) & (days <= last)]]


def _matches(watch: Watch, period: Period, day: int) -> Iterator[Alert]:
    own = period.stream.between(day, day)
    if "match" in watch.kinds and watch.selection and len(rows := period.rows[own][period.selected[own]]):
        yield match_alert(period.snapshot, rows.tolist(), watch.selection[1], day)
