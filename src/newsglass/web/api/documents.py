"""Adding documents, and reading them whole."""

from bisect import bisect_right
from functools import partial
from typing import Literal

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Query, Router, Schema, Status

from newsglass.collect.files.results import Rejection
from newsglass.reports.formats import Format
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import signed_in
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Cursors, Page, Paging
from newsglass.web.api.reference import FILE
from newsglass.web.api.shapes import Id, Queued, Reply, Row
from newsglass.web.api.tokens import READ, Token, opened
from newsglass.web.page import served
from newsglass.web.responses import streamed

router = Router(auth=Token(Permission.EXPORT))

_NAMES = {"application/x-ndjson": "body.jsonl", "application/jsonl": "body.jsonl", "text/csv": "body.csv"}
_TEXT, _TEXTS = {"type": "string"}, {"type": "array", "items": {"type": "string"}}
_NEW_DOCUMENT = {
    "type": "object",
    "description": "It needs a title or a text. Other keys are kept as its fields.",
    "properties": dict.fromkeys(["id", "title", "text", "url", "source", "published", "language"], _TEXT)
    | {"authors": _TEXTS, "tags": _TEXTS},
    "examples": [{"title": "Flood in Orsk", "text": "The dam gave way on Friday.", "published": "2024-04-05"}],
}
# The importer reads the body itself, so that one bad document does not lose the others.
_BATCH = {
    "required": True,
    "content": {
        "application/json": {"schema": {"type": "array", "items": _NEW_DOCUMENT}},
        "application/x-ndjson": {"schema": _TEXT},
        "text/csv": {"schema": _TEXT},
    },
}


class Reading(Schema):
    source: str | None = Field(None, description="For documents that name none.")
    language: str | None = Field(None, description="For documents that name none.")
    day_first: bool | None = Field(None, description="Settles dates such as 03/04/2024.")


class Added(Queued):
    added: int
    known: int
    rejected: int
    undated: int = Field(description="Of those added.")
    rejections: list[Rejection] = Field(description="The first ten for each reason.")
    columns: dict[str, str] = Field(description="Which key was read as the title, the text and so on.")


class TopicWeight(Reply):
    id: int
    weight: float


class Document(Reply):
    id: int
    external_id: str | None
    title: str
    text: str
    url: str | None
    source: str | None
    authors: list[str]
    tags: list[str]
    published: str | None
    language: str | None
    fields: Row
    topics: list[TopicWeight]
    story: int | None
    reprint_of: int | None
    scores: dict[str, float | None]
    entities: list[Row]
    places: list[Row]
    categories: list[Row]


@router.post(
    "/documents",
    auth=Token(Permission.IMPORT, large=True),
    response={202: Added},
    openapi_extra={"requestBody": _BATCH},
)
def add_documents(request: HttpRequest, reading: Query[Reading]) -> Status[Row]:
    """Store a batch, read as `newsglass import` reads a file. It is searchable once `job` is done.

    Sending a document again adds nothing. A corpus that does not exist is created.
    """
    news = served().switch(request.GET.get("corpus") or served().corpus)
    name = _NAMES.get(request.content_type or "", "body.json")
    upload = news.uploads.add(name, iter(partial(request.read, 2**20), b""))
    try:
        summary = news.import_files(news.uploads.path(upload), **reading.model_dump())
    finally:
        news.uploads.remove(upload)
    counts = {name: getattr(summary, name) for name in ("added", "known", "rejected", "undated")}
    columns = {role: key for mapping in summary.mappings.values() for role, key in mapping.roles.items()}
    return Status(
        202, counts | {"job": news.jobs.submit_analysis(), "rejections": summary.examples, "columns": columns}
    )


@router.get("/documents", response=Page[Document])
def list_documents(request: HttpRequest, filters: Query[Filters], paging: Query[Paging], after: Id = 0) -> Row:
    """The analysed documents, by id. To get only new ones, give the last id that you have as `after`."""
    ids, cursors = filters.select(request).ids(), Cursors(request)
    start = bisect_right(ids, cursors.read(paging.cursor)[1] or after)
    shown = ids[start : start + paging.limit]
    return {
        "count": len(ids) - bisect_right(ids, after),
        "next": cursors.write(0, shown[-1]) if shown and shown[-1] != ids[-1] else None,
        "items": opened(request).documents(shown),
    }


@router.get("/documents/{int:document_id}", auth=READ, response=Document)
def get_document(request: HttpRequest, document_id: Id) -> Row:
    """`entities` is empty below the role Analyst."""
    found = opened(request).document(document_id)
    return found if signed_in(request).can(Permission.ENTITIES) else found | {"entities": []}


@router.delete("/documents/{int:document_id}", auth=Token(Permission.DELETE), response={204: None})
def delete_document(request: HttpRequest, document_id: Id) -> None:
    """Queue its removal from every store."""
    news = opened(request)
    news.delete.documents([news.document(document_id)["id"]], later=True)


@router.get("/export/{what}", openapi_extra=FILE)
def export(
    request: HttpRequest,
    what: Literal["documents", "topics", "stories", "entities", "places", "concordance"],
    filters: Query[Filters],
    format: Format = "jsonl",
) -> HttpResponseBase:
    """The file that `newsglass export` writes."""
    return streamed(request, f"{what}.{format}", filters.select(request).stream(what, format))
