"""Jobs that repeat. A schedule is a record, and the runner queues its job whenever it is due."""

import re
from dataclasses import dataclass, fields
from datetime import datetime, time, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from newsglass.errors import InputError, NotFoundError
from newsglass.jobs.queue import RETENTION, Jobs
from newsglass.reports.filters import read_bound
from newsglass.store.corpus import Corpus
from newsglass.store.home import Home
from newsglass.store.records import models

_UNITS = {
    "week": timedelta(weeks=1),
    "day": timedelta(days=1),
    "hour": timedelta(hours=1),
    "minute": timedelta(minutes=1),
}
_NAMED = {"hourly": "1 hour", "daily": "1 day", "weekly": "1 week", "monthly": "30 days"}
_LONGEST = timedelta(days=3660)


@dataclass(frozen=True)
class Schedule:
    kind: str
    subject: str
    every: timedelta
    due: datetime
    paused: bool
    last_job: int | None
    id: int

    @property
    def is_editable(self) -> bool:
        """A report's times follow the calendar, and are its owner's to set."""
        return self.kind != "report" and not self.is_fixed

    @property
    def is_fixed(self) -> bool:
        """Whoever may run jobs must neither hasten a deletion nor hold it up."""
        return self.kind == RETENTION

    @property
    def interval(self) -> str:
        """As `read_interval` takes it."""
        unit = next((unit for unit, length in _UNITS.items() if not self.every % length), "minute")
        count = self.every // _UNITS[unit]
        return unit if count == 1 else f"{count} {unit}s"


def read_interval(given: str | timedelta) -> timedelta:
    if isinstance(given, str):
        text = given.strip().lower()
        if not (found := re.fullmatch(f"([0-9]{{1,6}})? *({'|'.join(_UNITS)})s?", _NAMED.get(text, text))):
            raise InputError(
                f"{given!r} is not an interval. Write it as daily, weekly, monthly, '3 days' or '12 hours'."
            )
        given = int(found[1] or 1) * _UNITS[found[2]]
    if not _UNITS["minute"] <= given <= _LONGEST:
        raise InputError("An interval is from one minute to ten years.")
    return given


@dataclass(frozen=True)
class Schedules:
    corpus: Corpus

    def all(self) -> list[Schedule]:
        rows = models.Schedule.objects.filter(corpus_id=self.corpus.id).order_by("id")
        return [Schedule(*row) for row in rows.values_list(*(field.name for field in fields(Schedule)))]

    def get(self, kind: str, subject: str = "") -> Schedule | None:
        return next((found for found in self.all() if (found.kind, found.subject) == (kind, subject)), None)

    def set(
        self,
        kind: str,
        every: str | timedelta,
        request: dict[str, Any],
        subject: str = "",
        first: datetime | None = None,
        resume: bool = True,
    ) -> None:
        """The `first` job is by default due after one interval. Setting the same interval again does not put it off."""
        interval, known = read_interval(every), self.get(kind, subject)
        if not self.corpus.id:
            raise NotFoundError(f"There is no corpus {self.corpus.name}. Import documents first.")
        due = first or (known.due if known and known.every == interval else timezone.now() + interval)
        values = {
            "request": request,
            "every": interval,
            "due": due,
            "paused": bool(known and known.paused and not resume),
        }
        models.Schedule.objects.update_or_create(values, corpus_id=self.corpus.id, kind=kind, subject=subject)

    def change(
        self,
        schedule: int,
        every: str | timedelta | None = None,
        due: str | datetime | None = None,
        paused: bool | None = None,
    ) -> Schedule:
        """What is not given stays, except that a shorter interval brings the next job forward."""
        known = self._by_id(schedule, to_edit=every is not None or due is not None)
        values: dict[str, object] = {} if paused is None else {"paused": paused}
        if every is not None and (interval := read_interval(every)) != known.every:
            values |= {"every": interval, "due": min(known.due, timezone.now() + interval)}
        # A form sends back the time that it was given, to the minute.
        if due is not None and (moment := self._moment(due)) != known.due.replace(second=0, microsecond=0):
            values["due"] = moment
        models.Schedule.objects.filter(id=schedule).update(**values)
        return self._by_id(schedule)

    @transaction.atomic
    def run_now(self, schedule: int) -> int:
        """Queue its job out of turn, and return the job's id."""
        row = models.Schedule.objects.get(id=self._by_id(schedule, to_edit=True).id)
        job = Jobs(self.corpus).submit(row.kind, row.request)
        models.Schedule.objects.filter(id=schedule).update(last_job=job)
        return job

    def remove(self, kind: str, subject: str = "") -> None:
        models.Schedule.objects.filter(corpus_id=self.corpus.id, kind=kind, subject=subject).delete()

    def _by_id(self, schedule: int, to_edit: bool = False) -> Schedule:
        if not (found := next((known for known in self.all() if known.id == schedule), None)):
            raise NotFoundError(f"There is no schedule {schedule} in this corpus.")
        if found.is_fixed:
            raise InputError("This schedule follows from the retention period, which an administrator sets.")
        if to_edit and not found.is_editable:
            raise InputError("A report's times are set with the report. Here it can only be paused and resumed.")
        return found

    def _moment(self, given: str | datetime) -> datetime:
        read = read_bound(given, self.corpus.home.settings.time_zone, last=False)
        if read and not isinstance(read, datetime):
            read = timezone.make_aware(datetime.combine(read, time()))
        if not isinstance(read, datetime) or abs(read - timezone.now()) > _LONGEST:
            raise InputError("The next job is due within ten years, at a time such as 2030-03-31T18:00.")
        return read


def queue_due(home: Home) -> None:
    """Turns that were missed while nothing served the home make one job, and the rhythm stays."""
    now = timezone.now()
    for row in models.Schedule.objects.filter(due__lte=now, paused=False).select_related("corpus"):
        following = row.due + ((now - row.due) // row.every + 1) * row.every
        with transaction.atomic():
            # Of several servers, the one that moves the date queues the job.
            if models.Schedule.objects.filter(id=row.id, due=row.due).update(due=following):
                job = Jobs(Corpus(home, row.corpus.name)).submit(row.kind, row.request)
                models.Schedule.objects.filter(id=row.id).update(last_job=job)
