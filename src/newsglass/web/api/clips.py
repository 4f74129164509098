"""Stars, notes and picks for the digest."""

from dataclasses import asdict
from datetime import date, datetime
from typing import Any, Literal

import polars as pl
from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Query, Router, Schema, Status

from newsglass.errors import InputError, NotFoundError
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import demand, signed_in
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Cursors, Page, Paging, listed, paged, whole
from newsglass.web.api.shapes import Body, Id, Period, PeriodShare, Queued, Reply, Row, Score, Share
from newsglass.web.api.tokens import READ, Token, opened
from newsglass.web.responses import attachment
from newsglass.reports.clips import Clip

router = Router(auth=Token(Permission.CLIP))


class Clipping(Body):
    starred: bool | None = None
    note: str | None = None
    picked: bool | None = None


@router.get("/clips", response=Page[Clip])
def list_clips(request: HttpRequest, kind: str = "all") -> Row:
    return whole(opened(request).clips.all(kind))


@router.put("/clips/{int:document_id}", response=Clip)
def set_clip(request: HttpRequest, document_id: Id, asked: Clipping) -> Clip:
    """What is not given stays as it is."""
    return opened(request).clips.set(document_id, **asked.model_dump())
