"""Which subjects were new on one day? This needs no rule, so it works for any day of an archive."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from newsglass.analysis.alerts.sensitivity import SENSITIVITIES
from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.period import Period
from newsglass.reports.alerts.replaying import days_to_judge
from newsglass.reports.alerts.watching import Watch, Watcher
from newsglass.reports.days import calendar_of, day_number
from newsglass.reports.scope import Scope


def new_topics(scope: Scope, day: date) -> list[Alert]:
    """At the high sensitivity, since a line on a page disturbs nobody."""
    today = datetime.now(ZoneInfo(scope.snapshot.corpus.home.settings.time_zone)).date()
    number, published = day_number(day), calendar_of(scope.snapshot).days
    if day > today or number not in published:
        return []

    def find() -> list[Alert]:
        days = days_to_judge(published, number, number)
        period = Period(scope, days[0], number, shared=True)
        watcher = Watcher(Watch(scope, ["new_topic"], SENSITIVITIES["high"]), period, [])
        if watcher.is_quiet(number, unfinished=day == today):
            return []
        for earlier in days[:-1]:
            watcher.pass_over(earlier)
        return [alert for alert, _ in watcher.events(number, unfinished=day == today)]

    # One reader's query must not push out what most readers see.
    slot = "new topics", scope.count == scope.snapshot.size
    return scope.snapshot.kept(slot, (day, today, scope.mask.tobytes(), scope.coverage.tobytes()), find)
