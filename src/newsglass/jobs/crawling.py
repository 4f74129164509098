"""Keeps a crawler running for each corpus that has something due and for each focused crawl, beside the jobs.

As `python -m newsglass.jobs.crawling HOME CORPUS SERVER_PID FOCUS` it is that crawler's process.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from django.db import connection
from filelock import Timeout

from newsglass.jobs.logs import log_to_stderr
from newsglass.jobs.setbacks import log_setback
from newsglass.jobs.spawning import spawn
from newsglass.pipeline.progress import Progress
from newsglass.pipeline.workers import attach
from newsglass.store.home import Home

if TYPE_CHECKING:
    from newsglass.store.corpus import Corpus

_LOOK_SECONDS = 1
_SECONDS_TO_END = 5
_SECONDS_AFTER_FAILURE = 30

logger = logging.getLogger(__name__)


def keep_crawling(home: Home, stopping: threading.Event) -> None:
    processes: dict[tuple[str, int], subprocess.Popen[bytes]] = {}
    pause = 0.0
    while not stopping.wait(pause):
        try:
            ended = [processes.pop(name) for name in list(processes) if processes[name].poll() is not None]
            if any(process.returncode for process in ended):
                pause = _SECONDS_AFTER_FAILURE
                continue
            pause = _LOOK_SECONDS
            for name, focus in due_crawls(home) - set(processes):
                processes[name, focus] = spawn(__name__, home.path, name, os.getpid(), focus, stdin=subprocess.PIPE)
        except Exception as error:
            log_setback(logger, "Scheduling a crawl failed and will be tried again", error)
            pause = _SECONDS_AFTER_FAILURE
    for process in processes.values():
        # Closing its input asks it to end, which lets it stop its workers tidily.
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=_SECONDS_TO_END)
        process.kill()
    connection.close()


def due_crawls(home: Home) -> set[tuple[str, int]]:
    """Each as a corpus with a focused crawl's id, or with 0 for the sources that it follows."""
    return {*_corpora_with_work(home), *_unattended_focuses(home)}


def crawl_until_idle(corpus: "Corpus", focus: int, progress: Progress) -> None:
    if focus:
        from newsglass.reports.alerts.finds import run_and_send

        run_and_send(corpus, focus, progress)
    else:
        from newsglass.pipeline.crawling.runs import crawl_on_schedule

        crawl_on_schedule(corpus, progress)


def _until_input_closes() -> Progress:
    listener = threading.Thread(target=os.read, args=[sys.stdin.fileno(), 1], daemon=True)
    listener.start()

    def check(stage: str, done: float) -> None:
        if not listener.is_alive():
            sys.exit()

    return check


def _corpora_with_work(home: Home) -> list[tuple[str, int]]:
    from newsglass.store.records.frontier import dismiss_dead, has_work
    from newsglass.store.records.models import Crawl

    dismiss_dead(home)
    crawls = Crawl.objects.filter(state="on").values_list("corpus_id", "corpus__name")
    return [(name, 0) for corpus, name in crawls if has_work(corpus, time.time())]


def _unattended_focuses(home: Home) -> Iterator[tuple[str, int]]:
    from newsglass.store.records.models import Focus

    for focus, corpus in Focus.objects.filter(state="running").values_list("id", "corpus__name"):
        with suppress(Timeout):
            with home.lock(f"focus-{focus}").acquire(blocking=False):
                pass
            yield corpus, focus


if __name__ == "__main__":
    opened = attach(sys.argv[1], int(sys.argv[3]))
    log_to_stderr(opened.settings)
    # The records' models can be imported only once a home is open.
    from newsglass.store.corpus import Corpus

    crawl_until_idle(Corpus(opened, sys.argv[2]), int(sys.argv[4]), _until_input_closes())
