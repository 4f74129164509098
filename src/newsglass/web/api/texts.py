"""Extracting and annotating what belongs to no corpus. Nothing is stored."""

from typing import Literal

from django.http import HttpRequest
from ninja import Field, Router

from newsglass.store.accounts.roles import Permission
from newsglass.web.api.paging import Page, whole
from newsglass.web.api.shapes import Body, Reply, Row
from newsglass.web.api.tokens import Token, opened

router = Router()


class WebPage(Body):
    url: str | None = None
    html: str | None = None
    blocks: bool = Field(False, description="Also give the verdict on each block.")
    render: bool = False


class Extracted(Reply):
    kind: Literal["article", "listing", "other"]
    title: str
    text: str
    published: str | None
    authors: list[str]
    tags: list[str]
    url: str | None
    language: str | None


class Texts(Body):
    texts: list[str] = Field(max_length=1000)
    language: str | None = Field(None, description="By default it is detected for each text.")
    only: Literal["sentences", "lemmas", "entities", "places"] | None = None


class Span(Reply):
    """Offsets are code points, and the end is excluded."""

    start: int
    end: int


class Annotation(Reply):
    language: str | None
    sentences: list[Span] = []
    lemmas: list[Span] = []
    entities: list[Span] = []
    places: list[Span] = []


@router.post("/extract", auth=Token(Permission.MANAGE_SOURCES, large=True), response=Extracted)
def extract(request: HttpRequest, page: WebPage) -> Row:
    """The article in `html`, or else in the page at `url`."""
    from newsglass.collect.extracting import row_of

    return row_of(opened(request).parse_page(page.url, page.html, page.render), page.blocks)


@router.post("/annotate", auth=Token(Permission.ENTITIES, large=True), response=Page[Annotation], exclude_unset=True)
def annotate(request: HttpRequest, asked: Texts) -> Row:
    """The sentences, lemmas, entities and places of each text, in the order given."""
    return whole(opened(request).annotate(asked.texts, asked.language, asked.only))
