"""Which section of a report shows what a page's chart does."""

from django import template
from django.http import HttpRequest

from newsglass.web.page import Page

# By the chart's name, with the options that differ from the section's own defaults.
_ANYWHERE: dict[str, tuple[str, dict[str, str]]] = {
    "volume": ("timeline", {}),
    "themes": ("topics", {"level": "theme"}),
    "scores": ("criteria", {}),
    "voice-totals": ("voice", {}),
    "timeline": ("tone", {}),
    "tone-sources": ("tone-sources", {}),
    **{kind.lower(): ("entities", {"type": kind}) for kind in ("PER", "ORG", "LOC")},
    **{name: (name, {}) for name in ("topics", "trends", "rising", "words", "sources", "field", "voice", "heat")},
    **{name: (name, {}) for name in ("distribution", "map")},
}
_OF_A_CRITERION: dict[str, tuple[str, dict[str, str]]] = {
    "timeline": ("score", {}),
    "sources": ("scores", {"by": "source"}),
    "topics": ("scores", {"by": "topic"}),
    **{kind.lower(): ("entity-scores", {"type": kind}) for kind in ("PER", "ORG")},
    **{level: ("scores", {"by": level}) for level in ("country", "region", "town")},
}
_SWITCHES = ("measure", "by", "field", "statistic", "level", "counted", "criterion")

register = template.Library()


@register.simple_tag(takes_context=True)
def section_link(context: template.Context, chart: str) -> str:
    """The form that adds a chart to a report, filled in from the page that it is on."""
    page: Page = context["page"]
    request: HttpRequest = context["request"]
    ids = request.resolver_match.kwargs if request.resolver_match else {}
    known = _ANYWHERE | _OF_A_CRITERION if "criterion_id" in ids else _ANYWHERE
    kind, options = known.get(chart, (None, {}))
    if chart == "map" and page.value("measure") == "score":
        kind, options = _OF_A_CRITERION.get(page.value("level"), _OF_A_CRITERION["town"])
    given: dict[str, object] = {name: page.value(name) for name in _SWITCHES}
    given |= {name.removesuffix("_id"): value for name, value in ids.items()} | {"selections": page.values("compare")}
    for name in ("topic", "entity", "story"):
        page = page.narrowed(name, ids[f"{name}_id"]) if f"{name}_id" in ids else page
    return page.link("report-section", kind=kind, **{f"o-{name}": v for name, v in (given | options).items() if v})
