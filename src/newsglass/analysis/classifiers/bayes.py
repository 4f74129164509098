"""Multinomial naive Bayes, smoothed towards the whole set so that a small class is not favoured for its gaps."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.classifiers.scorers import Linear

_SMOOTHING = 0.8


def fit_bayes(features: csr_array, truth: NDArray[np.bool_]) -> Linear:
    """The classes' priors are left to calibration."""
    counts = features.T @ truth.astype(np.float32)
    overall = counts.sum(axis=1, keepdims=True) + 0.05
    ratios = counts / (counts.sum(axis=0) + 1e-9) / (overall / overall.sum())
    weights = np.log((1 - _SMOOTHING) * ratios + _SMOOTHING)
    return Linear(weights - weights.mean(axis=1, keepdims=True), np.zeros(truth.shape[1], np.float32))
