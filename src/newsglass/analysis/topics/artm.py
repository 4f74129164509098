"""Additive regularisation of topic models: EM with sparsing and decorrelation."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from newsglass.analysis.topics.kernels import Matrix, product, refine
from newsglass.analysis.topics.kmeans import cluster

_PASSES = 10


def fit(bag: csr_array, topics: int, seed: int, progress: Callable[[float], None] = lambda _: None) -> Matrix:
    """Terms by topics: each topic's distribution over the terms."""
    bag = bag[np.flatnonzero(np.diff(bag.indptr))]
    phi = cluster(bag, min(topics, *bag.shape), np.random.default_rng(seed))
    phi = phi[:, phi.any(axis=0)].copy()
    phi += 0.01 * phi.mean()
    phi /= phi.sum(axis=0)
    by_term = bag.T.tocsr()
    mass = by_term.sum(axis=1)[:, None]
    theta = np.ones((bag.shape[0], phi.shape[1]), np.float32)
    for done in range(_PASSES):
        refine(bag, theta, phi, 1, 0.01)
        refine(by_term, phi, theta, 1, 0.001)
        phi *= mass
        phi /= phi.sum(axis=0) + np.float32(1e-20)
        progress((done + 1) / _PASSES)
    return phi


def fold_in(bag: csr_array, phi: Matrix) -> Matrix:
    """Documents by topics. A row depends on its own document alone, and is 0 where that has no terms."""
    theta = product(bag, phi)
    refine(bag, theta, phi, 8, 0.01)
    theta[np.diff(bag.indptr) == 0] = 0
    return theta
