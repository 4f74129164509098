"""The list of entities, the page of one, and corrections."""

import polars as pl
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.store.accounts.roles import Permission
from newsglass.store.records.topics import MAX_NAME
from newsglass.web import rankings
from newsglass.web.access import needs
from newsglass.web.formatting import ENTITY_TYPES
from newsglass.web.page import open_page, whole_number
from newsglass.web.responses import charted, empty_corpus, results
from newsglass.web.scores import summary_chart
from newsglass.web.timelines import Timelines
from newsglass.web.tone import tone_section

_HITS = 10
_LISTED = 100
_SUGGESTED = 8


@needs(Permission.ENTITIES)
def all_entities(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    kind, kinds = page.choose("type", {"": "All", **ENTITY_TYPES})
    hidden, name = bool(page.value("hidden")), page.value("name")
    number = max(1, whole_number(page.value("page") or "1", "A page"))
    table = page.selection.entities(kind or None, name=name, hidden=hidden, limit=number * _LISTED + 1)
    first = (number - 1) * _LISTED
    context = {
        "count": page.selection.count(),
        "kinds": kinds,
        "name": name,
        "hidden": hidden,
        "kept": [(key, value) for key in (*page.filters, "type", "hidden") for value in page.values(key)],
        "rows": table.slice(first, _LISTED).to_dicts(),
        "previous": page.here(page=number - 1) if number > 1 else "",
        "next": page.here(page=number + 1) if table.height > number * _LISTED else "",
    }
    return render(request, "entities.html", context)


@needs(Permission.ENTITIES)
def one_entity(request: HttpRequest, entity_id: int) -> HttpResponseBase:
    page = open_page(request)
    entity = page.workspace.entities.get(entity_id)
    within = page.narrowed("entity", entity.id)
    found = results(page, within, {"newest": "Newest", "oldest": "Oldest"}, _HITS, "documents")
    context = {
        "entity": entity,
        "share": found.total / (page.selection.count() or 1),
        "search": within.link("search"),
        "context": within.link("concordance"),
        "results": found,
        "volume": Timelines(within).volume(),
        "scores": summary_chart(within),
        "sources": rankings.sources_chart(within),
        "topics": rankings.top_topics_chart(within, within.selection.topics(), "Topics"),
        **{kind.lower(): rankings.companions_chart(within, entity.id, kind) for kind in ENTITY_TYPES},
        **tone_section(within, entity.id),
    }
    return charted(request, "entity.html", context)


@needs(Permission.ENTITIES)
def alike(request: HttpRequest, entity_id: int) -> HttpResponse:
    """What the menu for merging offers, once it is opened."""
    page = open_page(request)
    entity = page.workspace.entities.get(entity_id)
    last_word = entity.name.split()[-1] if entity.type == "PER" else entity.name
    found = page.everything.entities(name=last_word[:MAX_NAME], limit=_SUGGESTED + 1).filter(pl.col("id") != entity.id)
    return render(request, "parts/alike.html", {"alike": found.head(_SUGGESTED).to_dicts()})


@needs(Permission.ENTITIES)
@require_POST
def correct(request: HttpRequest, entity_id: int) -> HttpResponse:
    page, form = open_page(request), request.POST
    entities = page.workspace.entities
    if "merge" in form:
        entities.merge(entity_id, *filter(str.strip, form.getlist("other")))
    elif "split" in form:
        entities.split(entity_id, *form.getlist("alias"))
    elif "add" in form:
        entities.add_alias(entity_id, form.get("name", ""))
    elif "hide" in form or "show" in form:
        entities.hide(entity_id, "hide" in form)
    elif "rename" in form or "restore" in form:
        entities.rename(entity_id, "" if "restore" in form else form.get("name", ""))
    return redirect(page.link("entity", entity_id))
