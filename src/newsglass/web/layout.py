"""What every page shows around its content: the corpus switcher, the navigation and the filter bar."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from newsglass.errors import InputError
from newsglass.reports.translating import ready_translated, translated
from newsglass.store.accounts.roles import Permission
from newsglass.store.once import once
from newsglass.store.records.grants import rated_by
from newsglass.web.access import signed_in
from newsglass.web.formatting import language_name, moment, number, place_name, span
from newsglass.web.page import ALTERNATIVES, FILTERS, REQUIREMENTS, Option, Page, corpus_names, open_page, served

_SECTIONS = {
    "overview": Permission.READ,
    "today": Permission.READ,
    "alerts": Permission.ALERTS,
    "search": Permission.READ,
    "topics": Permission.READ,
    "stories": Permission.READ,
    "entities": Permission.ENTITIES,
    "map": Permission.READ,
    "criteria": Permission.READ,
    "ontologies": Permission.ONTOLOGIES,
    "reports": Permission.READ,
    "classifiers": Permission.CLASSIFIERS,
    "import": Permission.IMPORT,
    "sources": Permission.MANAGE_SOURCES,
    "jobs": Permission.RUN_JOBS,
    "users": Permission.MANAGE_USERS,
    "policy": Permission.MANAGE_POLICY,
}
# The views that stand under each section, besides its own.
_WITHIN = {
    "alerts": ["alert", "rule", "new-rule", "channels"],
    "search": ["document", "concordance", "blocks", "delete"],
    "topics": ["topic", "models", "finer-model"],
    "stories": ["story"],
    "entities": ["entity"],
    "map": ["correct-place"],
    "criteria": [
        "criterion",
        "criterion-names",
        "new-criterion",
        "criterion-settings",
        "words",
        "rating-sheet",
        "panel",
        "rate",
        "label",
    ],
    "ontologies": ["ontology", "ontology-source", "suggestions", "start-focus", "focus"],
    "reports": [
        "report",
        "edit-report",
        "send-report",
        "report-section",
        "selections",
        "irrelevant",
        "compare",
        "clips",
    ],
    "classifiers": ["classifier", "train-classifier"],
    "import": ["preview"],
    "sources": ["source", "follow", "follow-list", "try-page", "delete-source"],
    "jobs": ["job"],
    "users": ["audit", "retention"],
    "policy": ["policy-trial", "policy-log"],
}
_SECTION_OF = {view: section for section, views in _WITHIN.items() for view in views}
_FILTERED_VIEWS = frozenset(
    "overview today search concordance topics topic finer-model stories story entities entity map "  # noqa: SIM905
    "criteria criterion criterion-names ontology compare classifiers delete".split()
)
# How a page is shown, which a new query leaves as it is.
_DISPLAY = ("measure", "by", "sort", "field", "statistic", "type", "order", "level", "day", "least", "counted")
_LISTED = 200

register = template.Library()


@register.simple_tag(takes_context=True)
def link(context: template.Context, view: str, *arguments: object, **changes: object) -> str:
    page: Page = context["page"]
    return page.link(view, *arguments, **changes)


@register.simple_tag(takes_context=True)
def here(context: template.Context, **changes: object) -> str:
    page: Page = context["page"]
    return page.here(**changes)


@dataclass(frozen=True)
class Layout:
    page: Page
    view: str
    can: dict[str, bool]

    @once
    def corpora(self) -> list[Option]:
        # Filters name the sources and topics of one corpus, so they stay behind.
        start = Page(self.page.workspace, reverse(self._section if self._section in _SECTIONS else "overview"), {})
        current = self.page.workspace.corpus
        names = dict.fromkeys([*corpus_names(), current])
        return [Option(name, start.here(corpus=name), name == current) for name in names]

    def sections(self) -> list[Option]:
        allowed = [name for name, permission in _SECTIONS.items() if self.can[permission]]
        return [Option(name, self.page.link(name), name == self._section) for name in allowed]

    def start(self) -> str:
        return self.page.unfiltered("overview")

    @once
    def filtered(self) -> Page:
        """Where the filter bar leads: to this page if filters apply to it, and otherwise to search."""
        if self.view in _FILTERED_VIEWS:
            return self.page
        return Page(self.page.workspace, reverse("search"), self.page.filters)

    def unfiltered(self) -> str:
        return self.filtered.here(**dict.fromkeys(FILTERS))

    def with_originals_switched(self) -> str:
        return self.filtered.here(originals=None if self.page.originals else 1)

    def carried(self) -> list[tuple[str, str]]:
        kept = [
            (name, value)
            for name in (*REQUIREMENTS, "saved", "originals", "ontology", "concept", "compare", *_DISPLAY)
            for value in self.filtered.values(name)
        ]
        return [("corpus", self.page.workspace.corpus), *kept]

    def periods(self) -> list[Option]:
        """Counted back from the newest document, since an archive has nothing in the last days of the calendar."""
        options = [Option("Any time", self.filtered.here(since=None, until=None))]
        if days := self.page.everything.days():
            for label, length in (("Latest day", 1), ("Latest week", 7), ("Latest 30 days", 30)):
                since = days[1] - min(days[1] - days[0], timedelta(days=length - 1))
                options.append(Option(label, self.filtered.here(since=since, until=None), note=span(since, days[1])))
        return options

    def conditions(self) -> list[Option]:
        """The high and the low end of each criterion."""
        options = []
        for criterion in self.page.criteria:
            high, low = (">=0.25", "<=-0.25") if criterion.least else (">=0.5", "<0.25")
            for named, side, bound in ((criterion.high, "high", high), (criterion.low, "low", low)):
                end = ready_translated(named) or translated(side)
                link = self.filtered.narrowed("score", criterion.name + bound).here()
                options.append(Option(f"{ready_translated(criterion.name)}: {end}", link, note=_typeset(bound)))
        return options

    @once
    def saved(self) -> list[Option]:
        """A saved selection takes the place of the other filters, but keeps the dates."""
        cleared = {name: None for name in FILTERS if name not in ("since", "until")}
        return [
            Option(saved.name, self.filtered.here(**cleared | {"saved": saved.id}))
            for saved in self.page.workspace.selections.all()
        ]

    def ontologies(self) -> list[Option]:
        """An ontology's own page shows no other."""
        names = (
            []
            if self.view == "ontology" or not self.can[Permission.ONTOLOGIES]
            else [ontology.name for ontology in self.page.ontologies]
        )
        return [Option(name, self.filtered.here(ontology=name, concept=None)) for name in names]

    def pickers(self) -> list[dict[str, Any]]:
        choices = {name: self._choices(name) for name in ALTERNATIVES}
        return [
            {"name": name, "active": bool(self.page.values(name)), "choices": choices[name]}
            for name in ALTERNATIVES
            if choices[name] or name != "group"
        ]

    @once
    def chips(self) -> list[Option]:
        return [
            Option(self._label(name, value), self._without(name, value), note=translated(name.capitalize()))
            for name, values in self.page.filters.items()
            for value in values
            if name not in ("q", "originals")
        ]

    @property
    def _section(self) -> str:
        return _SECTION_OF.get(self.view, self.view)

    def _choices(self, name: str) -> list[tuple[str, str, str, bool]]:
        facet = self.page.everything.facet(name).head(_LISTED)
        counts = {value: number(documents) for value, documents in zip(facet["value"], facet["documents"], strict=True)}
        chosen = self.page.values(name)
        listed = dict.fromkeys([*chosen, *counts])
        return [(value, self._label(name, value), counts.get(value, ""), value in chosen) for value in listed]

    def _without(self, name: str, value: str) -> str:
        if name == "ontology":
            return self.filtered.here(ontology=None, concept=None)
        return self.filtered.here(**{name: [other for other in self.page.values(name) if other != value]})

    def _label(self, name: str, value: str) -> str:
        try:
            if name == "topic":
                return self.page.workspace.topic(int(value)).name
            if name == "saved":
                return self.page.workspace.selections.get(value).name
            if name == "story":
                return str(self.page.workspace.story(int(value))["headline"])
            # The page that refuses this filter has chips too, and must not tell what an id stands for.
            if name == "entity" and self.can[Permission.ENTITIES]:
                return self.page.workspace.entities.name(value)
            if name in ("place", "about"):
                return place_name(self.page.workspace.places.get(value))
            if name == "concept" and self.can[Permission.ONTOLOGIES]:
                interest = self.page.workspace.ontologies.read(self.page.value("ontology"))
                languages = self.page.everything.facet("language")["value"]
                return interest.ontology.concepts[interest.meant(value)[0]].label(next(iter(languages), None))
            if name == "score":
                criterion, sign, bound = _typeset(value).rsplit(" ", 2)
                return f"{ready_translated(criterion)} {sign} {bound}"
            if name in ("since", "until"):
                return moment(value)
        except (ValueError, OverflowError):
            # The page says what is wrong with the value, and its chip is the way to be rid of it.
            return value
        return language_name(value) if name == "language" else value


def _typeset(condition: str) -> str:
    return re.sub(" *([<>≤≥]) *", r" \1 ", condition.replace(">=", "≥").replace("<=", "≤")).strip()


def layout(request: HttpRequest) -> dict[str, object]:
    if not request.user.is_authenticated:
        return {}
    try:
        page = open_page(request)
    except InputError:
        page = Page(served().as_expert(request.user.get_username()), request.path, {})
    can = {permission.value: signed_in(request).can(permission) for permission in Permission}
    view = (request.resolver_match and request.resolver_match.url_name) or ""
    rated = SimpleLazyObject(lambda: rated_by(signed_in(request)))
    return {"page": page, "can": can, "rateable": rated, "layout": Layout(page, view, can)}
