"""Keeps a job's record up to date while it runs, and notices a job whose process has died."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from django.db import DatabaseError, transaction
from django.utils import timezone
from filelock import Timeout

from newsglass.errors import NewsglassError
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.store.corpus import Corpus
from newsglass.store.home import Home
from newsglass.store.records.models import Job

Outcome = TypeVar("Outcome")

_SECONDS_BETWEEN_UPDATES = 0.5


class CancelledError(NewsglassError):
    pass


def run_here(corpus: Corpus, kind: str, work: Callable[[Progress], Outcome], progress: Progress | None) -> Outcome:
    """Do the work in this thread, as a job that the web app shows and can cancel."""
    corpus.home.ensure_open()
    with ExitStack() as running:
        with transaction.atomic():
            job = Job.objects.create(corpus=corpus.name, kind=kind, state=Job.State.RUNNING)
            # Before anyone can see the job, which would otherwise look abandoned.
            running.enter_context(holding(corpus.home, job.id))
        return perform(job.id, work, progress or unwatched)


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


def perform(job: int, work: Callable[[Progress], Outcome], progress: Progress) -> Outcome:
    try:
        outcome = work(_recorded(job, progress))
    except (CancelledError, KeyboardInterrupt):
        finish(job, Job.State.CANCELLED)
        raise
    except Exception as error:
        if isinstance(error, SystemError) and _interrupted(error):
            finish(job, Job.State.CANCELLED)
            raise KeyboardInterrupt from None
        # The database itself may be what failed.
        with suppress(DatabaseError):
            finish(job, Job.State.FAILED, error=str(error) or type(error).__name__)
        raise
    finish(job, Job.State.DONE, summary=str(outcome), progress=1)
    return outcome


def _interrupted(error: BaseException | None) -> bool:
    """Ctrl-C inside a Numba function comes out wrapped in SystemErrors."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _interrupted(error.__cause__))


def finish(job: int, state: Job.State, **outcome: object) -> None:
    unfinished = Job.objects.filter(id=job, finished=None)
    unfinished.update(state=state, stage="", finished=timezone.now(), **outcome)


def settle_abandoned(home: Home) -> None:
    """A background job whose server died is queued again; any other is marked as stopped."""
    for job in Job.objects.filter(state=Job.State.RUNNING):
        with suppress(Timeout), holding(home, job.id):
            if job.cancel_requested:
                finish(job.id, Job.State.CANCELLED)
            elif job.request is None:
                finish(job.id, Job.State.FAILED, error="It was stopped before it finished. Run it again to go on.")
            else:
                Job.objects.filter(id=job.id, finished=None).update(state=Job.State.QUEUED, stage="", progress=0)


def _recorded(job: int, progress: Progress) -> Progress:
    due = 0.0

    def report(stage: str, done: float) -> None:
        nonlocal due
        progress(stage, done)
        if time.monotonic() >= due:
            if not Job.objects.filter(id=job, cancel_requested=False).update(stage=stage, progress=done):
                raise CancelledError("The job was cancelled.")
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    return report
