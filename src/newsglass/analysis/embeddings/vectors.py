"""Embeddings are stored at a byte a dimension, which moves a cosine by about a thousandth."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Packed = NDArray[np.int8]


def unit(vectors: Floats | Packed) -> Floats:
    """Each row at length 1. One of zeros stays so."""
    floats = vectors.astype(np.float32)
    floats /= np.sqrt(np.einsum("ij,ij->i", floats, floats))[:, None] + 1e-12
    return floats


def packed(vectors: Floats) -> Packed:
    return np.asarray(np.rint(127 * vectors / (np.abs(vectors).max(axis=1, keepdims=True) + 1e-12)), np.int8)
