"""Compiled loops over a page's elements, in which a parent comes before its children."""

import numpy as np

from newsglass.compiling import kernel
from newsglass.pages.alphabet import Floats, Ints


@kernel()
def hand_down_highest(parents: Ints, values: Floats) -> None:
    """Each row becomes the highest of its own and its ancestors'."""
    for element in range(1, len(parents)):
        for column in range(values.shape[1]):
            values[element, column] = max(values[element, column], values[parents[element], column])


@kernel()
def hand_down_sums(parents: Ints, values: Floats) -> None:
    for element in range(1, len(parents)):
        for column in range(values.shape[1]):
            values[element, column] += values[parents[element], column]


def nearest(marked: np.ndarray[tuple[int], np.dtype[np.bool_]], parents: Ints) -> Ints:
    """For each element, itself or its nearest ancestor that is marked. The root counts as marked."""
    found = np.where(marked, np.arange(len(parents)), parents)
    found[0] = 0
    while not np.array_equal(further := found[found], found):
        found = further
    return found
