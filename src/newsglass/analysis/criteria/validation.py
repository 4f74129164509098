"""How well scores agree with labels that had no part in them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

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
        return _auc(_ranks(scores)[labels == levels[1]], len(labels))
    return _correlation(_ranks(scores), _ranks(labels)) if np.ptp(scores) else None


def _auc(positive_ranks: Table, count: int) -> Accuracy:
    positives = len(positive_ranks)
    pairs = positives * (count - positives)
    value = float(positive_ranks.sum() - positives * (positives + 1) / 2) / pairs
    # Newcombe's score interval holds every AUC that could have given this one, so a perfect sample has a width too.
    auc = np.linspace(0, 1, 2001)
    variance = auc * (1 - auc) * (1 + (count / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))) / pairs
    possible = np.append(auc[(auc - value) ** 2 <= _QUANTILE**2 * variance], value)
    return Accuracy("ROC AUC", value, float(possible.min()), float(possible.max()))


def _correlation(first: Table, second: Table) -> Accuracy:
    value = float(np.corrcoef(first, second)[0, 1])
    # Fisher's transformation, with Bonett and Wright's variance for ranks.
    margin = _QUANTILE * np.sqrt((1 + value**2 / 2) / (len(first) - 3))
    low, high = np.tanh(np.arctanh(np.clip(value, -0.9999, 0.9999)) + np.array([-margin, margin])).tolist()
    return Accuracy("Rank correlation", value, min(low, value), max(high, value))


def _ranks(values: Table) -> Table:
    return pl.Series(values).rank().to_numpy()
