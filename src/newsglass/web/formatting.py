"""How values read on a page. The templates use these as filters and tags."""

import re
from datetime import date, datetime

from django import template
from django.conf.locale import LANG_INFO
from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from newsglass.places.lookup import full_name
from newsglass.web.assets import static_url

ENTITY_TYPES = {"PER": "People", "ORG": "Organisations", "LOC": "Places"}

register = template.Library()
register.filter("place_name", full_name)
register.simple_tag(static_url, name="static")


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static_url("icons.svg"), name)


@register.filter
def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 or float(value).is_integer() else f"{value:.3g}"


@register.filter
def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


@register.filter
def signed(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


@register.filter
def interval(figures: object) -> str:
    """Of a row or an object that has a `low` and a `high`."""
    found = figures if isinstance(figures, dict) else vars(figures)
    return "" if found["low"] is None else f"({signed(found['low'])} to {signed(found['high'])})"


@register.filter
def shade(value: float | None) -> str:
    """The classes that colour a score. Means lie near zero, so the shades are closest there."""
    return f"{'above' if value > 0 else 'below'} shade-{round(6 * abs(value) ** 0.7)}" if value else ""


@register.filter
def score(value: float | None) -> SafeString:
    return format_html('<span class="score {}">{}</span>', shade(value), signed(value))


@register.filter
def counted(count: int, noun: str = "document") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@register.filter
def moment(value: str | date | None) -> str:
    """A date, with its time in the home's zone if it has one."""
    if not value:
        return "Undated"
    if isinstance(value, str):
        value = datetime.fromisoformat(value) if "T" in value else date.fromisoformat(value)
    if isinstance(value, datetime):
        return dateformat.format(timezone.localtime(value) if value.tzinfo else value, "j M Y, H:i")
    return dateformat.format(value, "j M Y")


@register.filter
def since(end: datetime, start: datetime) -> str:
    minutes, seconds = divmod(max(1, round((end - start).total_seconds())), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


def span(first: date, last: date) -> str:
    if first == last:
        return moment(first)
    return f"{dateformat.format(first, 'j M' if first.year == last.year else 'j M Y')} – {moment(last)}"


@register.filter
def level_name(level: str) -> str:
    return "finer topic" if level == "finer" else level


@register.filter
def language_name(code: str) -> str:
    return str(LANG_INFO[code].get("name", code)) if code in LANG_INFO else code


@register.filter
def web_address(url: str | None) -> str:
    """The address if it is safe to link to, or else nothing."""
    return url if url and re.match("https?://", url, re.IGNORECASE) else ""


@register.filter
def entity_type(code: str) -> str:
    return {"PER": "Person", "ORG": "Organisation", "LOC": "Place"}[code]


@register.filter
def entity_types(code: str) -> str:
    return ENTITY_TYPES[code]
