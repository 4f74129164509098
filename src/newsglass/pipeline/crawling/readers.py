"""Reads responses beside the fetching: in worker processes, or on a thread where there is one core."""

import time
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from typing import Self

from loky.process_executor import ShutdownExecutorError

from newsglass.collect.web.exchange import Response
from newsglass.collect.web.reading import Reading, Unreadable, read_response
from newsglass.pipeline.workers import Workers
from newsglass.store.home import Home

# With no page finished for this long, some page has sent a parser into a loop.
_STUCK_SECONDS = 120


class Readers:
    def __init__(self, home: Home) -> None:
        self._settings = home.settings
        self._workers = Workers(home)
        self._thread = ThreadPoolExecutor(1, "reader")
        self._unfinished = 0
        self._last_progress = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._workers.stop()
        self._thread.shutdown(cancel_futures=True)

    def submit(self, response: Response, headline: str, all_links: bool) -> Future[Reading]:
        if not self._unfinished:
            self._last_progress = time.monotonic()
        self._unfinished += 1
        executor = self._workers if self._workers.count > 1 else self._thread
        return executor.submit(read_response, response, self._settings, headline, all_links)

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
