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


def inherit(weights: csr_array, rated: Consensus) -> Scores:
    """The mean of each document's rated topics, by their weights. An unrated topic is unknown, not neutral."""
    coverage = np.minimum(weights @ np.isfinite(rated.means).astype(np.float32), 1)
    factors = _inverse(coverage, coverage > LEAST_COVERAGE)
    values = _known(factors * (weights @ np.nan_to_num(rated.means).astype(np.float32)), factors)
    return Scores(values, coverage, (Reliance(factors, rated),) if rated.freedom else ())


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
