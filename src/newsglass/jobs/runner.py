"""Works through the queued jobs while the web app is served: in a process of its own each, or through Airflow."""

import logging
import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from django.db import connection
from django.utils import timezone
from filelock import Timeout

from newsglass.errors import NewsglassError
from newsglass.jobs.crawling import keep_crawling
from newsglass.jobs.queue import Jobs
from newsglass.jobs.schedules import queue_due
from newsglass.jobs.sending import keep_sending
from newsglass.jobs.setbacks import DATABASE_WAS_AWAY, log_setback
from newsglass.jobs.spawning import spawn
from newsglass.jobs.status import status
from newsglass.jobs.tracking import SERVER_WAS_AWAY, fail, forget_old_jobs, holding, requeue, settle_abandoned
from newsglass.jobs.watching import keep_watching
from newsglass.store.corpus import Corpus, list_corpora
from newsglass.store.demand import claim_preparing
from newsglass.store.home import Home
from newsglass.store.records.decisions import forget_old_decisions
from newsglass.store.records.models import Job, Subscription

_POLL_SECONDS = 0.25
_SCHEDULE_SECONDS = 5
_SECONDS_AFTER_HALT = 60

Loop = Callable[[Home, threading.Event], None]

logger = logging.getLogger(__name__)


@contextmanager
def background_jobs(home: Home) -> Iterator[None]:
    stopping = threading.Event()
    loops = [keep_sending, *(_through_airflow(home) if home.settings.airflow_url else _embedded(home))]
    threads = [threading.Thread(target=loop, args=(home, stopping), daemon=True) for loop in loops]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join()


def _embedded(home: Home) -> list[Loop]:
    return [partial(_serve_queue, advance=partial(_run_next, home)), keep_crawling, keep_watching]


def _through_airflow(home: Home) -> list[Loop]:
    from newsglass.jobs.airflow.dispatching import Dispatcher
    from newsglass.jobs.airflow.errands import Errands

    dispatcher, errands = Dispatcher(home), Errands(home)
    serve_queue = partial(_serve_queue, advance=lambda stopping: dispatcher.step())
    return [serve_queue, errands.keep_running, partial(keep_watching, check=errands.check_alerts)]


def _serve_queue(home: Home, stopping: threading.Event, advance: Callable[[threading.Event], None]) -> None:
    scheduling_due = 0.0
    checked: set[str] = set()
    while not stopping.wait(_POLL_SECONDS):
        try:
            if time.monotonic() >= scheduling_due:
                scheduling_due = time.monotonic() + _SCHEDULE_SECONDS
                settle_abandoned(home)
                queue_due(home)
                forget_old_jobs(home)
                forget_old_decisions(home.settings)
                _schedule_analyses(home, checked)
                _schedule_preparing(home)
            advance(stopping)
        except Exception as error:
            log_setback(logger, "The job runner failed and will try again", error)
            stopping.wait(_SCHEDULE_SECONDS)
    connection.close()


def _schedule_analyses(home: Home, checked: set[str]) -> None:
    """Analyse what has arrived, unless the last analysis failed or was cancelled and nothing has happened since."""
    for corpus in list_corpora(home):
        jobs = Job.objects.filter(corpus=corpus.name)
        last = jobs.exclude(kind="report").defer("request").order_by("id").last()
        halted = last and last.kind == "analyze" and last.request is not None and last.state != Job.State.DONE
        if halted and last and last.finished:
            # Or one failure would keep all later news from being analysed.
            since = last.finished.timestamp() + _SECONDS_AFTER_HALT
            halted = not Subscription.objects.filter(corpus_id=corpus.id, last_article__gt=since).exists()
            halted = halted and not (last.result == SERVER_WAS_AWAY and time.time() > since)
        if not halted and not jobs.filter(finished=None).exists() and _needs_analysis(corpus, checked):
            Jobs(corpus).submit_analysis()


def _schedule_preparing(home: Home) -> None:
    """Costly reports are computed ahead when nothing else is to be done."""
    for corpus in list_corpora(home):
        is_idle = not Job.objects.filter(corpus=corpus.name, finished=None).exists()
        if is_idle and claim_preparing(corpus, timezone.localdate()):
            Jobs(corpus).submit("report", {})


def _needs_analysis(corpus: Corpus, checked: set[str]) -> bool:
    try:
        return status(corpus).pending > 0 or (corpus.name not in checked and _is_outdated(corpus, checked))
    except NewsglassError:
        # The analysis will fail once, with the message on the jobs page, and other corpora go on.
        return True


def _is_outdated(corpus: Corpus, checked: set[str]) -> bool:
    """Steps and settings cannot change while this process runs, so each corpus is checked against them once."""
    from newsglass.pipeline.outdated import is_outdated

    checked.add(corpus.name)
    return is_outdated(corpus)


def _run_next(home: Home, stopping: threading.Event) -> None:
    for job in Job.objects.filter(finished=None).exclude(run=""):
        requeue(job, "Queued again, because Airflow is no longer used")
    if queued := Job.objects.filter(state=Job.State.QUEUED).order_by("id").first():
        with suppress(Timeout), holding(home, queued.id):
            _run_in_process(home, queued.id, stopping)


def _run_in_process(home: Home, job: int, stopping: threading.Event) -> None:
    """A process of its own keeps the pages quick, gives its memory back, and can be ended at any moment."""
    if not Job.objects.filter(id=job, state=Job.State.QUEUED).update(state=Job.State.RUNNING, stage="Starting"):
        return
    with spawn("newsglass.jobs", home.path, job, os.getpid(), stdin=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if stopping.wait(_POLL_SECONDS) or Job.objects.filter(id=job, cancel_requested=True).exists():
                # The job is left as running; it is queued again, or marked as cancelled, once it is seen abandoned.
                process.kill()
                return
    if process.returncode == DATABASE_WAS_AWAY:
        return
    fail(home, job, f"Its process ended with the code {process.returncode}. The machine may have run out of memory.")
