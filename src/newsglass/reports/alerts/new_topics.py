"""Which subjects were new on one day? This needs no rule, so it works for any day of an archive."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from newsglass.analysis.alerts.sensitivity import SENSITIVITIES
from newsglass.pipeline.progress import unwatched
from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.replaying import replay
from newsglass.reports.alerts.watching import Watch
from newsglass.reports.scope import Scope


def new_topics(scope: Scope, day: date) -> list[Alert]:
    """At the high sensitivity, since a line on a page disturbs nobody."""
    today = datetime.now(ZoneInfo(scope.snapshot.corpus.home.settings.time_zone)).date()
    watch = Watch(scope, ["new_topic"], SENSITIVITIES["high"])
    version = day, today, hash(scope.mask.tobytes())
    return scope.snapshot.kept("new topics", version, lambda: list(replay(watch, day, day, today, unwatched)))
