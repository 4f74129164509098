"""The documents that are compared with each other in one go."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages

# Stands for the story and the group of copies of a document that has yet to be given them.
NEW = 0


@dataclass(frozen=True, eq=False)
class Window:
    """Documents that lie together in time. Arrays, and the `row` of tables, follow the order of `passages`."""

    passages: Passages
    ids: NDArray[np.int64]
    places_in_time: NDArray[np.int64]
    """Each document's place among all of the corpus, oldest first."""
    days: NDArray[np.float64]
    """Days since 1970, or NaN."""
    stories: NDArray[np.int64]
    copies: NDArray[np.int64]
    entities: pl.DataFrame
    """`row`, `entity` and `mentions`."""
    places: pl.DataFrame
    """`row`, `place`, `mentions` and `main`."""
