"""Mean scores of groups of documents, with 95% intervals.

Two things could have come out otherwise: which documents were written, and how the experts rated. The second does
not shrink with more documents, since all documents on a topic share the error in its rating.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import stdtrit

from newsglass.analysis.criteria.panel import Table
from newsglass.analysis.criteria.scores import Column, Scores
from newsglass.compiling import kernel

Indices = NDArray[np.integer]
Runner = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]

# A few documents that happen to agree are no proof of a steady outlet: the usual spread counts as this many more.
_BORROWED = 2
# Each group takes a number for every topic, so a long tail of groups is worked through in parts.
_GROUPS_AT_ONCE = 20_000
_HALVED_FROM = 100_000


@dataclass(frozen=True, eq=False)
class Means:
    documents: NDArray[np.int64]
    """How many have a score."""
    coverage: Table
    scores: Table
    margins: Table
    """Half the width of each interval."""


def _in_turn(work: Callable[[Any], Any], parts: Sequence[Any]) -> list[Any]:
    return [work(part) for part in parts]


def group_means(
    scores: Scores, weights: csr_array, rows: Indices, groups: Indices, count: int, run: Runner = _in_turn
) -> Means:
    """Document `rows[i]` is in group `groups[i]`, and may be in others too. What is unknown is NaN.

    `run` maps a function over parts of the work, and may use threads.
    """
    rows, groups = rows.astype(np.uint32, copy=False), groups.astype(np.uint32, copy=False)
    totals = run(lambda part: _totals(rows[part], groups[part], count, scores.values, scores.coverage), _halves(rows))
    members, covered, documents, sums, squares = reduce(np.add, totals).T
    with np.errstate(invalid="ignore", divide="ignore"):
        scatter = np.maximum(squares - sums**2 / documents, 0)
        usual = np.nansum(scatter) / np.maximum(documents - 1, 0).sum()
        freedom = documents - 1 + _BORROWED
        sample = _squared_quantile(freedom) * (scatter + _BORROWED * usual) / freedom / documents
        # What the ratings' errors do to single documents is in the sample's scatter already.
        together, apart = _experts(scores, weights, rows, groups, count, run)
        margins = np.sqrt(sample + np.maximum(together - apart, 0) / documents / np.maximum(documents - 1, 1))
        return Means(documents.astype(np.int64), covered / members, sums / documents, margins)


def document_margin(scores: Scores, weights: csr_array, row: int) -> float | None:
    """One document is no sample, so it has an interval only where experts rated the same topics."""
    if not any(reliance.factors[row] for reliance in scores.reliances):
        return None
    return float(np.sqrt(_experts(scores, weights, np.array([row], np.uint32), np.zeros(1, np.uint32), 1)[0, 0]))


def _experts(
    scores: Scores, weights: csr_array, rows: Indices, groups: Indices, count: int, run: Runner = _in_turn
) -> Table:
    """The squared margin of each group's sum of scores, and the sum of its documents' own squared margins."""
    total = np.zeros((2, count))
    if count > _GROUPS_AT_ONCE:
        for first in range(0, count, _GROUPS_AT_ONCE):
            last = min(first + _GROUPS_AT_ONCE, count)
            inside = (groups >= first) & (groups < last)
            total[:, first:last] = _experts(scores, weights, rows[inside], groups[inside] - first, last - first, run)
        return total
    for reliance in scores.reliances:
        rated = reliance.consensus
        matrix = weights.indptr, weights.indices, weights.data
        tasks = [(rows[half], groups[half], count, reliance.factors, matrix, rated.variances) for half in _halves(rows)]
        loads, apart = (reduce(np.add, parts) for parts in zip(*run(lambda task: _loads(*task), tasks), strict=True))
        own = np.maximum(rated.variances - (rated.shared**2).sum(axis=1), 0)
        together = np.einsum("gt,gt,t->g", loads, loads, own) + ((loads @ rated.shared) ** 2).sum(axis=1)
        total += _squared_quantile(rated.freedom) * np.array([together, apart])
    return total


def _halves(rows: Indices) -> list[slice]:
    """Not one part for each core, so that the sums are the same on every machine."""
    middle = len(rows) // 2
    return [slice(None)] if len(rows) < _HALVED_FROM else [slice(middle), slice(middle, None)]


def _squared_quantile(freedom: Table | int) -> Table:
    squared: Table = stdtrit(freedom, 0.975) ** 2
    return squared


@kernel()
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


@kernel()
def _loads(
    rows: Indices,
    groups: Indices,
    count: int,
    factors: Column,
    matrix: tuple[Indices, Indices, Column],
    variances: Table,
) -> tuple[Table, Table]:
    indptr, topics, weights = matrix
    loads, apart = np.zeros((count, len(variances))), np.zeros(count)
    for member in range(len(rows)):
        row, group, own = rows[member], groups[member], 0.0
        for entry in range(np.uint32(indptr[row]), np.uint32(indptr[row + 1])):
            topic, load = np.uint32(topics[entry]), factors[row] * weights[entry]
            loads[group, topic] += load
            own += load * load * variances[topic]
        apart[group] += own
    return loads, apart
