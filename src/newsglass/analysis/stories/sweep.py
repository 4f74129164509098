"""Cuts a corpus into windows of bounded size, so that the work grows in step with the new documents."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

_SPAN = 50_000
# A window takes in this many days on either side of its new documents, within these numbers of documents.
_DAYS = 3
_LEAST_REACH = 4_000
_MOST_REACH = 20_000


def windows(days: NDArray[np.float64], is_new: NDArray[np.bool_]) -> Iterator[NDArray[np.int64]]:
    """The places of each window's documents, given all in the order of `days`, with the undated (NaN) last.

    Each new document is new in one window, and counts as settled in those that follow.
    """
    waiting, settled = np.flatnonzero(is_new), ~is_new
    while len(waiting):
        taken, waiting = np.split(waiting, [np.searchsorted(waiting, waiting[0] + _SPAN)])
        first, last = taken[0], taken[-1]
        before = first - np.searchsorted(days, days[first] - _DAYS)
        after = np.searchsorted(days, days[last] + _DAYS, side="right") - last
        before, after = np.clip([before, after], _LEAST_REACH, _MOST_REACH)
        start = max(0, first - before)
        settled[taken] = True
        yield start + np.flatnonzero(settled[start : last + after + 1])
