"""Reads responses beside the fetching: in worker processes, or on a thread where there is one core."""

import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from typing import Self

from loky.process_executor import ShutdownExecutorError

from newsglass.collect.web.reading import Reading, Unreadable
from newsglass.pipeline.workers import Result, Workers
from newsglass.store.home import Home

# With no page finished for this long, some page has sent a parser into a loop.
_STUCK_SECONDS = 120
_FIRST_PAGES = 60


class Readers:
    def __init__(self, home: Home) -> None:
        self._workers = Workers(home)
        self._thread = ThreadPoolExecutor(1, "reader")
        self._warm_up: Callable[[], None] | None = None
        self._warming: list[Future[None]] = []
        self._left_to_thread = 0
        self._unfinished = 0
        self._last_progress = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._workers.stop()
        self._thread.shutdown(cancel_futures=True)

    def submit(self, read: Callable[..., Result], *arguments: object) -> Future[Result]:
        if not self._unfinished:
            self._last_progress = time.monotonic()
        self._unfinished += 1
        return (self._workers if self._are_workers_ready() else self._thread).submit(read, *arguments)

    def start_quickly(self, warm_up: Callable[[], None]) -> None:
        """Read the first pages on the thread, which is ready seconds before a worker. Each runs `warm_up` first."""
        self._thread.submit(warm_up)
        self._warm_up, self._left_to_thread = warm_up, _FIRST_PAGES

    def result(self, future: Future[Reading]) -> Reading | None:
        """None if its worker died, which any of the pages that were being read may have caused."""
        self._unfinished -= 1
        self._last_progress = time.monotonic()
        error = future.exception()
        if error is None:
            return future.result()
        if isinstance(error, BrokenExecutor | ShutdownExecutorError):
            return None
        return Unreadable(f"Reading it failed ({type(error).__name__}).")

    def end_if_stuck(self) -> None:
        if self._unfinished and time.monotonic() - self._last_progress > _STUCK_SECONDS:
            self._workers.stop()

    def _are_workers_ready(self) -> bool:
        if self._workers.count < 2:
            return False
        if self._warm_up and self._left_to_thread:
            self._left_to_thread -= 1
            if not self._left_to_thread:
                self._warming = [self._workers.submit(self._warm_up) for _ in range(self._workers.count)]
            return False
        return all(future.done() for future in self._warming)
