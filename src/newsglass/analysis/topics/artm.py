"""Additive regularisation of topic models: EM with sparsing and decorrelation.

`phi` is terms by topics, each column a distribution; `theta` is documents by topics, each row one.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.topics.kernels import Matrix, product, refine
from newsglass.analysis.topics.kmeans import cluster, unit_rows

# The start is good enough that more passes change neither coherence nor agreement with editors' sections.
_PASSES = 4
_FOLD_IN_ROUNDS = 4
_THETA_SPARSING = 0.03
_PHI_SPARSING = 0.001
_SMOOTHING = 0.01
_DUPLICATE_COSINE = 0.9
_REVIVALS = 6
_TINY = np.float32(1e-20)


def fit(
    bag: csr_array,
    topics: int,
    seed: int,
    progress: Callable[[float], None] = lambda _: None,
    start: Matrix | None = None,
) -> tuple[Matrix, Matrix]:
    """Return `phi` and `theta`. Every topic leads in some document and differs from the rest, or it is left out."""
    phi = cluster(bag, min(topics, bag.shape[1]), np.random.default_rng(seed)) if start is None else start
    for attempt in range(1 + _REVIVALS):
        progress(1 - 0.6 ** (attempt + 1))
        phi = _em(bag, phi)
        theta = fold_in(bag, phi)
        sound = _sound(bag, phi, theta)
        if sound.all() or attempt == _REVIVALS:
            break
        phi = np.hstack([phi[:, sound], _worst_explained(bag, phi[:, sound], int((~sound).sum()))])
    while not sound.all():
        phi = np.ascontiguousarray(phi[:, sound])
        theta = fold_in(bag, phi)
        sound = _sound(bag, phi, theta)
    return phi, theta


def fold_in(bag: csr_array, phi: Matrix, sparsing: float = _THETA_SPARSING) -> Matrix:
    """Documents' weights under fixed topics. A row depends on its own document alone, and is 0 if that has no terms."""
    # Starting near the most similar topics saves most of the rounds that a uniform start needs.
    theta = product(bag, _unit_columns(phi))
    theta /= theta.max(axis=1, keepdims=True) + _TINY
    theta *= theta
    theta *= theta
    refine(bag, theta, phi, _FOLD_IN_ROUNDS, sparsing)
    return theta


def place(bag: csr_array, phi: Matrix) -> Matrix:
    """The weights that documents are given in the end. A term counts by the root of the number of topics that share it.

    A topic's own words come in bursts, so each says less than it seems to. Shared ones tell what kind of news it is.
    """
    breadth = phi.sum(axis=1) / (np.linalg.norm(phi, axis=1) + _TINY)
    return fold_in(csr_array((bag.data * breadth[bag.indices], bag.indices, bag.indptr), bag.shape), phi, sparsing=0)


def _em(bag: csr_array, start: Matrix) -> Matrix:
    phi = np.ascontiguousarray(start + _SMOOTHING * start.mean(axis=0))
    phi /= phi.sum(axis=0)
    theta = np.ones((bag.shape[0], phi.shape[1]), np.float32)
    by_term = bag.T.tocsr()
    mass = by_term.sum(axis=1)[:, None]
    for _ in range(_PASSES):
        refine(bag, theta, phi, 1, _THETA_SPARSING)
        refine(by_term, phi, theta, 1, _PHI_SPARSING)
        # Now phi holds each topic's share of each term. Decorrelation: the smaller that is, the more of it is lost.
        phi *= np.sqrt(np.sqrt(phi))
        phi *= mass
        phi /= phi.sum(axis=0) + _TINY
    return phi


def _sound(bag: csr_array, phi: Matrix, theta: Matrix) -> NDArray[np.bool_]:
    """Which topics are the main one of some document, and no copy of an earlier such topic."""
    main = theta.argmax(axis=1)
    strength = theta[np.arange(len(main)), main]
    order = np.argsort(-strength, kind="stable")
    leading = np.bincount(main, strength, phi.shape[1]) > 0
    # It must lead in the final weights too, which its purest document nearly always shows.
    placed = _leading(place(bag[order[np.unique(main[order], return_index=True)[1]]], phi))
    if (leading & ~placed).any():
        placed = _leading(place(bag, phi))
    leading &= placed if (leading & placed).any() else leading.cumsum() == 1
    unit = _unit_columns(phi)
    alike = product(csr_array(unit).T.tocsr(), unit) > _DUPLICATE_COSINE
    sound: NDArray[np.bool_] = leading & ~np.tril(alike & leading, -1).any(axis=1)
    return sound


def _leading(theta: Matrix) -> NDArray[np.bool_]:
    return np.bincount(theta.argmax(axis=1), theta.any(axis=1), theta.shape[1]) > 0


def _worst_explained(bag: csr_array, phi: Matrix, count: int) -> Matrix:
    """Terms by documents, for the distinct documents that are least like any topic."""
    likeness = product(unit_rows(bag), _unit_columns(phi)).max(axis=1)
    filled = np.flatnonzero(np.diff(bag.indptr))
    worst: Matrix = bag[filled[np.unique(likeness[filled], return_index=True)[1][:count]]].T.toarray()
    return worst


def _unit_columns(phi: Matrix) -> Matrix:
    unit: Matrix = phi / (np.sqrt(np.einsum("ij,ij->j", phi, phi)) + _TINY)
    return unit
