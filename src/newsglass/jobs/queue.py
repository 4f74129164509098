"""Asks for background work in a corpus, and says how its jobs went."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from newsglass.errors import InputError, NotFoundError
from newsglass.jobs.airflow.client import link
from newsglass.jobs.logs import Line
from newsglass.jobs.throughput import Day, by_day
from newsglass.jobs.tracking import finish, run_here, settle_abandoned
from newsglass.pipeline.progress import Progress
from newsglass.pipeline.request import Request
from newsglass.settings import Settings
from newsglass.store.corpus import Corpus
from newsglass.store.records.aside import SetAside, read_aside, release
from newsglass.store.records.models import Job, JobLine
from newsglass.store.uploads import Uploads

# Only an administrator deletes, and each time after seeing how much would go. So nobody can retry these.
DELETION, RETENTION = "deletion", "retention"
STATES = tuple(Job.State.values)
_UNDONE = Job.State.FAILED, Job.State.CANCELLED


@dataclass(frozen=True)
class JobReport:
    id: int
    kind: str
    # queued, running, done, failed or cancelled
    state: str
    stage: str
    progress: float
    summary: str
    error: str
    created: datetime
    started: datetime | None
    finished: datetime | None
    # The rows that an import read, or the new documents of an analysis.
    documents: int | None
    can_retry: bool
    # The page of its run in Airflow.
    link: str | None = None

    @property
    def rate(self) -> float | None:
        """Documents a second."""
        seconds = (self.finished - self.started).total_seconds() if self.started and self.finished else 0
        return self.documents / seconds if self.documents and seconds > 0 else None

    @property
    def outcome(self) -> str:
        """In one line."""
        told = (
            f"{self.stage} {self.progress:.0%}" if self.state == "running" else self.error or self.summary or self.stage
        )
        return next(iter(told.splitlines()), "")


def _report(job: Job, settings: Settings) -> JobReport:
    stored = {field.name: getattr(job, field.name) for field in fields(JobReport)[:-2]}
    can_retry = job.state in _UNDONE and _request(job) is not None
    return JobReport(**stored, can_retry=can_retry, link=link(settings, job.kind, job.run))


def _request(job: Job) -> Any:
    if job.kind in (DELETION, RETENTION):
        return None
    return job.again if job.request is None else job.request


@dataclass(frozen=True)
class Jobs:
    corpus: Corpus

    def submit_import(self, upload: str, **options: Any) -> int:
        """Import an upload with the options of `import_files`. An analysis follows."""
        Uploads(self.corpus.home).path(upload)
        return self.submit("import", {"upload": upload, "options": options})

    def submit_places(self, upload: str) -> int:
        """Load an upload as `load_places` does."""
        Uploads(self.corpus.home).path(upload)
        return self.submit("places", {"upload": upload})

    def submit_unloading(self, name: str) -> int:
        """Do what `unload_places` does."""
        return self.submit("places", {"unload": name})

    def submit_analysis(self, topics: int | None = None, seed: int | None = None, retrain: bool = False) -> int:
        return self.submit("analyze", Request(topics, seed, retrain).stored())

    def recent(self, limit: int = 50, state: str | None = None, before: int | None = None) -> list[JobReport]:
        """Newest first. `before` is the id of a job."""
        if state and state not in STATES:
            raise InputError(f"A job's state is one of {', '.join(STATES)}.")
        jobs = self._all().filter(state=state) if state else self._all()
        return [
            _report(job, self.corpus.home.settings) for job in (jobs.filter(id__lt=before) if before else jobs)[:limit]
        ]

    def unfinished(self) -> list[JobReport]:
        return [_report(job, self.corpus.home.settings) for job in self._all().filter(finished=None)]

    def get(self, job: int) -> JobReport:
        return _report(self._record(job), self.corpus.home.settings)

    def log(self, job: int) -> list[Line]:
        lines = JobLine.objects.filter(job=self._record(job)).order_by("id")
        return [Line(*row) for row in lines.values_list("at", "level", "text")]

    def throughput(self, days: int = 14) -> list[Day]:
        """For each of the last days, oldest first."""
        self.corpus.home.ensure_open()
        return by_day(self.corpus, days)

    def retry(self, job: int) -> int:
        """Queue a failed or cancelled job anew, and return the new job's id."""
        return self.submit(*self._to_retry(job))

    def retry_here(self, job: int, progress: Progress | None = None) -> str:
        """Do it in this thread instead, and return its summary."""
        from newsglass.jobs.work import work_of

        kind, request = self._to_retry(job)
        return str(run_here(self.corpus, kind, work_of(self.corpus, kind, request), progress, request))

    def set_aside(self, limit: int | None = None) -> list[SetAside]:
        """The documents that broke a step, each with its error."""
        self.corpus.home.ensure_open()
        return read_aside(self.corpus.id, limit)

    def release(self, documents: Iterable[int] | None = None) -> int:
        """Have the next analysis try these of them again, or all. Returns how many."""
        self.corpus.home.ensure_open()
        return release(self.corpus.id, documents)

    def cancel(self, job: int) -> None:
        """What the job has stored so far stays."""
        self.corpus.home.ensure_open()
        found = Job.objects.filter(corpus=self.corpus.name, id=job)
        if not found.update(cancel_requested=True):
            raise NotFoundError(f"There is no job {job} in this corpus.")
        # No one process works on a job in Airflow. Its tasks see that it has ended.
        if found.filter(Q(state=Job.State.QUEUED) | ~Q(run="")).exists():
            finish(job, Job.State.CANCELLED)

    def submit(self, kind: str, request: dict[str, Any]) -> int:
        """A request that is already waiting, as after a double click, is not queued twice."""
        self.corpus.home.ensure_open()
        unfinished = Job.objects.filter(corpus=self.corpus.name, kind=kind, state=Job.State.QUEUED)
        same = next((job for job in unfinished if job.request == request), None)
        return (same or Job.objects.create(corpus=self.corpus.name, kind=kind, request=request)).id

    def _all(self) -> QuerySet[Job]:
        self.corpus.home.ensure_open()
        settle_abandoned(self.corpus.home)
        # A deletion's request may list a million documents.
        return Job.objects.filter(corpus=self.corpus.name).defer("request").order_by("-id")

    def _record(self, job: int) -> Job:
        if found := self._all().filter(id=job).first():
            return found
        raise NotFoundError(f"There is no job {job} in this corpus.")

    def _to_retry(self, job: int) -> tuple[str, dict[str, Any]]:
        record = self._record(job)
        if record.state not in _UNDONE:
            raise InputError(f"Job {job} is {record.state}. Only a failed or cancelled job can be retried.")
        if record.kind in (DELETION, RETENTION):
            raise InputError("A deletion is not retried. An administrator can ask for it again.")
        if (request := _request(record)) is None:
            raise InputError(f"Job {job} was run by a command or a program. Run that again.")
        if "upload" in request:
            Uploads(self.corpus.home).path(request["upload"])
        Job.objects.filter(id=job).update(unseen=False)
        return record.kind, request
