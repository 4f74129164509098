"""Publication dates as people and programs write them. No result depends on the day of the run."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from newsglass.text.days import YEARS, DayOrder, read_day

MAX_DATE_CHARS = 80

_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d|\d{8}T\d{4}")
_NUMBER = re.compile(r"(\d+)(?:[.,](\d+))?")
_CLOCK = re.compile(
    r"""(?P<half>午前|午後)?T?(?<![\d:])(?P<hour>\d\d?)
    (?:[:時](?P<minute>\d\d?)(?:[:分](?P<second>\d\d?)(?:[.,](?P<fraction>\d+))?)?(?!\d)|(?=\ ?[AaPp]\.?[Mm]\b))[分秒]?
    (?:\ ?(?P<meridiem>[AaPp])\.?[Mm]\b\.?)?
    (?:\ ?(?:GMT|UTC)?\ ?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?(?![\d./-])
      |\ ?\(?(?P<zone>Z|[A-Z]{1,4}[TZ]|UTC|MS[KD]|МСК|мск)\b)?""",
    re.VERBOSE,
)
_DOTTED_CLOCK = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d)(?= Uhr| ?[ap]m\b|$)")
_ZONE_NAMES = {
    0: "Z UT UTC GMT WET",
    1: "BST CET MET MEZ WEST",
    2: "CEST MEST MESZ EET",
    3: "EEST MSK МСК",
    4: "MSD",
    9: "JST KST",
    10: "AEST",
    11: "AEDT",
    -4: "EDT",
    -5: "EST CDT",
    -6: "CST MDT",
    -7: "MST PDT",
    -8: "PST",
}
_ZONES = {name: timezone(timedelta(hours=hours)) for hours, names in _ZONE_NAMES.items() for name in names.split()}
_AMERICAN_ZONES = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def read_date(value: object, order: DayOrder, zone: tzinfo) -> datetime | date | None:
    """A moment with its own offset (that of `zone` if it names none), a plain day, or None if it is not a full date."""
    found = read_as_written(value, order)
    return _with_offset(found, zone) if isinstance(found, datetime) else found


def read_as_written(value: object, order: DayOrder) -> datetime | date | None:
    """The same, but a time that names no zone stays naive."""
    try:
        if isinstance(value, str):
            value = _from_text(value.strip(), order) if len(value) <= MAX_DATE_CHARS else None
        elif isinstance(value, int | float):
            value = _from_text(str(value), order)
        if not isinstance(value, date) or value.year not in YEARS:
            return None
    except (ValueError, OverflowError):
        return None
    return value


def join_time(day: date, value: object, zone: tzinfo) -> datetime | None:
    """The moment on `day` that a cell holding only a time names, or None if it holds anything else."""
    text = _DOTTED_CLOCK.sub(r"\1:\2", value) if isinstance(value, str) else str(value)
    match = _CLOCK.search(text)
    if not match or re.search(r"\d", text.replace(match[0], "")):
        return None
    try:
        return _with_offset(datetime.combine(day, _clock(match)), zone)
    except ValueError:
        return None


def _with_offset(moment: datetime, zone: tzinfo) -> datetime:
    if isinstance(moment.tzinfo, timezone):
        return moment
    # A fixed offset compares equal to what an export gives back, even in the hour when clocks change.
    return moment.replace(tzinfo=timezone((moment.tzinfo or zone).utcoffset(moment) or timedelta()))


def _from_text(text: str, order: DayOrder) -> datetime | date | None:
    if _ISO.match(text):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    if number := _NUMBER.fullmatch(text):
        return _from_number(number[1], float(f"0.{number[2] or 0}"))
    text = _DOTTED_CLOCK.sub(r"\1:\2", text)
    clock = _CLOCK.search(text)
    if not clock:
        return read_day(text, order)
    day = read_day(text.replace(clock[0], " "), order)
    return datetime.combine(day, _clock(clock)) if day else None


def _from_number(digits: str, fraction: float) -> datetime | date | None:
    """An Excel day number, a date without separators, or a Unix time in seconds or finer units."""
    size, number = len(digits), int(digits)
    if size == 5 and number >= 20_000:
        moment = _EXCEL_EPOCH + timedelta(days=number, seconds=round(fraction * 86_400))
        return moment if fraction else moment.date()
    if size == 8:
        return date.fromisoformat(digits)
    if size in (12, 14) and digits.startswith(("19", "20")):
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:]}")
    if size in (9, 10, 12, 13, 15, 16, 18, 19):
        per_second = 1000 ** (size // 3 - 3)
        return _UNIX_EPOCH + timedelta(microseconds=(number * 10**6 + round(fraction * 10**6)) // per_second)
    return None


def _clock(match: re.Match[str]) -> time:
    hour = int(match["hour"])
    if (half := match["meridiem"] or match["half"]) and hour <= 12:
        hour = hour % 12 + (12 if half in ("p", "P", "午後") else 0)
    microsecond = int((match["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(match["minute"] or 0), int(match["second"] or 0), microsecond, _zone(match))


def _zone(match: re.Match[str]) -> tzinfo | None:
    if match["sign"]:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        return timezone(-offset if match["sign"] == "-" else offset)
    if not match["zone"]:
        return None
    name = match["zone"].upper()
    if name in _AMERICAN_ZONES:
        return ZoneInfo(f"America/{_AMERICAN_ZONES[name]}")
    if name not in _ZONES:
        raise ValueError(f"unknown time zone {name}")
    return _ZONES[name]
