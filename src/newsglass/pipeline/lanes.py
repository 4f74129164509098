"""Runs a plan on several threads, so that no core waits for a step that uses only one."""

import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from django.db import connection

from newsglass.pipeline.progress import Progress
from newsglass.pipeline.step import Planned, Run

_SECONDS_BETWEEN_REPORTS = 0.1
_SECONDS_FOR_A_TURN = 0.0002


def run_in_lanes(plan: Sequence[Planned], run: Run) -> None:
    """Each side step has a thread, and starts when what it awaits is done. Running all in turn gives the same."""
    merging = threading.Lock()
    side: dict[str, Future[None]] = {}
    watches: dict[str, _Watch] = {}

    def do(planned: Planned, progress: Progress) -> None:
        own = replace(run, progress=progress)
        before = own.draft
        planned(own)
        with merging:
            run.draft = run.draft.with_changes(before, own.draft)

    def do_aside(planned: Planned, awaited: list[Future[None]], watch: _Watch) -> None:
        try:
            for future in awaited:
                future.result()
            if watch.is_cancelled:
                raise CancelledError
            do(planned, watch)
        finally:
            connection.close()

    def wait_for(names: list[str]) -> None:
        while wait([side[name] for name in names], _SECONDS_BETWEEN_REPORTS).not_done:
            for future in filter(Future.done, side.values()):
                future.result()
            if going := [watch.latest for name, watch in watches.items() if watch.latest and not side[name].done()]:
                run.progress(*going[0])
        for name in names:
            side[name].result()
        # So that a job's log has the stages that nothing had to wait for.
        for watch in watches.values():
            while watch.unreported:
                run.progress(watch.unreported.pop(0), 0)

    with _short_turns(), ThreadPoolExecutor(len(plan)) as threads:
        try:
            for planned in plan:
                if planned.side:
                    watches[planned.name], awaited = _Watch(), [side[name] for name in planned.awaited(side)]
                    side[planned.name] = threads.submit(do_aside, planned, awaited, watches[planned.name])
                else:
                    wait_for(planned.awaited(side))
                    do(planned, run.progress)
            wait_for(list(side))
        except BaseException:
            # Leaving the block waits for the side steps, which must not write once the analysis has ended.
            for watch in watches.values():
                watch.is_cancelled = True
            run.workers.stop()
            raise


@contextmanager
def _short_turns() -> Iterator[None]:
    """SQLite and Tantivy let go of the GIL for each row, and would each time wait 5 ms for a thread in Python."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SECONDS_FOR_A_TURN)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


@dataclass
class _Watch:
    """Keeps a side step's progress for the main thread, which alone talks to the user."""

    latest: tuple[str, float] | None = None
    unreported: list[str] = field(default_factory=list)
    is_cancelled: bool = False

    def __call__(self, stage: str, done: float) -> None:
        if self.is_cancelled:
            raise CancelledError
        if not self.latest or self.latest[0] != stage:
            self.unreported.append(stage)
        self.latest = stage, done
