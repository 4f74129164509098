"""Shares one request's work among the cores. That helps only with work that leaves the interpreter free."""

import os
from collections.abc import Callable, Iterable, Sized
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

THREADS = min(4, os.cpu_count() or 1)


def side_by_side(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """The work begins while a generator is still making its parts."""
    if isinstance(parts, Sized) and len(parts) < 2:
        return [work(part) for part in parts]
    # Threads of its own, so that a quick request never queues behind a slow one's parts.
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, parts))
