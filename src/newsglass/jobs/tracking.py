"""Keeps a job's record up to date while it runs, and notices a job whose process has died."""

import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

from django.db import DatabaseError, transaction
from django.utils import timezone
from filelock import Timeout

from newsglass.errors import InputError, NewsglassError, UnavailableError
from newsglass.jobs.logs import note, storable
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.store.corpus import Corpus
from newsglass.store.database.interface import DatabaseUnavailableError
from newsglass.store.home import Home
from newsglass.store.records.models import Job, JobLine

Outcome = TypeVar("Outcome")

# The result of a job that failed only for that reason.
SERVER_WAS_AWAY = "server was away"
_SECONDS_BETWEEN_UPDATES = 0.5
_MOST_STAGES_LOGGED = 200


class CancelledError(NewsglassError):
    pass


def run_here(
    corpus: Corpus,
    kind: str,
    work: Callable[[Progress], Outcome],
    progress: Progress | None,
    again: dict[str, Any] | None = None,
) -> Outcome:
    """Do the work in this thread, as a job that the web app shows and can cancel. `again` is a retry's request."""
    corpus.home.ensure_open()
    with ExitStack() as running:
        with transaction.atomic():
            job = Job.objects.create(corpus=corpus.name, kind=kind, state=Job.State.RUNNING, again=again)
            # Before anyone can see the job, which would otherwise look abandoned.
            running.enter_context(holding(corpus.home, job.id))
        return perform(corpus.home, job, work, progress or unwatched)


@contextmanager
def holding(home: Home, job: int, wait: bool = False) -> Iterator[None]:
    """The sign that a job's process is alive. Unless it is to `wait`, raises Timeout if another gives it."""
    lock = home.lock(f"job-{job}")
    lock.acquire(blocking=wait)
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def perform(home: Home, job: Job, work: Callable[[Progress], Outcome], progress: Progress) -> Outcome:
    try:
        mark_started(job)
        outcome = work(recorded(job, progress))
    except (CancelledError, KeyboardInterrupt):
        finish(job.id, Job.State.CANCELLED)
        raise
    except Exception as error:
        if isinstance(error, SystemError) and _interrupted(error):
            finish(job.id, Job.State.CANCELLED)
            raise KeyboardInterrupt from None
        # A background job is then seen abandoned, and queued again.
        if job.request is None or not isinstance(error, DatabaseUnavailableError):
            blame(home, job, error)
        raise
    complete(job.id, outcome)
    return outcome


def mark_started(job: Job) -> None:
    Job.objects.filter(id=job.id).update(started=timezone.now())
    note(job.id, "Started", corpus=job.corpus, kind=job.kind, state="running")


def complete(job: int, outcome: object, **more: object) -> None:
    finish(job, Job.State.DONE, summary=str(outcome), progress=1, documents=getattr(outcome, "handled", None), **more)


def blame(home: Home, job: Job, error: Exception) -> None:
    """Fail the job with the error that is being handled."""
    # The database itself may be what failed.
    with suppress(DatabaseError):
        if error.__cause__ or not isinstance(error, NewsglassError):
            note(job.id, traceback.format_exc().rstrip(), "error")
        # Whoever gave a command the wrong input has been told.
        is_news = job.request is not None or not isinstance(error, InputError)
        fail(home, job.id, str(error) or type(error).__name__, is_news)
        if isinstance(error, UnavailableError):
            Job.objects.filter(id=job.id).update(result=SERVER_WAS_AWAY)


def requeue(job: Job, reason: str) -> None:
    if Job.objects.filter(id=job.id, run=job.run, finished=None).update(
        state=Job.State.QUEUED, run="", stage="", progress=0
    ):
        note(job.id, reason, "warning")


def _interrupted(error: BaseException | None) -> bool:
    """Ctrl-C inside a Numba function comes out wrapped in SystemErrors."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _interrupted(error.__cause__))


@transaction.atomic
def finish(job: int, state: Job.State, **outcome: object) -> Job | None:
    """The job's record, unless it had finished before."""
    if not Job.objects.filter(id=job, finished=None).update(state=state, stage="", finished=timezone.now(), **outcome):
        return None
    row = Job.objects.get(id=job)
    seconds = (row.finished - row.started).total_seconds() if row.started and row.finished else None
    facts = {"corpus": row.corpus, "kind": row.kind, "state": row.state, "seconds": seconds, "documents": row.documents}
    text = ": ".join(filter(None, [row.state.capitalize(), row.error or row.summary]))
    note(job, text, "error" if row.error else "info", **facts)
    return row


@transaction.atomic
def fail(home: Home, job: int, error: str, is_news: bool = True) -> None:
    if (row := finish(job, Job.State.FAILED, error=storable(error))) and is_news:
        from newsglass.jobs.failures import announce

        announce(home, row)


def forget_old_jobs(home: Home) -> None:
    old = Job.objects.filter(finished__lt=timezone.now() - timedelta(days=home.settings.job_history_days))
    # Deleting nothing would still wait for the lock on writing.
    if old.exists():
        old.delete()


def settle_abandoned(home: Home) -> None:
    """A background job whose server died is queued again; any other is marked as stopped. Airflow's are left."""
    for job in Job.objects.filter(state=Job.State.RUNNING, run="").defer("request"):
        with suppress(Timeout), holding(home, job.id):
            if job.cancel_requested:
                finish(job.id, Job.State.CANCELLED)
            elif job.request is None:
                fail(home, job.id, "It was stopped before it finished. Run it again to go on.")
            else:
                requeue(job, "Queued again, because its server stopped")


def recorded(job: Job, progress: Progress) -> Progress:
    """Also stores the progress in the job's record, and raises once the job is cancelled."""
    due = 0.0
    # Each of a run's tasks would log the same stages.
    logged = set(JobLine.objects.filter(job=job).values_list("text", flat=True)) if job.run else set()
    going = Job.objects.filter(id=job.id, run=job.run, cancel_requested=False, finished=None)

    def report(stage: str, done: float) -> None:
        nonlocal due
        progress(stage, done)
        if stage not in logged and len(logged) < _MOST_STAGES_LOGGED:
            logged.add(stage)
            note(job.id, stage)
        if time.monotonic() >= due:
            if not going.update(stage=stage, progress=done):
                raise CancelledError("The job was cancelled.")
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    return report
