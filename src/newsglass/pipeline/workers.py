"""Spreads work over the machine's cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from typing import Any, TypeVar

import loky

from newsglass.pipeline.children import LARGE_TASKS, follow
from newsglass.pipeline.collector import collect_seldom
from newsglass.settings import Settings
from newsglass.store.home import Home, open_home

Result = TypeVar("Result")
Unload = Callable[[], None] | None

# Each worker has one core. Threads of its own would only spin while they wait for another.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"}
# So that NumPy can reuse what Arrow has freed.
_ONE_HEAP = {"ARROW_DEFAULT_MEMORY_POOL": "system"}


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
        self._pool: Executor | None = None
        self._submitting = threading.RLock()

    def map(
        self, work: Callable[..., Result], tasks: Sequence[tuple[Any, ...]], *, heavy: bool, unload: Unload = None
    ) -> Iterator[Result]:
        """Results in order. Work that is not heavy is done here, sooner than a process would start.

        `unload` frees what the work keeps between tasks. A worker calls it when it turns to other work.
        """
        if not heavy or min(self.count, len(tasks)) < 2:
            return (work(*task) for task in tasks)
        with self._submitting:
            futures = [self.submit(_after_unloading, unload, work, *task) for task in tasks]
        return (future.result() for future in futures)

    def submit(self, work: Callable[..., Result], *task: object) -> Future[Result]:
        """After a worker has died, this starts new ones."""
        with self._submitting:
            with suppress(BrokenExecutor):
                return self._started().submit(work, *task)
            self.stop()
            return self._started().submit(work, *task)

    def _started(self) -> Executor:
        if self._pool is None:
            arguments = (str(self._home.path), os.getpid())
            env = LARGE_TASKS | _ONE_THREAD | _ONE_HEAP
            self._pool = loky.ProcessPoolExecutor(self.count, initializer=attach, initargs=arguments, env=env)
        return self._pool

    def stop(self) -> None:
        """Free the workers' memory. Whatever they were still writing is never published."""
        with self._submitting:
            if self._pool is not None:
                self._pool.shutdown(kill_workers=True)  # type: ignore[call-arg]
                self._pool = None


_loaded: Unload = None


def _after_unloading(unload: Unload, work: Callable[..., Result], *task: object) -> Result:
    global _loaded
    if _loaded and _loaded is not unload:
        _loaded()
    _loaded = unload
    return work(*task)


def attach(home: str, parent: int) -> Home:
    """Open the home in a child process, which then ends as soon as its parent has, however that one went."""
    follow(parent)
    collect_seldom()
    return open_home(home)
