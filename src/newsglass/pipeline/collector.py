"""Python's cycle collector, during work that makes many small objects and no cycles."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """For a process of our own. By default, its imports and its exit spend a third of their time on the search."""
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)


@contextmanager
def without_collector() -> Iterator[None]:
    """Searching words and names for cycles takes up to a quarter of the time."""
    # If another thread has switched it off, that one may switch it on again at any moment.
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
