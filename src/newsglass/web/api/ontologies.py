"""Ontologies and focused crawls."""

from dataclasses import asdict

from django.http import HttpRequest
from ninja import Field, Query, Router

from newsglass.store.accounts.roles import Permission
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, Paging, paged, whole
from newsglass.web.api.shapes import Id, Row
from newsglass.web.api.tokens import Token, opened

router = Router(auth=Token(Permission.ONTOLOGIES))


class TermSearch(Filters):
    limit: int = Field(20, ge=0, le=1000)


@router.get("/ontologies", response=Page[Row])
def list_ontologies(request: HttpRequest) -> Row:
    """The stored ontologies, whose names the filter `ontology` takes."""
    return whole([asdict(ontology) for ontology in opened(request).ontologies.all()])


@router.get("/ontologies/concepts", response=Page[Row])
def concepts(request: HttpRequest, filters: Query[Filters]) -> Row:
    """The tree of the filter `ontology`, with weights and numbers of documents."""
    return whole(filters.select(request).concepts())


@router.get("/ontologies/suggestions", response=Page[Row])
def suggestions(request: HttpRequest, asked: Query[TermSearch]) -> Row:
    """Further terms for the filters `ontology` and `concept`."""
    return whole(asked.select(request).suggestions(asked.limit))


@router.get("/ontologies/crawls", response=Page[Row])
def list_focused_crawls(request: HttpRequest) -> Row:
    """The newest first."""
    return whole([asdict(crawl) for crawl in opened(request).focus.all()])


@router.get("/ontologies/crawls/{int:crawl_id}", response=Row)
def get_focused_crawl(request: HttpRequest, crawl_id: Id) -> Row:
    return asdict(opened(request).focus.get(crawl_id))


@router.get("/ontologies/crawls/{int:crawl_id}/results", response=Page[Row])
def focused_crawl_results(request: HttpRequest, crawl_id: Id, paging: Query[Paging]) -> Row:
    focus = opened(request).focus
    return paged(request, paging, lambda limit, offset: list(map(asdict, focus.results(crawl_id, limit, offset))))
