"""How well scores agree with labels that had no part in them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.criteria.panel import Table

LEAST_DOCUMENTS = 10
_QUANTILE = 1.959964


@dataclass(frozen=True)
class Accuracy:
    """`low` and `high` are the ends of the 95% interval."""

    measure: Literal["ROC AUC", "Rank correlation"]
    value: float
    low: float
    high: float


def accuracy(scores: Table, labels: Table) -> Accuracy | None:
    """ROC AUC for labels of two values, and Spearman's correlation for more. None where either would mean nothing."""
    levels = np.unique(labels)
    if len(labels) < LEAST_DOCUMENTS or len(levels) < 2:
        return None
    if len(levels) == 2:
        return _auc(scores, labels == levels[1])
    return _correlation(_ranks(scores), _ranks(labels)) if np.ptp(scores) else None


def _auc(scores: Table, positive: NDArray[np.bool_]) -> Accuracy:
    ranks = _ranks(scores)
    # The share of the other class that each document outscores.
    wins = [(ranks[side] - _ranks(scores[side])) / np.count_nonzero(~side) for side in (positive, ~positive)]
    value = float(wins[0].mean())
    auc = np.append(np.linspace(0, 1, 2001), value)
    # Newcombe's variance says how the error shrinks towards 0 and 1, and gives even a perfect sample a width.
    variance = auc * (1 - auc) * (1 + (len(scores) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc)))
    variance /= len(wins[0]) * len(wins[1])
    if variance[-1] and min(map(len, wins)) >= LEAST_DOCUMENTS:
        # DeLong's says how large it is in this sample.
        variance *= (sum(side.var(ddof=1) / len(side) for side in wins) or variance[-1]) / variance[-1]
    possible = auc[(auc - value) ** 2 <= _QUANTILE**2 * variance]
    return Accuracy("ROC AUC", value, float(possible.min()), float(possible.max()))


def _correlation(first: Table, second: Table) -> Accuracy:
    value = float(np.corrcoef(first, second)[0, 1])
    # Fisher's transformation, with Bonett and Wright's variance for ranks.
    margin = _QUANTILE * np.sqrt((1 + value**2 / 2) / (len(first) - 3))
    low, high = np.tanh(np.arctanh(np.clip(value, -0.9999, 0.9999)) + np.array([-margin, margin])).tolist()
    return Accuracy("Rank correlation", value, min(low, value), max(high, value))


def _ranks(values: Table) -> Table:
    return pl.Series(values).rank().to_numpy()
