"""A corpus's alert rules and their alerts. Get them as `Workspace.alerts`."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from newsglass.delivery.channels import Channels
from newsglass.errors import InputError, NotFoundError
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.reports.alerts import checking, replaying
from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.rules import BATCHES, Rule, check_privacy, configure, described, ensure_built_in, watch_of
from newsglass.reports.filters import Moment, read_bound, several
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.owning import Asker, free_name
from newsglass.store.snapshot import current_snapshot

Name = str | int
_NOUN = "rule"
_OPEN_DAYS = 7


@dataclass(frozen=True)
class Alerts:
    """The asker's own rules and the shared ones."""

    corpus: Corpus
    asker: Asker

    def rules(self) -> list[Rule]:
        ensure_built_in(self.corpus)
        return [described(rule, self.asker) for rule in self._rules()]

    def rule(self, rule: Name) -> Rule:
        ensure_built_in(self.corpus)
        return described(self.asker.pick(self._rules(), rule, _NOUN), self.asker)

    def add_rule(self, name: str, **settings: Any) -> Rule:
        """It takes `kinds`, `saved` (a selection), `criterion`, `sensitivity`, `batch`, `channels`, `shared`."""
        if not self.corpus.id:
            raise NotFoundError(f"There is no corpus {self.corpus.name}. Import documents first.")
        ensure_built_in(self.corpus)
        rule = models.AlertRule(corpus_id=self.corpus.id, owner=self.asker.user, started=timezone.now())
        return self._save(rule, name=name, **settings)

    def change_rule(self, rule: Name, **settings: Any) -> Rule:
        """Takes the settings of `add_rule`, `name` and `paused`, and leaves the others as they are."""
        was = self.rule(rule)
        kept = ("name", "kinds", "saved", "criterion", "sensitivity", "batch", "channels", "shared", "paused")
        record = self.asker.pick_own(self._rules(), was.id, _NOUN)
        if settings == {"paused": True}:
            # It must be possible to stop a rule whose selection has gone.
            self._rules().filter(id=was.id).update(paused=True)
            return self.rule(was.id)
        return self._save(record, **{name: getattr(was, name) for name in kept} | settings)

    def remove_rule(self, rule: Name) -> None:
        """Its alerts go with it."""
        record = self.asker.pick_own(self._rules(), self.rule(rule).id, _NOUN)
        if record.built_in:
            raise InputError(f"The rule “{record.name}” comes with every corpus. Pause it instead.")
        record.delete()

    def replay(
        self,
        *,
        kinds: str | Iterable[str] | None = None,
        saved: Name | None = None,
        criterion: Name | None = None,
        sensitivity: str = "normal",
        since: Moment = None,
        until: Moment = None,
        progress: Progress | None = None,
    ) -> list[Alert]:
        """What such a rule would have raised on each day from that day's past. Nothing is stored or sent."""
        rule = models.AlertRule(owner=self.asker.user)
        configure(rule, self.corpus, several(kinds, str), saved, criterion, sensitivity)
        watch, today = watch_of(rule, current_snapshot(self.corpus)), self._day(timezone.now())
        assert today
        period = self._day(since, last=False), self._day(until)
        return list(replaying.replay(watch, *period, today, progress or unwatched))

    def check(self) -> list[Alert]:
        """Run all the corpus's rules now, and return what they raise. `serve` does this after each analysis."""
        return checking.check(self.corpus, timezone.now())

    def raised(self, *, dismissed: bool = False, limit: int | None = 50, offset: int = 0) -> list[Alert]:
        """The open alerts, newest first; with `dismissed`, all."""
        found = self._alerts(dismissed).select_related("rule").order_by("-day", "-id")[offset:]
        return [Alert.read(record) for record in found[:limit]]

    def count(self, *, dismissed: bool = False) -> int:
        return self._alerts(dismissed).count()

    def open_on(self, day: date, limit: int = 10) -> list[Alert]:
        """Those of this day and the week before it. What two rules have both raised is there once.

        The newest document's day also has all later ones, or nobody would see that every source has stopped.
        With no user, private rules are left out, since a digest in the home's name may go to anyone.
        """
        since = day - timedelta(days=min(_OPEN_DAYS, day.toordinal()) - 1)
        days = current_snapshot(self.corpus).documents["day"]
        until = day if ((days > day) & (days <= self._day(timezone.now()))).any() else date.max
        found = self._alerts(False).filter(day__range=(since, until)).select_related("rule").order_by("-day", "-id")
        found = found if self.asker.user else found.filter(rule__shared=True)
        # A stream of matches must not push the one burst out.
        records = [*found.exclude(kind="match")[: 5 * limit], *found.filter(kind="match")[:limit]]
        alerts = {(alert.kind, alert.at, alert.title): alert for alert in map(Alert.read, records)}
        return list(alerts.values())[:limit]

    def get(self, alert: int) -> Alert:
        if not (0 < alert < 2**63 and (record := self._alerts(True).filter(id=alert).first())):
            raise NotFoundError(f"There is no alert {alert}.")
        return Alert.read(record)

    def dismiss(self, alert: int | None = None, *, undo: bool = False) -> None:
        """For everyone who sees it. With no id, all that the asker sees."""
        chosen = self._alerts(True)
        (chosen if alert is None else chosen.filter(id=self.get(alert).id)).update(dismissed=not undo)

    @transaction.atomic
    def _save(
        self,
        rule: models.AlertRule,
        *,
        name: str,
        kinds: str | Iterable[str] | None = None,
        saved: Name | None = None,
        criterion: Name | None = None,
        sensitivity: str = "normal",
        batch: str | None = None,
        channels: Name | Iterable[Name] | None = None,
        shared: bool = False,
        paused: bool = False,
    ) -> Rule:
        others = models.AlertRule.objects.filter(corpus_id=self.corpus.id, owner=rule.owner).exclude(id=rule.id)
        watched = rule.selection_id, "match" in (rule.kinds or ()), rule.paused
        rule.name = free_name(name, others, _NOUN)
        configure(rule, self.corpus, several(kinds, str), saved, criterion, sensitivity)
        if batch and batch not in BATCHES:
            raise InputError(f"“{batch}” is not a way to batch matches. Choose from {', '.join(BATCHES)}.")
        rule.batch, rule.paused, rule.shared = BATCHES.get(batch or ""), paused, shared or rule.owner is None
        check_privacy(rule)
        if watched != (rule.selection_id, "match" in rule.kinds, rule.paused):
            rule.started, rule.checked = timezone.now(), None
        rule.save()
        # An administrator who changes another's rule cannot see its private channels, and does not take them away.
        known = Channels(self.corpus.home, self.asker)
        unseen = set(rule.channels.values_list("id", flat=True)) - {channel.id for channel in known.all()}
        rule.channels.set([*unseen, *known.ids(set(several(channels, str)) - set(map(str, unseen)))])
        return described(rule, self.asker)

    def _rules(self) -> QuerySet[models.AlertRule]:
        return models.AlertRule.objects.filter(self.asker.sees, corpus_id=self.corpus.id).order_by("id")

    def _alerts(self, dismissed: bool) -> QuerySet[models.Alert]:
        return models.Alert.objects.filter(rule__in=self._rules(), dismissed__in={False, dismissed})

    def _day(self, moment: Moment, last: bool = True) -> date | None:
        zone = self.corpus.home.settings.time_zone
        bound = read_bound(moment, zone, last=last)
        return bound.date() if isinstance(bound, datetime) else bound
