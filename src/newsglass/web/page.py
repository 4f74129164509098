"""A request read as a corpus and filters, and the links that keep both."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import quote_plus, urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from newsglass.errors import InputError, NotFoundError
from newsglass.ontologies import StoredOntology
from newsglass.reports.selection import Selection
from newsglass.reports.translating import translated
from newsglass.store.once import once
from newsglass.store.records.criteria import Criterion
from newsglass.workspace import Workspace

# A document has one source and one language, so several of them are alternatives.
ALTERNATIVES = ("source", "group", "language")
# It has many of these, so each one narrows the selection and a facet's count is what a click on it gives.
REQUIREMENTS = ("author", "tag", "topic", "story", "category", "entity", "place", "about", "score")
FILTERS = ("q", "saved", "since", "until", "originals", "ontology", "concept", *ALTERNATIVES, *REQUIREMENTS)
_IDS = {"topic": "A topic", "story": "A story"}
ONTOLOGY_SORTS = {"relevance": "Best match", "cosine": "TF-IDF cosine", "newest": "Newest"}
# A page has hundreds of links with the same filters.
_quoted = lru_cache(4096)(quote_plus)

Choice = TypeVar("Choice", bound=str | None)


@dataclass(frozen=True)
class Option:
    """One link of a menu or a switch."""

    label: str
    link: str
    chosen: bool = False
    note: str = ""


@dataclass(frozen=True)
class Page:
    workspace: Workspace
    path: str
    parameters: Mapping[str, list[str]]

    def values(self, name: str) -> list[str]:
        return self.parameters.get(name, [])

    def value(self, name: str) -> str:
        return next(reversed(self.values(name)), "")

    @property
    def query(self) -> str:
        return self.value("q")

    @property
    def originals(self) -> bool:
        return self.value("originals").lower() not in ("", "0", "false")

    @once
    def filters(self) -> dict[str, list[str]]:
        return {name: self.values(name) for name in FILTERS if self.values(name)}

    @once
    def everything(self) -> Selection:
        return self.workspace.select()

    @once
    def selection(self) -> Selection:
        selection = self.workspace.select(
            self.query,
            since=self.value("since"),
            until=self.value("until"),
            source=self.values("source"),
            group=self.values("group"),
            language=self.values("language"),
            score=self.values("score"),
            originals=self.originals,
            ontology=self.value("ontology"),
            concept=self.values("concept"),
            saved=self.value("saved"),
        )
        for name in REQUIREMENTS:
            for value in self.values(name) if name != "score" else ():
                required: Any = whole_number(value, _IDS[name]) if name in _IDS else value
                selection = selection.narrow(**{name: required})
        return selection

    @once
    def criteria(self) -> list[Criterion]:
        return self.workspace.criteria.all()

    @once
    def ontologies(self) -> list[StoredOntology]:
        return self.workspace.ontologies.all()

    def link(self, view: str, *arguments: object, **changes: object) -> str:
        """Another page under the same filters. A change to None removes a parameter."""
        return self._address(_path(view, arguments), {**self.filters, **changes})

    def unfiltered(self, view: str, *arguments: object, **parameters: object) -> str:
        """Another page of the same corpus, with no filters but those given."""
        return self._address(_path(view, arguments), parameters)

    def here(self, **changes: object) -> str:
        """This page with some parameters changed, back at the top of its list."""
        return self._address(self.path, {**self.parameters, "page": None, **changes})

    def narrowed(self, name: str, value: object) -> "Page":
        values = [*(self.values(name) if name in REQUIREMENTS else []), str(value)]
        return Page(self.workspace, self.path, {**self.parameters, name: list(dict.fromkeys(values))})

    def without(self, name: str) -> "Page":
        return Page(self.workspace, self.path, {**self.parameters, name: []})

    def period(self, first: date, last: date) -> dict[str, str]:
        """The filters for those of these days that the page's own dates leave in."""
        since, until = self._dates
        return {
            "since": self.value("since") if since and since >= first else first.isoformat(),
            "until": self.value("until") if until and until <= last else last.isoformat(),
        }

    def choose(self, name: str, labels: Mapping[Choice, str], anchor: str = "") -> tuple[Choice, list[Option]]:
        """The value of a parameter, by default the first of `labels`, and the switch that changes it."""
        chosen = next((value for value in labels if value == self.value(name)), next(iter(labels)))
        fragment = f"#{anchor}" if anchor else ""
        links = {value: self.here(**{name: value}) + fragment for value in labels}
        # A label that is its own value is a name that a user gave.
        shown = {value: label if label == value else translated(label) for value, label in labels.items()}
        return chosen, [Option(label, links[value], value == chosen) for value, label in shown.items()]

    def measure(self, anchor: str = "") -> tuple[str, list[Option]]:
        return self.choose("measure", {"share": "Share", "count": "Count"}, anchor)

    @once
    def _dates(self) -> list[date | None]:
        filters = self.selection.filters
        return [end.date() if isinstance(end, datetime) else end for end in (filters.since, filters.until)]

    def _address(self, path: str, parameters: Mapping[str, object]) -> str:
        given = {"corpus": self.workspace.corpus, **parameters}
        kept = {name: value for name, value in given.items() if value is not None}
        return f"{path}?{urlencode(kept, doseq=True, quote_via=_quoted)}"


@lru_cache(4096)
def _path(view: str, arguments: tuple[object, ...]) -> str:
    return reverse(view, args=arguments)


def open_page(request: HttpRequest) -> Page:
    """Where nothing is changed, the view and the layout around it share what they have read."""
    if request.method != "GET" or "page" not in vars(request):
        vars(request)["page"] = _read_page(request)
    page: Page = vars(request)["page"]
    return page


def _read_page(request: HttpRequest) -> Page:
    given = {name: list(dict.fromkeys(filter(None, values))) for name, values in request.GET.lists()}
    return Page(open_corpus(request.GET.get("corpus")).as_expert(request.user.get_username()), request.path, given)


def served() -> Workspace:
    workspace: Workspace = settings.WORKSPACE
    return workspace


def corpus_names() -> list[str]:
    """The corpora of the home, and the one being served even while it is empty."""
    return list(dict.fromkeys([*served().corpora(), served().corpus]))


def open_corpus(name: str | None) -> Workspace:
    if not name or name == served().corpus:
        return served()
    workspace = served().switch(name)
    # A new corpus has a job before it has documents.
    if name not in corpus_names() and not workspace.jobs.recent(1):
        raise NotFoundError(f"There is no corpus named “{name}”.")
    return workspace


def score_sorts(criteria: Iterable[Criterion]) -> dict[str, str]:
    return {f"{end}:{c.name}": f"{end.capitalize()} {c.name}" for c in criteria for end in ("highest", "lowest")}


def decimal(text: str, what: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{what} is given as a number, which “{text}” is not.") from None


def whole_number(text: str, what: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise InputError(f"{what} is given as a whole number, which “{text}” is not.")
    return int(text)
