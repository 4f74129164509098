"""How values read, on a page or in a report, in the active language."""

import re
from datetime import date, datetime
from functools import cache, lru_cache

from django.conf.locale import LANG_INFO
from django.utils import dateformat, formats, timezone
from django.utils.translation import get_language, gettext, ngettext, pgettext

ENTITY_TYPES = {"PER": "People", "ORG": "Organisations", "LOC": "Places"}


def local_figures(english: str) -> str:
    return english.translate(_marks(get_language()))


@cache
def _marks(language: str | None) -> dict[int, str]:
    names = {",": "THOUSAND_SEPARATOR", ".": "DECIMAL_SEPARATOR"}
    return {ord(mark): formats.get_format(name, language) for mark, name in names.items()}


def number(value: float) -> str:
    return local_figures(f"{value:,.0f}" if abs(value) >= 100 or float(value).is_integer() else f"{value:.3g}")


def percent(share: float) -> str:
    return local_figures("<0.1%" if 0 < share < 0.0005 else f"{share:.1%}")


def signed(value: float | None) -> str:
    if value is None:
        return "–"
    return local_figures(f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00")


def counted(count: int, noun: str = "document") -> str:
    return ngettext(f"%(count)s {noun}", f"%(count)s {noun}s", int(count)) % {"count": local_figures(f"{count:,}")}


def moment(value: str | date | None) -> str:
    """A date, with its time in the home's zone if it has one."""
    if not value:
        return gettext("Undated")
    if isinstance(value, str):
        value = datetime.fromisoformat(value) if "T" in value else date.fromisoformat(value)
    if isinstance(value, datetime):
        return dateformat.format(
            timezone.localtime(value) if value.tzinfo else value, pgettext("date format", "j M Y, H:i")
        )
    return dateformat.format(value, pgettext("date format", "j M Y"))


def span(first: date, last: date) -> str:
    return _span(first, last, get_language())


@lru_cache(10_000)
def _span(first: date, last: date, language: str | None) -> str:
    """Each point of each chart has one."""
    if first == last:
        return moment(first)
    return f"{day_and_month(first) if first.year == last.year else moment(first)} – {moment(last)}"


def day_and_month(day: date) -> str:
    return dateformat.format(day, pgettext("date format", "j M"))


def language_name(code: str) -> str:
    return gettext(str(LANG_INFO[code].get("name", code))) if code in LANG_INFO else code


def web_address(url: str | None) -> str:
    """The address if it is safe to link to, or else nothing."""
    return url if url and re.match("https?://", url, re.IGNORECASE) else ""


def field_title(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")
