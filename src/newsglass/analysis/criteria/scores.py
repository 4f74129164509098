"""Documents' scores: inherited from topics, blended with other signals, overruled by experts and mixed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.criteria.panel import Consensus

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Column = NDArray[np.float32]

# A document has a score only when more than this much of it is rated.
LEAST_COVERAGE = 0.5


@dataclass(frozen=True, eq=False)
class Reliance:
    """A change in topic t's rating moves document d's score by `factors[d]` times its weight in t."""

    factors: Column
    consensus: Consensus


@dataclass(frozen=True, eq=False)
class Scores:
    values: Column
    """NaN for a document that has no score."""
    coverage: Column
    reliances: tuple[Reliance, ...] = ()

    def scaled(self, factors: Column) -> tuple[Reliance, ...]:
        return tuple(replace(reliance, factors=reliance.factors * factors) for reliance in self.reliances)


def inherit(weights: csr_array, rated: Consensus, finer: NDArray[np.bool_] | None = None) -> Scores:
    """The mean of each document's rated topics, by their weights. An unrated topic is unknown, not neutral.

    `finer` marks the columns of finer topics.
    """
    layers = topic_layers(weights, rated, finer)
    coverage = np.minimum(sum(part * (weights @ np.isfinite(own.means).astype(np.float32)) for part, own in layers), 1)
    factors = _inverse(coverage, coverage > LEAST_COVERAGE)
    sums = sum(part * (weights @ np.nan_to_num(own.means).astype(np.float32)) for part, own in layers)
    reliances = tuple(Reliance(factors * part, own) for part, own in layers if own.freedom)
    return Scores(_known(factors * sums, factors), coverage, reliances)


def topic_layers(
    weights: csr_array, rated: Consensus, finer: NDArray[np.bool_] | None
) -> list[tuple[Column, Consensus]]:
    """The ratings of the general topics, then of any finer ones, each with how much they count in each document.

    Finer topics speak for the part of a document in which they are rated, and the general ones for the rest.
    """
    if finer is None or not np.isfinite(rated.means[finer]).any():
        return [(np.ones(weights.shape[0], np.float32), rated)]

    def only(columns: NDArray[np.bool_]) -> Consensus:
        means = np.where(columns, rated.means, np.nan)
        return replace(rated, means=means, variances=rated.variances * columns, shared=rated.shared * columns[:, None])

    # Above 1 in a document that several finer models have.
    fine = weights @ (finer & np.isfinite(rated.means)).astype(np.float32)
    return [(1 - np.minimum(fine, 1), only(~finer)), (1 / np.maximum(fine, 1), only(finer))]


def measured(values: Column) -> Scores:
    """A signal that is read from each document itself, and so covers all of it or none."""
    return Scores(values, np.isfinite(values).astype(np.float32))


def blend(signals: Sequence[Scores]) -> Scores:
    """The mean of the signals that each document has."""
    if len(signals) == 1:
        return signals[0]
    count = present(signals)
    coverage = np.max([signal.coverage for signal in signals], axis=0)
    return _weighted(signals, [1] * len(signals), _inverse(count, count > 0), coverage)


def present(signals: Iterable[Scores]) -> Column:
    """How many of the signals each document has."""
    count: Column = np.array([np.isfinite(signal.values) for signal in signals]).sum(axis=0, dtype=np.float32)
    return count


def mix(parts: Sequence[Scores], weights: Sequence[float]) -> Scores:
    """A composite: the weighted mean of the parts that each document has, if those cover enough of it."""
    shares = [weight / sum(map(abs, weights)) for weight in weights]
    known, coverage = np.zeros((2, len(parts[0].values)), np.float32)
    for part, share in zip(parts, shares, strict=True):
        scored = np.isfinite(part.values) * np.float32(abs(share))
        known += scored
        coverage += scored * part.coverage
    return _weighted(parts, shares, _inverse(known, coverage > LEAST_COVERAGE), coverage)


def overrule(scores: Scores, rows: NDArray[np.int64], values: Column) -> Scores:
    """The same scores, except for documents whose value an expert has set."""
    if not len(rows):
        return scores
    free = np.ones_like(scores.values)
    changed, coverage = scores.values.copy(), scores.coverage.copy()
    free[rows], changed[rows], coverage[rows] = 0, values, 1
    return Scores(changed, coverage, scores.scaled(free))


def _weighted(parts: Sequence[Scores], weights: Sequence[float], factors: Column, coverage: Column) -> Scores:
    values, reliances = np.zeros_like(factors), list[Reliance]()
    for part, weight in zip(parts, weights, strict=True):
        values += np.nan_to_num(part.values) * np.float32(weight)
        reliances += part.scaled(factors * np.float32(weight))
    return Scores(_known(values * factors, factors), coverage, tuple(reliances))


def _inverse(values: Column, where: NDArray[np.bool_]) -> Column:
    inverse: Column = np.divide(1, values, out=np.zeros_like(values), where=where)
    return inverse


def _known(values: Column, factors: Column) -> Column:
    # Rounding keeps a document whose topics are all rated 0.5 from falling just short of a filter at 0.5.
    return np.where(factors > 0, values.round(4), np.float32("nan"))
