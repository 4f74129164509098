"""Runs a corpus's rules on the latest days, stores what they raise and hands it to the outbox."""

from collections.abc import Iterator
from copy import deepcopy
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from newsglass.analysis.alerts.events import Trace
from newsglass.analysis.alerts.window import RECENT_DAYS
from newsglass.delivery.outbox import enqueue, in_their_languages
from newsglass.errors import NewsglassError
from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.explaining import match_alert
from newsglass.reports.alerts.messages import message_of
from newsglass.reports.alerts.period import Period
from newsglass.reports.alerts.rules import ensure_built_in, watch_of
from newsglass.reports.alerts.watching import Watch, Watcher
from newsglass.reports.days import day_number
from newsglass.store.accounts.roles import Permission
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.reading import count_documents
from newsglass.store.snapshot import Snapshot, current_snapshot

_MOST_DAYS_CAUGHT_UP = 7
# More matches than this at one time make one alert.
_MOST_SINGLE_MATCHES = 5
_BATCH = 500


def check(corpus: Corpus, now: datetime, *, silences: bool = True) -> list[Alert]:
    """Checking twice, or after a kill, raises nothing twice."""
    ensure_built_in(corpus)
    raised = []
    with corpus.home.lock(f"alerts-{corpus.id}"):
        snapshot = current_snapshot(corpus)
        # A source whose documents only await analysis is not silent.
        silences = silences and count_documents(corpus.id) == snapshot.size
        for rule in models.AlertRule.objects.filter(corpus_id=corpus.id, paused=False).order_by("id"):
            if rule.owner and not rule.owner.can(Permission.ALERTS):
                continue
            try:
                raised += _check_rule(rule, snapshot, now, silences)
            except NewsglassError as error:
                models.AlertRule.objects.filter(id=rule.id).update(problem=str(error))
    return raised


def _check_rule(rule: models.AlertRule, snapshot: Snapshot, now: datetime, silences: bool) -> list[Alert]:
    zone = ZoneInfo(snapshot.corpus.home.settings.time_zone)
    today, last = (day_number(moment.astimezone(zone).date()) for moment in (now, rule.checked or now))
    # Yesterday too, since its last documents arrive after midnight. Anything older is an archive, not news.
    first = min(max(last, today - _MOST_DAYS_CAUGHT_UP), today) - 1
    watch = watch_of(rule, snapshot)
    period = Period(watch.scope, first, today)
    recent = models.Alert.objects.filter(rule=rule, last_day__gte=first - RECENT_DAYS).exclude(kind="match")
    known = [(record, Trace(**deepcopy(record.trace))) for record in recent.order_by("id")]
    found: list[tuple[Alert, Trace]] = []
    if len(period.rows) and set(watch.kinds) != {"match"}:
        watcher = Watcher(watch, period, [trace for _, trace in known])
        for day in range(first, today + 1):
            found += watcher.events(day, unfinished=day == today)
        if silences:
            found += watcher.silences(today - 1)
    with transaction.atomic():
        if not models.AlertRule.objects.filter(id=rule.id).update(checked=now, problem=""):
            return []
        for record, trace in known:
            if record.trace != vars(trace):
                models.Alert.objects.filter(id=record.id).update(trace=vars(trace), last_day=trace.last_day)
        found += [(alert, Trace(today)) for alert in _matches(rule, watch, period, first, today, now)]
        return [_raise(rule, alert, trace, snapshot.corpus, now) for alert, trace in found]


def _matches(
    rule: models.AlertRule, watch: Watch, period: Period, first: int, today: int, now: datetime
) -> Iterator[Alert]:
    if "match" not in watch.kinds or not watch.selection:
        return
    snapshot = period.snapshot
    ids = snapshot.ids[period.rows[period.selected & _is_news(period, first, today)]].tolist()
    for start in range(0, len(ids), _BATCH):
        added = models.Document.objects.filter(id__in=ids[start : start + _BATCH], added__gte=rule.started)
        new = added.exclude(match__rule=rule).values_list("id", flat=True)
        models.Match.objects.bulk_create(models.Match(rule=rule, document_id=id_) for id_ in new)
    untold = models.Match.objects.filter(rule=rule, told=False)
    if rule.batch and now < (rule.last_batch or rule.started) + rule.batch:
        return
    rows = snapshot.rows_of(np.array(untold.order_by("document").values_list("document", flat=True), np.int64))
    rows = rows[rows >= 0]
    # While a batch waited, a document may have been marked irrelevant, or the selection changed.
    if waiting := rows[watch.scope.mask[rows]].tolist():
        together = rule.batch or len(waiting) > _MOST_SINGLE_MATCHES
        for part in [waiting] if together else [[row] for row in waiting]:
            yield match_alert(snapshot, part, watch.selection[1], today)
        untold.update(told=True)
        models.AlertRule.objects.filter(id=rule.id).update(last_batch=now)


def _is_news(period: Period, first: int, today: int) -> NDArray[np.bool_]:
    """What a followed source brings days late, after an outage, is news too. Its archive is not."""
    corpus = period.snapshot.corpus
    zone, starts = ZoneInfo(corpus.home.settings.time_zone), np.full(len(period.source_ids), first)
    for source, added in models.Subscription.objects.filter(corpus_id=corpus.id).values_list("source", "added"):
        start = max(day_number(datetime.fromtimestamp(added, zone).date()), today - _MOST_DAYS_CAUGHT_UP)
        starts[(period.source_ids == source) & (starts > start)] = start
    return period.stream.days >= starts[period.stream.sources]


def _raise(rule: models.AlertRule, alert: Alert, trace: Trace, corpus: Corpus, now: datetime) -> Alert:
    values = {"kind": alert.kind, "day": alert.at, "content": alert.content(), "raised": now}
    stored = Alert.read(models.Alert.objects.create(rule=rule, trace=vars(trace), last_day=trace.last_day, **values))
    channels = rule.channels.values_list("id", flat=True)
    for readers, message in in_their_languages(channels, lambda: message_of(stored, corpus)):
        enqueue(readers, message)
    return stored
