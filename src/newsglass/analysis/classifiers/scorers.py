"""What training leaves behind: weights that turn features into a score for each class."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Linear:
    weights: Floats
    intercepts: Floats

    def scores(self, features: csr_array) -> Floats:
        return np.asarray(features @ self.weights + self.intercepts)


@dataclass(frozen=True, eq=False)
class Perceptron:
    """It reads only the first features, which are the commonest. The last row of `output` has the intercepts."""

    hidden: Floats
    output: Floats

    def scores(self, features: csr_array) -> Floats:
        units = np.maximum(features[:, : len(self.hidden)] @ self.hidden, 0)
        return np.asarray(units @ self.output[:-1] + self.output[-1])
