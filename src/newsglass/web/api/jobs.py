"""Watching, starting and cancelling long work."""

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
from newsglass.jobs.queue import JobReport

router = Router(auth=Token(Permission.RUN_JOBS))


class Analysis(Body):
    topics: int | None = Field(None, description="By default, as many as last time.")
    seed: int | None = None
    retrain: bool = False


@router.get("/jobs", response=Page[JobReport])
def list_jobs(request: HttpRequest, paging: Query[Paging]) -> Row:
    """Newest first."""
    jobs = opened(request).jobs
    return paged(request, paging, lambda limit, offset: jobs.recent(offset + limit)[offset:])


@router.post("/jobs/analyze", response={202: Queued})
def analyze(request: HttpRequest, asked: Analysis) -> Status[Row]:
    return Status(202, {"job": opened(request).jobs.submit_analysis(**asked.model_dump())})


@router.get("/jobs/{int:job_id}", response=JobReport)
def get_job(request: HttpRequest, job_id: Id) -> JobReport:
    """Its `state` is queued, running, done, failed or cancelled."""
    return opened(request).jobs.get(job_id)


@router.post("/jobs/{int:job_id}/cancel", response={204: None})
def cancel_job(request: HttpRequest, job_id: Id) -> None:
    """What it has stored so far stays."""
    opened(request).jobs.cancel(job_id)
