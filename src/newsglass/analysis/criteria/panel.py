"""What several experts' ratings add up to. `ratings` is experts by topics, with NaN where there is none."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]

# Two or three ratings say little about a topic's own spread, so the spread of all topics counts as this many more.
_BORROWED = 8


@dataclass(frozen=True, eq=False)
class Consensus:
    means: Table
    """Each topic's mean rating, or NaN."""
    variances: Table
    """How uncertain each mean is; 0 for an unrated topic, and for all while no topic has two ratings."""
    freedom: int
    """The degrees of freedom behind the variances."""
    shared: Table
    """Topics by the ratings that stand for several: the standard error that each such rating puts into each mean."""


def consensus(ratings: Table, origins: NDArray[np.int64] | None = None) -> Consensus:
    """An expert's ratings with the same origin are one rating, of a theme, and so are all wrong together."""
    counts, means, squares = _moments(ratings)
    own_freedom = np.maximum(counts - 1, 0)
    spread = (squares + _BORROWED * squares.sum() / max(own_freedom.sum(), 1)) / (own_freedom + _BORROWED)
    raters = np.maximum(counts, 1)
    reach = _reach(np.isfinite(ratings), origins)
    # A rating that stands for five topics is a fifth of a rating of each.
    independent = 1 - reach @ (1 - 1 / reach.sum(axis=0)) / raters
    freedom = math.ceil(round(own_freedom @ independent, 6))
    shared = reach * (np.sqrt(spread) / raters)[:, None]
    return Consensus(np.where(counts, means, np.nan), np.where(counts, spread / raters, 0), freedom, shared)


def _reach(given: NDArray[np.bool_], origins: NDArray[np.int64] | None) -> NDArray[np.bool_]:
    """Topics by the ratings that stand for more than one of them."""
    columns = []
    for rated, own in zip(given, origins if origins is not None else (), strict=False):
        found, uses = np.unique(own[rated], return_counts=True)
        columns += [rated & (own == origin) for origin in found[uses > 1]]
    return np.array(columns, np.bool_).reshape(len(columns), given.shape[1]).T


def alpha(ratings: Table) -> float | None:
    """Krippendorff's alpha for interval data. None unless two topics were rated twice and the ratings vary at all."""
    paired = ratings[:, np.isfinite(ratings).sum(axis=0) > 1]
    values = paired[np.isfinite(paired)]
    if paired.shape[1] < 2 or not np.ptp(values):
        return None
    counts, _, squares = _moments(paired)
    return float(1 - (squares * counts / (counts - 1)).sum() / len(values) / values.var(ddof=1))


def _moments(ratings: Table) -> tuple[NDArray[np.int64], Table, Table]:
    """Each topic's number of ratings, their mean, and the sum of their squared distances from it."""
    counts = np.isfinite(ratings).sum(axis=0)
    means = np.nansum(ratings, axis=0) / np.maximum(counts, 1)
    return counts, means, np.nansum((ratings - means) ** 2, axis=0)
