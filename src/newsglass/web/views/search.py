"""Finding documents, reading one and exporting them."""

from functools import partial

import polars as pl
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from newsglass.errors import UnavailableError
from newsglass.reports.marking import named_paragraphs
from newsglass.reports.wording import field_title
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs, signed_in
from newsglass.web.formatting import ENTITY_TYPES, language_name, number
from newsglass.web.page import ONTOLOGY_SORTS, Option, Page, open_page, score_sorts
from newsglass.web.responses import charted, empty_corpus, paged, results, streamed
from newsglass.web.timelines import Timelines

_HITS = 20
_CONCORDANCE_DOCUMENTS = 40
_MOST_LINES = 500
_TOPICS = 8
_FACET_VALUES = 30
_FACETS = {
    "topic": "Topics",
    **ENTITY_TYPES,
    "category": "Categories",
    "source": "Sources",
    "author": "Authors",
    "tag": "Tags",
    "language": "Languages",
}


@needs(Permission.READ)
def search(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    sorts = {"relevance": "Best match", "newest": "Newest"} if page.query else {"newest": "Newest"}
    sorts = ONTOLOGY_SORTS if page.selection.filters.ontology else sorts
    sees_entities = signed_in(request).can(Permission.ENTITIES)
    facets = {name: title for name, title in _FACETS.items() if sees_entities or name not in ENTITY_TYPES}
    facets = {name: field_title(name) for name in page.selection.plugin_facets()} | facets
    context = {
        "results": results(page, page, sorts | score_sorts(page.criteria), _HITS),
        "volume": Timelines(page).volume(),
        "facets": {title: options for name, title in facets.items() if (options := _facet(page, name))},
    }
    return charted(request, "search.html", context)


@needs(Permission.READ)
def concordance(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    selection = page.selection
    if not selection.has_keyword():
        return render(request, "concordance.html")
    sorts = {"newest": "Newest", "oldest": "Oldest"}
    found = paged(page, selection.count(), partial(selection.concordance, width=90), sorts, _CONCORDANCE_DOCUMENTS)
    order, orders = page.choose("order", {None: "As written", "left": "By word before", "right": "By word after"})
    lines = found.hits.head(_MOST_LINES)
    if order:
        words = pl.col(order).str.to_lowercase().str.extract_all(r"\w+")
        lines = lines.sort((words.list.reverse() if order == "left" else words).list.join(" "), maintain_order=True)
    context = {"results": found, "lines": lines.to_dicts(), "more": found.hits.height - lines.height, "orders": orders}
    return render(request, "concordance.html", context)


@needs(Permission.READ)
def document(request: HttpRequest, document_id: int) -> HttpResponse:
    page = open_page(request)
    workspace = page.workspace
    found = workspace.document(document_id)
    sought = workspace.select(page.query, ontology=page.value("ontology"), concept=page.values("concept"))
    sees_entities = signed_in(request).can(Permission.ENTITIES)
    mentions = workspace.mentions(document_id) if sees_entities else []
    title, text = (
        named_paragraphs(
            sought.mark(found[part], found["language"], is_title=part == "title"),
            [mention for mention in mentions if mention.part == part],
        )
        for part in ("title", "text")
    )
    entities = sorted(found["entities"] if sees_entities else [], key=lambda entity: -entity["mentions"])
    context = {
        "document": found,
        "title": title,
        "paragraphs": text,
        "entities": {kind: own for kind in ENTITY_TYPES if (own := [e for e in entities if e["type"] == kind])},
        "fields": [(name, _in_words(value)) for name, value in found["fields"].items()],
        "topics": [(workspace.topic(entry["id"]), entry["weight"]) for entry in found["topics"][:_TOPICS]],
        "explanations": [why for c in page.criteria if (why := workspace.criteria.explain(c.id, document_id))],
        "story": found["story"] and workspace.story(found["story"]),
        "copies": workspace.copies(document_id),
    }
    try:
        return render(request, "document.html", context | {"similar": workspace.similar(document_id)})
    except UnavailableError as error:
        response = render(request, "document.html", context | {"no_search": str(error)})
        response["Cache-Control"] = "no-store"
        return response


@needs(Permission.EXPORT)
def export(request: HttpRequest, what: str, file_format: str) -> HttpResponseBase:
    selection = open_page(request).selection
    return streamed(request, f"{what}.{file_format}", selection.stream(what, file_format))


def _facet(page: Page, name: str) -> list[Option]:
    selection, prefix = page.selection, "" if name in _FACETS else f"{name}:"
    if name == "topic" or name in ENTITY_TYPES:
        table = selection.topics() if name == "topic" else selection.entities(name, limit=_FACET_VALUES)
        columns, name = ("id", "name", "documents"), "topic" if name == "topic" else "entity"
    else:
        table, columns, name = selection.facet(name), ("value", "value", "documents"), "category" if prefix else name
    return [
        Option(
            language_name(label) if name == "language" else label,
            page.narrowed(name, f"{prefix}{value}").here(),
            f"{prefix}{value}" in page.values(name),
            number(documents),
        )
        for value, label, documents in zip(*(table[column][:_FACET_VALUES] for column in columns), strict=True)
        if documents
    ]


def _in_words(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list) else value
