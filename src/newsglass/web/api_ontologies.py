"""The REST API's ontologies."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from newsglass.store.accounts.roles import Permission
from newsglass.web.api import Filters, Token, opened

router = Router()
_USE = Token(Permission.ONTOLOGIES)


class TermSearch(Filters):
    limit: int = Field(20, ge=0, le=1000)


class ResultSearch(Schema):
    corpus: str | None = None
    limit: int = Field(20, ge=0, le=1000)
    offset: int = Field(0, ge=0, le=10**9)


@router.get("", auth=_USE, response=list[dict[str, Any]])
def ontologies(request: HttpRequest, corpus: str | None = None) -> list[dict[str, Any]]:
    """The stored ontologies, whose names the filter `ontology` takes."""
    return [asdict(ontology) for ontology in opened(request, corpus).ontologies.all()]


@router.get("/concepts", auth=_USE, response=list[dict[str, Any]])
def concepts(request: HttpRequest, asked: Query[Filters]) -> list[dict[str, Any]]:
    """The tree of the filter `ontology`, with weights and numbers of documents."""
    return asked.select(request).concepts().to_dicts()


@router.get("/suggestions", auth=_USE, response=list[dict[str, Any]])
def suggestions(request: HttpRequest, asked: Query[TermSearch]) -> list[dict[str, Any]]:
    """Further terms for the filters `ontology` and `concept`."""
    return asked.select(request).suggestions(asked.limit).to_dicts()


@router.get("/crawls", auth=_USE, response=list[dict[str, Any]])
def crawls(request: HttpRequest, corpus: str | None = None) -> list[dict[str, Any]]:
    """The focused crawls, the newest first."""
    return [asdict(crawl) for crawl in opened(request, corpus).focus.all()]


@router.get("/crawls/{int:crawl_id}", auth=_USE, response=dict[str, Any])
def crawl(request: HttpRequest, crawl_id: int, asked: Query[ResultSearch]) -> dict[str, Any]:
    """One focused crawl, with a page of its `results`."""
    focus = opened(request, asked.corpus).focus
    found = focus.results(crawl_id, asked.limit, asked.offset)
    return asdict(focus.get(crawl_id)) | {"results": [asdict(result) for result in found]}
