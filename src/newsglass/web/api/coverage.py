"""How much was published, when and by whom."""

from datetime import date

from django.http import HttpRequest
from ninja import Field, Query, Router

from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, Paging, listed, whole
from newsglass.web.api.shapes import Period, PeriodShare, Reply, Row, Share
from newsglass.web.api.tokens import READ

router = Router(auth=READ)


class FacetShare(Share):
    value: str


class FieldPeriod(Reply):
    period: date
    until: date
    documents: int
    sum: float | None
    mean: float | None
    median: float | None


class Voice(Share):
    id: int
    name: str
    total: int


class Comparison(Filters):
    compare: list[str] = Field(min_length=2, max_length=5, description="Names or ids of saved selections.")
    by: Period | None = None


@router.get("/timeline", response=Page[PeriodShare])
def timeline(request: HttpRequest, filters: Query[Filters], by: Period | None = None) -> Row:
    """The documents of each period, and their `share` of the `total` that the same outlets published."""
    return whole(filters.select(request).timeline(by))


@router.get("/facets/{facet}", response=Page[FacetShare])
def facet(
    request: HttpRequest,
    facet: str,
    filters: Query[Filters],
    paging: Query[Paging],
) -> Row:
    """Each source, author, tag, language, group, category or value of a plug-in's field, most documents first."""
    return listed(request, paging, filters.select(request).facet(facet), "value")


@router.get("/fields", response=Page[str])
def numeric_fields(request: HttpRequest, filters: Query[Filters]) -> Row:
    """The names of the documents' numeric fields, such as views."""
    return whole(filters.select(request).numeric_fields())


@router.get("/fields/timeline", response=Page[FieldPeriod])
def field_timeline(request: HttpRequest, field: str, filters: Query[Filters], by: Period | None = None) -> Row:
    return whole(filters.select(request).field_timeline(field, by))


@router.get("/compare", response=Page[Voice])
def share_of_voice(request: HttpRequest, asked: Query[Comparison]) -> Row:
    """Among two to five saved selections, in all or for each `period`."""
    within = asked.select(request)
    return whole(within.compare_timeline(*asked.compare, by=asked.by) if asked.by else within.compare(*asked.compare))
