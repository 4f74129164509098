"""Finding documents."""

from django.http import HttpRequest
from ninja import Field, Query, Router

from newsglass.reports.hits import Hit
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, Paging, paged, whole
from newsglass.web.api.shapes import Id, Reply, Row
from newsglass.web.api.tokens import READ, opened

router = Router(auth=READ)
# Ids alone are cheap, so a hit is looked for this far below where it was.
_DRIFT = 50_000


class Search(Filters):
    sort: str = Field(
        "relevance", description="relevance, cosine, topic, newest, oldest, highest:CRITERION or lowest:CRITERION."
    )


class Found(Reply):
    id: int
    external_id: str | None
    title: str
    url: str | None
    source: str | None
    published: str | None
    language: str | None
    story: int | None
    reprint_of: int | None
    score: float | None
    snippet: str
    concepts: list[str]


@router.get("/search", response=Page[Found])
def search(request: HttpRequest, asked: Query[Search], paging: Query[Paging]) -> Row:
    selection = asked.select(request)
    return paged(
        request,
        paging,
        lambda limit, offset: list(map(_described, selection.hits(limit, offset, asked.sort))),
        selection.count(),
        keys=lambda position: selection.ranked(position + _DRIFT, asked.sort),
    )


@router.get("/documents/{int:document_id}/similar", response=Page[Found])
def similar_documents(request: HttpRequest, document_id: Id) -> Row:
    return whole(list(map(_described, opened(request).similar(document_id))))


def _described(hit: Hit) -> Row:
    snippet = "".join(fragment.text for fragment in hit.snippet)
    return {name: getattr(hit, name) for name in Found.model_fields} | {"snippet": snippet}
