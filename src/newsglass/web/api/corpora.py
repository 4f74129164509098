"""The corpora, and how much each holds."""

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
from newsglass.web.page import corpus_names

router = Router(auth=READ)


class CorpusStatus(Reply):
    documents: int
    pending: int = Field(description="Documents that searches and reports do not include yet.")
    sources: int
    topics: int


@router.get("/corpora", response=Page[str])
def list_corpora(request: HttpRequest) -> Row:
    """The names that the parameter `corpus` takes."""
    return whole(corpus_names())


@router.get("/status", response=CorpusStatus)
def corpus_status(request: HttpRequest) -> Row:
    found = opened(request).status()
    return {name: getattr(found, name) for name in CorpusStatus.model_fields}
