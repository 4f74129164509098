"""How values read on a page. The templates use these as filters and tags."""

import json
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any

from django import template
from django.template.defaultfilters import floatformat
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from newsglass.places.lookup import full_name
from newsglass.reports.alerts.messages import alert_title
from newsglass.reports.snippets import Fragment
from newsglass.reports.translating import place_translated, ready_translated, translated
from newsglass.reports.wording import ENTITY_TYPES as ENTITY_TYPES
from newsglass.reports.wording import counted as counted
from newsglass.reports.wording import day_and_month
from newsglass.reports.wording import language_name as language_name
from newsglass.reports.wording import moment as moment
from newsglass.reports.wording import number as number
from newsglass.reports.wording import percent as percent
from newsglass.reports.wording import signed as signed
from newsglass.reports.wording import span as span
from newsglass.reports.wording import web_address as web_address
from newsglass.store.languages import LANGUAGES
from newsglass.web.assets import script_texts, static_url
from newsglass.web.page import Option

register = template.Library()
for plain in (
    number,
    percent,
    signed,
    counted,
    moment,
    language_name,
    web_address,
    day_and_month,
    translated,
    ready_translated,
    place_translated,
    alert_title,
):
    register.filter(plain.__name__, plain)
register.simple_tag(static_url, name="static")


@register.simple_tag
def script_wording() -> str:
    return json.dumps({text: translated(text) for text in script_texts()}, ensure_ascii=False)


@register.simple_tag
def other_languages() -> list[tuple[str, str]]:
    return [(code, name) for code, name in LANGUAGES.items() if code != get_language()]


@register.filter
def each_translated(texts: Iterable[object]) -> list[str]:
    return [translated(text) for text in texts]


@register.filter
def place_name(place: dict[str, Any]) -> str:
    return place_translated(full_name(place))


def short_place_name(place: dict[str, Any]) -> str:
    """Its full name decides, because Georgia has two translations."""
    full = place_name(place)
    return str(place["name"]) if full.startswith(place["name"]) else full.partition(", ")[0]


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static_url("icons.svg"), name)


@register.filter
def marked(fragments: Iterable[Fragment]) -> SafeString:
    pieces = (format_html("<mark>{}</mark>", one.text) if one.matched else one.text for one in fragments)
    return format_html_join("", "{}", ([piece] for piece in pieces))


@register.filter
def as_choices(options: Iterable[Option]) -> SafeString:
    """A search has hundreds, over which a template would take a tenth of the page's time."""
    current = {True: SafeString(' aria-current="true"'), False: SafeString("")}
    inside = '<span class="clipped">{1}</span><span class="number">{3}</span>'
    row = '<a class="choice" href="{0}" title="{1}"{2}>' + inside + "</a>"
    return format_html_join("", row, ((one.link, one.label, current[one.chosen], one.note) for one in options))


@register.filter
def interval(figures: object) -> str:
    """Of a row or an object that has a `low` and a `high`."""
    found = figures if isinstance(figures, dict) else vars(figures)
    return "" if found["low"] is None else translated(f"({signed(found['low'])} to {signed(found['high'])})")


@register.filter
def coefficient(value: float | None) -> str:
    """A correlation, an agreement or the like, which may be unknown."""
    return floatformat(value, 2).replace("-", "−") or "–"


@register.filter
def shade(value: float | None) -> str:
    """The classes that colour a score. Means lie near zero, so the shades are closest there."""
    return f"{'above' if value > 0 else 'below'} shade-{round(6 * abs(value) ** 0.7)}" if value else ""


@register.filter
def score(value: float | None) -> SafeString:
    return format_html('<span class="score {}">{}</span>', shade(value), signed(value))


@register.filter
def since(end: datetime, start: datetime) -> str:
    minutes, seconds = divmod(max(1, round((end - start).total_seconds())), 60)
    return translated(f"{minutes} min {seconds} s" if minutes else f"{seconds} s")


@register.filter
def job_name(kind: str) -> str:
    return translated("Analysis" if kind == "analyze" else kind.capitalize())


@register.filter
def per_second(rate: float) -> str:
    return translated(f"{counted(round(rate))} a second" if rate >= 1 else f"{counted(round(rate * 60))} a minute")


@register.filter
def level_noun(level: str) -> str:
    return "finer topic" if level == "finer" else level


@register.filter
def filters_translated(text: str) -> str:
    """A selection's description, such as "query: flood; source: BBC", in which the values are a user's."""
    parts = (part.partition(": ") for part in text.split("; "))
    return "; ".join(translated(name) + colon + value for name, colon, value in parts)


@register.filter
def entity_type(code: str) -> str:
    return translated({"PER": "Person", "ORG": "Organisation", "LOC": "Place"}[code])


@register.filter
def entity_types(code: str) -> str:
    return translated(ENTITY_TYPES[code])
