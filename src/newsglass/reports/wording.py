"""How values read, on a page or in a report."""

import re
from datetime import date, datetime

from django.conf.locale import LANG_INFO
from django.utils import dateformat, timezone

ENTITY_TYPES = {"PER": "People", "ORG": "Organisations", "LOC": "Places"}


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 or float(value).is_integer() else f"{value:.3g}"


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def signed(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


def counted(count: int, noun: str = "document") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def moment(value: str | date | None) -> str:
    """A date, with its time in the home's zone if it has one."""
    if not value:
        return "Undated"
    if isinstance(value, str):
        value = datetime.fromisoformat(value) if "T" in value else date.fromisoformat(value)
    if isinstance(value, datetime):
        return dateformat.format(timezone.localtime(value) if value.tzinfo else value, "j M Y, H:i")
    return dateformat.format(value, "j M Y")


def span(first: date, last: date) -> str:
    if first == last:
        return moment(first)
    return f"{dateformat.format(first, 'j M' if first.year == last.year else 'j M Y')} – {moment(last)}"


def language_name(code: str) -> str:
    return str(LANG_INFO[code].get("name", code)) if code in LANG_INFO else code


def web_address(url: str | None) -> str:
    """The address if it is safe to link to, or else nothing."""
    return url if url and re.match("https?://", url, re.IGNORECASE) else ""


def field_title(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")
