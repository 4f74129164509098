"""Strings as arrays of code points, which Numba can read."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def code_points(strings: Sequence[str]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The characters of all strings in a row, and the bounds of each string among them."""
    bounds = np.zeros(len(strings) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, strings), np.int64, len(strings)), out=bounds[1:])
    return np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), np.uint32), bounds
