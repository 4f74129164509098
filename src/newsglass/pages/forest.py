"""Boosted decision trees as plain arrays.

A tree is not walked, since the processor cannot foresee its turns. Every split is tried on all rows at once, and one
that a row passes strikes out the leaves on its lower side. The first leaf that is left is the row's.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel
from newsglass.pages.alphabet import Floats

# The powers of two below 2 ** 32 all leave different remainders by this.
LEAF_SLOTS = 37


@dataclass(frozen=True, slots=True)
class Forest:
    """A row for each tree. `spared` has a bit for each leaf, and leaf n's score is in slot `2 ** n % LEAF_SLOTS`."""

    features: NDArray[np.uint16]
    thresholds: Floats
    spared: NDArray[np.uint32]
    leaves: Floats

    def chances(self, rows: Floats) -> Floats:
        # Whole vectors of rows leave the compiled loop no slow remainder.
        size = -(-len(rows) // 32) * 32
        columns, scores = np.zeros((rows.shape[1], size), np.float32), np.zeros(size, np.float32)
        columns[:, : len(rows)] = rows.T
        _add_scores(
            self.features, self.thresholds, self.spared, self.leaves, columns, np.empty(size, np.uint32), scores
        )
        return np.asarray(1 / (1 + np.exp(-scores[: len(rows)])))


@kernel()
def _add_scores(
    features: NDArray[np.uint16],
    thresholds: Floats,
    spared: NDArray[np.uint32],
    leaves: Floats,
    columns: Floats,
    left: NDArray[np.uint32],
    scores: Floats,
) -> None:
    everything = np.uint32(0xFFFFFFFF)
    for tree in range(len(features)):
        for row in range(len(left)):
            left[row] = everything
        for split in range(features.shape[1]):
            feature, threshold, mask = features[tree, split], thresholds[tree, split], spared[tree, split]
            for row in range(len(left)):
                left[row] &= mask if columns[feature, row] > threshold else everything
        for row in range(len(left)):
            lowest = np.uint32(left[row] & -np.int64(left[row]))
            scores[row] += leaves[tree, lowest % np.uint32(LEAF_SLOTS)]
