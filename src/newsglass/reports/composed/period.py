"""Which days does a report cover?"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Self

from newsglass.errors import InputError
from newsglass.reports.filters import Moment, read_bound
from newsglass.reports.wording import moment, span
from newsglass.store.snapshot import Snapshot

_EARLIEST = date(1, 2, 1)


@dataclass(frozen=True)
class Period:
    """Both ends are included. An end that is None is open."""

    since: date | None = None
    until: date | None = None
    # The time of the newest document, while the last day is not over.
    so_far: datetime | None = None

    @classmethod
    def of(cls, snapshot: Snapshot, days: int, now: datetime, since: Moment = None, until: Moment = None) -> Self:
        """The `days` up to `until`, or to the newest document. Today is not over, so it comes on top of them."""
        first, last = (day_of(read_bound(end, str(now.tzinfo), last=at)) for end, at in ((since, False), (until, True)))
        if first and last and first > last:
            raise InputError("The period ends before it begins.")
        if not (days or first):
            return cls(None, last)
        documents, chosen = snapshot.documents, last is not None
        newest = documents["day"].filter(documents["day"] <= now.date()).max()
        last = last or (max(newest, first or newest) if isinstance(newest, date) else None)
        if last is None:
            return cls(first)
        is_open = last == now.date()
        latest = documents["time"].filter(documents["day"] == last).max() if is_open else None
        so_far = latest.astimezone(now.tzinfo) if isinstance(latest, datetime) else None
        return cls(first or _back(last, days if is_open and not chosen else days - 1), last, so_far)

    def __str__(self) -> str:
        if self.since and self.until:
            return span(self.since, self.until)
        return f"Up to {moment(self.until)}" if self.until else f"From {moment(self.since)}" if self.since else ""

    def before(self) -> tuple[date, date] | None:
        """As long a time just before. An unfinished day is compared with one that is cut at the same time."""
        if not (self.since and self.until):
            return None
        length = (self.until - self.since).days + 1
        if (self.since - _EARLIEST).days < length:
            return None
        return self.since - timedelta(length), (self.so_far or self.until) - timedelta(length)

    def at_least(self, days: int) -> "Period":
        if self.since and self.until:
            return Period(min(self.since, _back(self.until, days - 1)), self.until, self.so_far)
        return self


def day_of(bound: date | None) -> date | None:
    return bound.date() if isinstance(bound, datetime) else bound


def _back(day: date, days: int) -> date:
    return date.fromordinal(max(1, day.toordinal() - days))
