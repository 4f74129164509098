"""Watching, starting and cancelling long work."""

from django.http import HttpRequest
from ninja import Field, Query, Router, Status

from newsglass.errors import NotFoundError
from newsglass.jobs.queue import JobReport
from newsglass.store.accounts.roles import Permission
from newsglass.web.api.paging import Page, Paging, paged
from newsglass.web.api.shapes import Body, Id, Queued, Row
from newsglass.web.api.tokens import Token, opened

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
    for job in opened(request).jobs.recent(10_000):
        if job.id == job_id:
            return job
    raise NotFoundError(f"There is no job {job_id} in this corpus.")


@router.post("/jobs/{int:job_id}/cancel", response={204: None})
def cancel_job(request: HttpRequest, job_id: Id) -> None:
    """What it has stored so far stays."""
    opened(request).jobs.cancel(job_id)
