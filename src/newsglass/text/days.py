"""The calendar part of a written date. Nothing is guessed: a day without all three of its parts is None."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import lru_cache

# Years outside this range are placeholders, such as 0001 and 9999.
YEARS = range(1700, 2100)
_LAST_SHORT_YEAR = 50

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-./年] ?(\d\d?) ?[-./月] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d(?<![\d./-]\d)\d?)([-./]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_ERA = re.compile(r"(令和|平成|昭和)(\d\d?|元)年")
_ERA_STARTS = {"令和": 2018, "平成": 1988, "昭和": 1925}
_MONTH_NAMES = (
    "jan januar january jän jänner янв январь января қаңтар",
    "feb februar february фев февр февраль февраля ақпан",
    "mar march mär märz mrz мар март марта наурыз",
    "apr april апр апрель апреля сәуір",
    "may mai май мая мамыр",
    "jun june juni июн июнь июня маусым",
    "jul july juli июл июль июля шілде",
    "aug august авг август августа тамыз",
    "sep sept september сен сент сентябрь сентября қыркүйек",
    "oct october okt oktober окт октябрь октября қазан",
    "nov november ноя нояб ноябрь ноября қараша",
    "dec december dez dezember дек декабрь декабря желтоқсан",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# French, Spanish, Italian, Portuguese, Dutch, Scandinavian, Polish, Turkish and Ukrainian.
_FURTHER_NAMES = (
    "janvier janv enero ene gennaio gen janeiro januari stycznia ocak січня",
    "février févr fév febrero febbraio fevereiro fev februari lutego şubat лютого",
    "mars marzo março maart mrt marts marca mart березня",
    "avril avr abril abr aprile kwietnia nisan квітня",
    "mayo maggio mag maio mei maj maja mayıs травня",
    "juin junio giugno giu junho czerwca haziran червня",
    "juillet juil julio luglio lug julho lipca temmuz липня",
    "août agosto ago augustus augusti sierpnia ağustos серпня",
    "septembre septiembre settembre set setembro września eylül вересня",
    "octobre octubre ottobre ott outubro października ekim жовтня",
    "novembre noviembre novembro listopada kasım листопада",
    "décembre déc diciembre dic dicembre dezembro desember grudnia aralık грудня",
)
_ALL_MONTHS = _MONTHS | {name: month for month, names in enumerate(_FURTHER_NAMES, 1) for name in names.split()}


def month_number(name: str) -> int | None:
    return _ALL_MONTHS.get(name.lower())


@dataclass(frozen=True, slots=True)
class DayOrder:
    """Whether the day comes before the month, in dates with dots and in those with slashes or dashes."""

    dotted: bool = True
    other: bool = True


@dataclass(slots=True)
class DayOrderVotes:
    """What the dates of one column say about their day order. The order of the dates makes no difference."""

    _votes: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    ambiguous: str | None = None

    def add(self, values: Iterable[str]) -> None:
        for match in filter(None, map(_YEAR_LAST.search, values)):
            first, second, dotted = int(match[1]), int(match[3]), match[2] == "."
            if first == second or not 0 < min(first, second) <= 12 or max(first, second) > 31:
                continue
            if max(first, second) > 12:
                self._votes[dotted, first > 12] += 1
            elif not dotted:
                self.ambiguous = min(self.ambiguous or match[0], match[0])

    def order(self) -> DayOrder | None:
        """The column's order, or None when some date could be read both ways and the others do not settle it."""
        day, month = self._votes[False, True], self._votes[False, False]
        # A stray typing error must not block a column, but a real mixture has no one order.
        if self.ambiguous and max(day, month) <= 4 * min(day, month):
            return None
        return DayOrder(dotted=self._votes[True, True] >= self._votes[True, False], other=day >= month)


@lru_cache(maxsize=1 << 16)
def read_day(text: str, order: DayOrder) -> date | None:
    text = _ERA.sub(lambda era: f"{_ERA_STARTS[era[1]] + int(era[2].replace('元', '1'))}年", text)
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 3 and (match := _YEAR_FIRST.search(text)):
        return _day(match[1], int(match[2]), int(match[3]))
    if len(numbers) == 3 and (match := _YEAR_LAST.search(text)):
        day, month = int(match[1]), int(match[3])
        day_first = order.dotted if match[2] == "." else order.other
        return _day(match[4], month, day) if day_first else _day(match[4], day, month)
    return _day_in_words(text, numbers) if len(numbers) == 2 else None


def _day_in_words(text: str, numbers: list[str]) -> date | None:
    day, year = sorted(numbers, key=len)
    words = re.findall(r"[^\W\d]+", text.lower())
    # The last one, because a weekday comes first and may look like a month: "mar., 5 dic. 2023".
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    if months and (words[0] != "mar" or len(months) > 1 or len(words) == 1 or "at" in words):
        return _day(year, months[-1], int(day)) if len(year) in (2, 4) else None
    return (
        _day_in_any_language(text, int(year), int(day)) if len(year) == 4 and max(map(len, [*words, ""])) > 2 else None
    )


def _day_in_any_language(text: str, year: int, day: int) -> date | None:
    import dateparser

    base = datetime(2000, 1, 1, tzinfo=UTC)
    found = dateparser.parse(
        text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "RELATIVE_BASE": base}
    )
    return _day(str(year), found.month, day) if found and (found.year, found.day) == (year, day) else None


def _day(year: str, month: int, day: int) -> date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number <= _LAST_SHORT_YEAR else 1900
    try:
        return date(number, month, day) if number in YEARS else None
    except (ValueError, OverflowError):
        return None
