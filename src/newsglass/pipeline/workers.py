"""Spreads work over the machine's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import loky

from newsglass.pipeline.children import LARGE_TASKS, follow
from newsglass.settings import Settings
from newsglass.store.home import Home, open_home

Result = TypeVar("Result")


def worker_count(settings: Settings) -> int:
    return settings.workers or int(loky.cpu_count())


class Workers:
    """Processes that have the home open, started when first needed.

    Loky, unlike multiprocessing, does not run the caller's script again in each worker, so a plain script or a
    notebook can analyse without a `__main__` guard.
    """

    def __init__(self, home: Home) -> None:
        self.count = worker_count(home.settings)
        self._home = home
        self._pool: Any = None

    def map(self, work: Callable[..., Result], tasks: Sequence[tuple[Any, ...]], *, heavy: bool) -> Iterator[Result]:
        """Results in order. Work that is not heavy is done here, sooner than a process would start."""
        if not heavy or min(self.count, len(tasks)) < 2:
            return (work(*task) for task in tasks)
        if self._pool is None:
            arguments = (str(self._home.path), os.getpid())
            self._pool = loky.ProcessPoolExecutor(self.count, initializer=attach, initargs=arguments, env=LARGE_TASKS)
        futures = [self._pool.submit(work, *task) for task in tasks]
        return (future.result() for future in futures)

    def stop(self) -> None:
        """Free the workers' memory. Whatever they were still writing is never published."""
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None


def attach(home: str, parent: int) -> Home:
    """Open the home in a child process, which then ends as soon as its parent has, however that one went."""
    follow(parent)
    return open_home(home)
