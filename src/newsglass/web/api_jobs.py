"""The REST API's jobs and metrics."""

from typing import Literal

from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema
from prometheus_client import CONTENT_TYPE_LATEST

from newsglass.jobs.logs import Line
from newsglass.jobs.queue import JobReport
from newsglass.store.accounts.roles import Permission
from newsglass.store.records.aside import SetAside
from newsglass.web.access import guard_job
from newsglass.web.api import Token, opened
from newsglass.web.monitoring import exposition

router = Router(auth=Token(Permission.RUN_JOBS))

_PLAIN_TEXT = {"responses": {200: {"content": {"text/plain": {"schema": {"type": "string"}}}}}}


class JobListing(Schema):
    corpus: str | None = None
    state: Literal["queued", "running", "done", "failed", "cancelled"] | None = None
    before: int | None = Field(None, ge=1, le=10**18, description="The id of the last job of the page before.")
    limit: int = Field(50, ge=0, le=1000)


@router.get("/metrics", openapi_extra=_PLAIN_TEXT)
def metrics(request: HttpRequest) -> HttpResponse:
    """For Prometheus."""
    return HttpResponse(exposition(), content_type=CONTENT_TYPE_LATEST)


@router.get("/jobs", response=list[JobReport])
def jobs(request: HttpRequest, asked: Query[JobListing]) -> list[JobReport]:
    """Newest first."""
    return opened(request, asked.corpus).jobs.recent(asked.limit, asked.state, asked.before)


@router.get("/jobs/aside", response=list[SetAside])
def set_aside(request: HttpRequest, corpus: str | None = None) -> list[SetAside]:
    """The documents that broke a step."""
    return opened(request, corpus).jobs.set_aside()


@router.post("/jobs/aside/retry", response=JobReport)
def release(request: HttpRequest, corpus: str | None = None) -> JobReport:
    """Queue an analysis that tries them all again."""
    of_corpus = opened(request, corpus).jobs
    of_corpus.release()
    return of_corpus.get(of_corpus.submit_analysis())


@router.get("/jobs/{int:job_id}", response=JobReport)
def job(request: HttpRequest, job_id: int, corpus: str | None = None) -> JobReport:
    return opened(request, corpus).jobs.get(job_id)


@router.get("/jobs/{int:job_id}/log", response=list[Line])
def log(request: HttpRequest, job_id: int, corpus: str | None = None) -> list[Line]:
    return opened(request, corpus).jobs.log(job_id)


@router.post("/jobs/{int:job_id}/cancel", response=JobReport)
def cancel(request: HttpRequest, job_id: int, corpus: str | None = None) -> JobReport:
    of_corpus = opened(request, corpus).jobs
    guard_job(request, of_corpus.get(job_id).kind)
    of_corpus.cancel(job_id)
    return of_corpus.get(job_id)


@router.post("/jobs/{int:job_id}/retry", response=JobReport)
def retry(request: HttpRequest, job_id: int, corpus: str | None = None) -> JobReport:
    """The answer is the new job."""
    of_corpus = opened(request, corpus).jobs
    guard_job(request, of_corpus.get(job_id).kind)
    return of_corpus.get(of_corpus.retry(job_id))
