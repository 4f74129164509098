"""When a report is sent. Turns are times on the home's clock, so summer time does not shift them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from newsglass.errors import InputError

FORMATS = ("docx", "xlsx", "html", "text", "json")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
RHYTHMS = {
    "day": "Every day",
    "weekday": "Monday to Friday",
    **{name: f"Every {name.capitalize()}" for name in _WEEKDAYS},
    "month": "The first of each month",
}
_SYNONYMS = {"daily": "day", "weekdays": "weekday", "week": "monday", "weekly": "monday", "monthly": "month"}


@dataclass(frozen=True)
class Sending:
    every: str
    at: str
    # Those of the attachments.
    formats: Sequence[str]

    @classmethod
    def read(cls, every: str, at: str, formats: Sequence[str]) -> "Sending":
        rhythm = _SYNONYMS.get(every.lower(), every.lower())
        if rhythm not in RHYTHMS:
            raise InputError(f"A report cannot be sent every {every!r}. Choose from {', '.join(RHYTHMS)}.")
        if not re.fullmatch("([01]?[0-9]|2[0-3]):[0-5][0-9]", at):
            raise InputError(f"{at!r} is not a time of day. Write it as 08:00.")
        return cls(rhythm, at.zfill(5), checked_formats(formats))

    def __str__(self) -> str:
        return f"{RHYTHMS[self.every]} at {self.at}"

    def next_turn(self, now: datetime) -> datetime:
        return self._nearest(now, 1, lambda turn: turn > now)

    def last_turn(self, now: datetime) -> datetime:
        return self._nearest(now, -1, lambda turn: turn <= now)

    def _nearest(self, now: datetime, direction: int, is_wanted: Callable[[datetime], bool]) -> datetime:
        days = (now.date() + timedelta(direction * distance) for distance in range(33))
        turns = (datetime.combine(day, time.fromisoformat(self.at), now.tzinfo) for day in days if self._is_on(day))
        return next(filter(is_wanted, turns))

    def _is_on(self, day: date) -> bool:
        wide = {"day": True, "weekday": day.weekday() < 5, "month": day.day == 1}
        return wide.get(self.every, self.every == _WEEKDAYS[day.weekday()])


def checked_formats(formats: Sequence[str]) -> list[str]:
    formats = [{"txt": "text", "htm": "html"}.get(name, name) for name in formats]
    if unknown := [name for name in formats if name not in FORMATS]:
        hint = " For PDF, open the HTML file in a browser and print it." if unknown[0] == "pdf" else ""
        raise InputError(f"A report cannot be written as {unknown[0]!r}. Choose from {', '.join(FORMATS)}.{hint}")
    return list(dict.fromkeys(formats))
