"""A linear SVM of each class against the rest: squared hinge loss, by coordinate descent on the dual.

All classes are trained in one pass over a text, with the weights stored by feature so that they lie side by side.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.classifiers.scorers import Floats, Linear
from newsglass.compiling import kernel

_PASSES = 30
_TOLERANCE = 0.02
_INTERCEPT = 0.1


def fit_svm(features: csr_array, truth: NDArray[np.bool_], cost: float) -> Linear:
    weights = np.zeros((features.shape[1], truth.shape[1]), np.float32)
    intercepts, duals = np.zeros(truth.shape[1], np.float32), np.zeros(truth.shape, np.float32)
    signs, random = np.where(truth, 1, -1).astype(np.float32), np.random.default_rng(0)
    rows = features.indptr.astype(np.int64), features.indices.astype(np.uint32), features.data
    for _ in range(_PASSES):
        if _descend(*rows, random.permutation(len(truth)), signs, duals, weights, intercepts, 0.5 / cost) < _TOLERANCE:
            break
    return Linear(weights, intercepts)


@kernel(fastmath=True)
def _descend(
    indptr: NDArray[np.int64],
    indices: NDArray[np.uint32],
    data: Floats,
    order: NDArray[np.int64],
    signs: Floats,
    duals: Floats,
    weights: Floats,
    intercepts: Floats,
    ridge: float,
) -> float:
    """One pass. Returns how far the dual variables moved, as a share of their sum."""
    classes = len(intercepts)
    scores = np.empty(classes, np.float32)
    moved, total = 0.0, 1e-9
    for row in order:
        length = np.float32(_INTERCEPT)
        for label in range(classes):
            scores[label] = intercepts[label]
        for entry in range(indptr[row], indptr[row + 1]):
            column, value = indices[entry], data[entry]
            length += value * value
            for label in range(classes):
                scores[label] += value * weights[column, label]
        for label in range(classes):
            old = duals[row, label]
            new = max(old - (signs[row, label] * scores[label] - 1 + ridge * old) / (length + ridge), 0.0)
            total += new
            if new != old:
                moved += abs(new - old)
                duals[row, label] = new
                step = np.float32((new - old) * signs[row, label])
                intercepts[label] += step * _INTERCEPT
                for entry in range(indptr[row], indptr[row + 1]):
                    weights[indices[entry], label] += step * data[entry]
    return moved / total
