"""Where the documents are about."""

from datetime import date
from typing import Literal

import polars as pl
from django.http import HttpRequest
from ninja import Field, Query, Router

from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, Paging, listed
from newsglass.web.api.shapes import Period, Row, Share
from newsglass.web.api.tokens import READ

router = Router(auth=READ)


class PlaceSearch(Filters):
    kind: Literal["town", "district", "region", "country", "continent", "feature"] | None = None
    mentioned: bool = Field(False, description="Count every place that a document names, not only its main one.")


class PlaceShare(Share):
    id: int
    name: str
    kind: str
    lat: float
    lon: float
    geonames_id: int | None
    country: str | None
    region: str | None
    total: int


class PlacePeriod(PlaceShare):
    period: date


@router.get("/places", response=Page[PlaceShare])
def list_places(request: HttpRequest, asked: Query[PlaceSearch], paging: Query[Paging]) -> Row:
    """The places that the matching documents are about, each with all that lies inside it, most documents first."""
    return listed(request, paging, asked.select(request).places(asked.kind, mentioned=asked.mentioned))


@router.get("/places/timeline", response=Page[PlacePeriod])
def place_timeline(
    request: HttpRequest, asked: Query[PlaceSearch], paging: Query[Paging], by: Period | None = None
) -> Row:
    """The same for each period, with the documents of the `previous` one and the `growth` since."""
    table = asked.select(request).place_timeline(asked.kind, by, mentioned=asked.mentioned)
    page = listed(request, paging, table.with_columns(key=pl.format("{} {}", "id", "period")), "key")
    for row in page["items"]:
        del row["key"]
    return page
