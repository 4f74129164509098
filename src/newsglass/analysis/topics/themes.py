"""Grouping topics into themes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist

from newsglass.analysis.topics.kernels import Matrix, product
from newsglass.analysis.topics.kmeans import unit_rows

# How far the number of themes may lie from the usual one before they are drawn anew.
_LEEWAY = 1.5


def group(phi: Matrix, weights: csr_array) -> NDArray[np.int64]:
    """Each topic's theme. Topics belong together when they share words and documents."""
    topics = phi.shape[1]
    if topics < 3:
        return np.arange(topics)
    roots = np.sqrt(phi)
    shared_words = product(csr_array(roots.T), roots)
    presence = unit_rows(weights.T.tocsr().sqrt())
    likeness = shared_words + (presence @ presence.T).toarray()
    np.fill_diagonal(likeness, 0)
    np.fill_diagonal(likeness, likeness.max(axis=1))
    # Topics are compared by whom they resemble, which places a narrow topic as surely as a broad one.
    profiles = likeness / (np.linalg.norm(likeness, axis=1, keepdims=True) + 1e-20)
    themes: NDArray[np.int64] = cut_tree(linkage(pdist(profiles), "ward"), _theme_count(topics)).ravel()
    return themes


def keep_groups(phi: Matrix, old: Matrix, parents: Sequence[int]) -> NDArray[np.int64] | None:
    """Each topic joins the theme of the old topic most like it, unless that gives far too few themes or too many."""
    nearest = product(csr_array(np.sqrt(phi).T), np.sqrt(old)).argmax(axis=1)
    kept, themes = np.unique(np.array(parents)[nearest], return_inverse=True)
    usual = _theme_count(phi.shape[1])
    return themes if usual / _LEEWAY <= len(kept) <= usual * _LEEWAY else None


def _theme_count(topics: int) -> int:
    return min(topics - 1, round(1.5 * topics**0.5))
