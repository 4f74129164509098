"""Watching, starting and cancelling long work."""

from typing import Literal

from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Router, Status
from prometheus_client import CONTENT_TYPE_LATEST

from newsglass.jobs.logs import Line
from newsglass.jobs.queue import JobReport
from newsglass.store.accounts.roles import Permission
from newsglass.store.records.aside import SetAside
from newsglass.web.access import guard_job
from newsglass.web.api.paging import Page, Paging, paged, whole
from newsglass.web.api.shapes import Body, Id, Row
from newsglass.web.api.tokens import Token, opened
from newsglass.web.monitoring import exposition

router = Router(auth=Token(Permission.RUN_JOBS))

_PLAIN_TEXT = {"responses": {200: {"content": {"text/plain": {"schema": {"type": "string"}}}}}}


class Analysis(Body):
    topics: Id | None = Field(None, description="By default, as many as last time.")
    seed: Id | None = None
    retrain: bool = False


@router.get("/jobs", response=Page[JobReport])
def list_jobs(
    request: HttpRequest,
    paging: Query[Paging],
    state: Literal["queued", "running", "done", "failed", "cancelled"] | None = None,
) -> Row:
    """Newest first."""
    jobs = opened(request).jobs
    return paged(request, paging, lambda limit, offset: jobs.recent(offset + limit, state)[offset:])


@router.post("/jobs/analyze", response={202: JobReport})
def analyze(request: HttpRequest, asked: Analysis) -> Status[JobReport]:
    jobs = opened(request).jobs
    return Status(202, jobs.get(jobs.submit_analysis(**asked.model_dump())))


@router.get("/jobs/aside", response=Page[SetAside])
def set_aside(request: HttpRequest) -> Row:
    """The documents that broke a step."""
    return whole(opened(request).jobs.set_aside())


@router.post("/jobs/aside/retry", response={202: JobReport})
def retry_set_aside(request: HttpRequest) -> Status[JobReport]:
    """Queue an analysis that tries them all again."""
    jobs = opened(request).jobs
    jobs.release()
    return Status(202, jobs.get(jobs.submit_analysis()))


@router.get("/jobs/{int:job_id}", response=JobReport)
def get_job(request: HttpRequest, job_id: Id) -> JobReport:
    return opened(request).jobs.get(job_id)


@router.get("/jobs/{int:job_id}/log", response=Page[Line])
def job_log(request: HttpRequest, job_id: Id) -> Row:
    return whole(opened(request).jobs.log(job_id))


@router.post("/jobs/{int:job_id}/cancel", response=JobReport)
def cancel_job(request: HttpRequest, job_id: Id) -> JobReport:
    """What it has stored so far stays."""
    jobs = opened(request).jobs
    guard_job(request, jobs.get(job_id).kind)
    jobs.cancel(job_id)
    return jobs.get(job_id)


@router.post("/jobs/{int:job_id}/retry", response={202: JobReport})
def retry_job(request: HttpRequest, job_id: Id) -> Status[JobReport]:
    """The answer is the new job."""
    jobs = opened(request).jobs
    guard_job(request, jobs.get(job_id).kind)
    return Status(202, jobs.get(jobs.retry(job_id)))


# A scrape must not be lost because the same user's other programs are busy.
@router.get("/metrics", auth=Token(Permission.RUN_JOBS, counted=False), openapi_extra=_PLAIN_TEXT)
def metrics(request: HttpRequest) -> HttpResponse:
    """For Prometheus."""
    return HttpResponse(exposition(), content_type=CONTENT_TYPE_LATEST)
