"""A perceptron with one hidden layer, trained by AdaGrad with half of each text's features dropped."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.classifiers.scorers import Floats, Perceptron
from newsglass.compiling import kernel

_INPUTS, _UNITS = 50_000, 64
# Small sets get more passes, up to about this many texts in all.
_STEPS, _PASSES = 100_000, (3, 20)
_RATE = 0.1
_KEPT = 0.5


def fit_perceptron(features: csr_array, truth: NDArray[np.bool_], several: bool) -> Perceptron:
    features, random = features[:, :_INPUTS], np.random.default_rng(0)
    hidden = random.standard_normal((features.shape[1], _UNITS), np.float32) * np.float32(0.02)
    output = random.standard_normal((_UNITS + 1, truth.shape[1]), np.float32) * np.float32(0.2)
    sums = np.full(len(hidden), 1e-4, np.float32), np.full(truth.shape[1], 1, np.float32)
    rows = features.indptr.astype(np.int64), features.indices.astype(np.uint32), features.data
    passes = int(np.clip(_STEPS // len(truth), *_PASSES))
    for done in range(passes):
        kept = random.random(features.nnz, np.float32) < _KEPT
        order, rate = random.permutation(len(truth)), _RATE * (1 - done / passes)
        _descend(*rows, kept, order, truth.astype(np.float32), several, hidden, output, *sums, rate)
    return Perceptron(hidden, output)


@kernel(fastmath=True, error_model="numpy")
def _descend(
    indptr: NDArray[np.int64],
    indices: NDArray[np.uint32],
    data: Floats,
    kept: NDArray[np.bool_],
    order: NDArray[np.int64],
    truth: Floats,
    several: bool,
    hidden: Floats,
    output: Floats,
    hidden_sums: Floats,
    output_sums: Floats,
    rate: float,
) -> None:
    classes = truth.shape[1]
    units, blame = np.empty(_UNITS + 1, np.float32), np.empty(_UNITS + 1, np.float32)
    errors = np.empty(classes, np.float32)
    for row in order:
        for unit in range(_UNITS + 1):
            units[unit], blame[unit] = unit == _UNITS, 0
        for entry in range(indptr[row], indptr[row + 1]):
            if kept[entry]:
                column, value = indices[entry], data[entry] / np.float32(_KEPT)
                for unit in range(_UNITS):
                    units[unit] += value * hidden[column, unit]
        top, total = np.float32(-1e30), np.float32(0)
        for label in range(classes):
            errors[label] = 0
            for unit in range(_UNITS + 1):
                errors[label] += max(units[unit], np.float32(0)) * output[unit, label]
            top = max(top, errors[label])
        for label in range(classes):
            errors[label] = 1 / (1 + np.exp(min(-errors[label], 30))) if several else np.exp(errors[label] - top)
            total += errors[label]
        for label in range(classes):
            error = errors[label] / (np.float32(1) if several else total) - truth[row, label]
            output_sums[label] += error * error
            step = np.float32(rate * error / np.sqrt(output_sums[label]))
            for unit in range(_UNITS + 1):
                if units[unit] > 0:
                    blame[unit] += error * output[unit, label]
                    output[unit, label] -= step * units[unit]
        size = np.float32(0)
        for unit in range(_UNITS):
            size += blame[unit] * blame[unit]
        for entry in range(indptr[row], indptr[row + 1]):
            if kept[entry]:
                column, value = indices[entry], data[entry]
                hidden_sums[column] += value * value * size
                step = np.float32(rate * value / np.sqrt(hidden_sums[column]))
                for unit in range(_UNITS):
                    hidden[column, unit] -= step * blame[unit]
