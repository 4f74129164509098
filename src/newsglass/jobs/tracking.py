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

from newsglass.errors import InputError, NewsglassError
from newsglass.jobs.logs import note, storable
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.store.corpus import Corpus
from newsglass.store.home import Home
from newsglass.store.records.models import Job

Outcome = TypeVar("Outcome")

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
def holding(home: Home, job: int) -> Iterator[None]:
    """The sign that a job's process is alive. Raises Timeout if another process gives it."""
    lock = home.lock(f"job-{job}")
    lock.acquire(blocking=False)
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def perform(home: Home, job: Job, work: Callable[[Progress], Outcome], progress: Progress) -> Outcome:
    try:
        Job.objects.filter(id=job.id).update(started=timezone.now())
        note(job.id, "Started", corpus=job.corpus, kind=job.kind, state="running")
        outcome = work(_recorded(job.id, progress))
    except (CancelledError, KeyboardInterrupt):
        finish(job.id, Job.State.CANCELLED)
        raise
    except Exception as error:
        if isinstance(error, SystemError) and _interrupted(error):
            finish(job.id, Job.State.CANCELLED)
            raise KeyboardInterrupt from None
        # The database itself may be what failed.
        with suppress(DatabaseError):
            if error.__cause__ or not isinstance(error, NewsglassError):
                note(job.id, traceback.format_exc().rstrip(), "error")
            # Whoever gave a command the wrong input has been told.
            is_news = job.request is not None or not isinstance(error, InputError)
            fail(home, job.id, str(error) or type(error).__name__, is_news)
        raise
    finish(job.id, Job.State.DONE, summary=str(outcome), progress=1, documents=getattr(outcome, "handled", None))
    return outcome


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
    Job.objects.filter(finished__lt=timezone.now() - timedelta(days=home.settings.job_history_days)).delete()


def settle_abandoned(home: Home) -> None:
    """A background job whose server died is queued again; any other is marked as stopped."""
    for job in Job.objects.filter(state=Job.State.RUNNING):
        with suppress(Timeout), holding(home, job.id):
            if job.cancel_requested:
                finish(job.id, Job.State.CANCELLED)
            elif job.request is None:
                fail(home, job.id, "It was stopped before it finished. Run it again to go on.")
            elif Job.objects.filter(id=job.id, finished=None).update(state=Job.State.QUEUED, stage="", progress=0):
                note(job.id, "Queued again, because its server stopped", "warning")


def _recorded(job: int, progress: Progress) -> Progress:
    due = 0.0
    logged: set[str] = set()

    def report(stage: str, done: float) -> None:
        nonlocal due
        progress(stage, done)
        if stage not in logged and len(logged) < _MOST_STAGES_LOGGED:
            logged.add(stage)
            note(job, stage)
        if time.monotonic() >= due:
            if not Job.objects.filter(id=job, cancel_requested=False).update(stage=stage, progress=done):
                raise CancelledError("The job was cancelled.")
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    return report
