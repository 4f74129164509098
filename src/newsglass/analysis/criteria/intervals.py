"""Mean scores of groups of documents, with 95% intervals.

Two things could have come out otherwise: which documents were written, and how the experts rated. The second does
not shrink with more documents, since all documents on a topic share the error in its rating.
"""

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import stdtrit

from newsglass.analysis.criteria.panel import Table
from newsglass.analysis.criteria.scores import Column, Scores

Indices = NDArray[np.integer]

# A few documents that happen to agree are no proof of a steady outlet: the spread of all counts as this many more.
_BORROWED = 2


@dataclass(frozen=True, eq=False)
class Means:
    documents: NDArray[np.int64]
    """How many have a score."""
    coverage: Table
    scores: Table
    margins: Table
    """Half the width of each interval."""


def group_means(scores: Scores, weights: csr_array, rows: Indices, groups: Indices, count: int) -> Means:
    """Document `rows[i]` is in group `groups[i]`, and may be in others too. What is unknown is NaN."""
    rows, groups = rows.astype(np.uint32), groups.astype(np.uint32)
    members, covered, documents, sums, squares = _totals(rows, groups, count, scores.values, scores.coverage).T
    with np.errstate(invalid="ignore", divide="ignore"):
        scatter = np.maximum(squares - sums**2 / documents, 0)
        overall = np.maximum(squares.sum() - sums.sum() ** 2 / documents.sum(), 0) / (documents.sum() - 1)
        freedom = documents - 1 + _BORROWED
        sample = _squared_quantile(freedom) * (scatter + _BORROWED * overall) / freedom / documents
        margins = np.sqrt(sample + _experts(scores, weights, rows, groups, count) / documents**2)
        return Means(documents.astype(np.int64), covered / members, sums / documents, margins)


def document_margin(scores: Scores, weights: csr_array, row: int) -> float | None:
    """One document is no sample, so it has an interval only where experts rated the same topics."""
    if not any(reliance.factors[row] for reliance in scores.reliances):
        return None
    return float(np.sqrt(_experts(scores, weights, np.array([row], np.uint32), np.zeros(1, np.uint32), 1)[0]))


def _experts(scores: Scores, weights: csr_array, rows: Indices, groups: Indices, count: int) -> Table:
    """The squared margin of each group's sum of scores."""
    total = np.zeros(count)
    for reliance in scores.reliances:
        loads = np.zeros((count, weights.shape[1]))
        _load(rows, groups, reliance.factors, weights.indptr, weights.indices, weights.data, loads)
        rated = reliance.consensus
        total += _squared_quantile(rated.freedom) * np.einsum("gt,gt,t->g", loads, loads, rated.variances)
    return total


def _squared_quantile(freedom: Table | int) -> Table:
    squared: Table = stdtrit(freedom, 0.975) ** 2
    return squared


@numba.njit(nogil=True, cache=True)
def _totals(rows: Indices, groups: Indices, count: int, values: Column, coverage: Column) -> Table:
    totals = np.zeros((count, 5))
    for member in range(len(rows)):
        group, value = groups[member], np.float64(values[rows[member]])
        totals[group, 0] += 1
        totals[group, 1] += coverage[rows[member]]
        if not np.isnan(value):
            totals[group, 2] += 1
            totals[group, 3] += value
            totals[group, 4] += value * value
    return totals


@numba.njit(nogil=True, cache=True)
def _load(
    rows: Indices, groups: Indices, factors: Column, indptr: Indices, topics: Indices, weights: Column, loads: Table
) -> None:
    for member in range(len(rows)):
        row, group = rows[member], groups[member]
        for entry in range(indptr[row], indptr[row + 1]):
            loads[group, np.uint32(topics[entry])] += factors[row] * weights[entry]
