"""Spherical k-means, which gives the topics their start."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.topics.kernels import Matrix, product

_Labels = NDArray[np.int64]

_ENTRIES_PER_CLUSTER = 10_000
# Random seeds miss small subjects and split large ones. Starting with too many clusters and merging them does neither.
_SURPLUS = 3
_ROUNDS_BEFORE_MERGING = 3
_ROUNDS_AFTER_MERGING = 4


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    data = matrix.data / lengths.repeat(np.diff(matrix.indptr))
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def membership(labels: NDArray[np.integer], groups: int) -> csr_array:
    """Groups by items: multiplying by it sums each group's rows."""
    places = labels.astype(np.int32), np.arange(len(labels), dtype=np.int32)
    return csr_array((np.ones(len(labels), np.float32), places), shape=(groups, len(labels)))


def cluster(bag: csr_array, clusters: int, random: np.random.Generator) -> Matrix:
    """Terms by clusters: the sum of each cluster's documents. There are fewer only if distinct documents are."""
    documents = unit_rows(_sample(bag, clusters, random))
    seeds = min(_SURPLUS * clusters, documents.shape[0])
    labels = product(documents, documents[:seeds].T.toarray(order="C")).argmax(axis=1)
    labels[:seeds] = np.arange(seeds)
    for _ in range(_ROUNDS_BEFORE_MERGING):
        labels = _reassign(documents, labels)
    labels = _merge(_sums(documents, labels), clusters)[labels]
    for _ in range(_ROUNDS_AFTER_MERGING):
        labels = _reassign(documents, labels)
    centres: Matrix = _sums(documents, labels).T.toarray(order="C")
    return centres


def _sample(bag: csr_array, clusters: int, random: np.random.Generator) -> csr_array:
    """Enough documents in random order, none of them empty and no two the same."""
    _, distinct = np.unique(bag @ random.random(bag.shape[1], np.float32), return_index=True)
    lengths = np.diff(bag.indptr)
    order = random.permutation(np.sort(distinct[lengths[distinct] > 0]))
    enough = np.searchsorted(lengths[order].cumsum(), _ENTRIES_PER_CLUSTER * clusters)
    return bag[order[: max(enough, 50 * clusters)]]


def _sums(documents: csr_array, labels: _Labels) -> csr_array:
    return membership(labels, labels.max() + 1) @ documents


def _reassign(documents: csr_array, labels: _Labels) -> _Labels:
    sums = _sums(documents, labels)
    lengths = np.sqrt(sums.power(2).sum(axis=1))
    cosines = product(documents, unit_rows(sums).T.toarray(order="C"))
    # A document is compared with its cluster without itself, or its own rare words would hold it there for ever.
    own, length = (np.arange(len(labels)), labels), lengths[labels]
    dots = cosines[own] * length
    cosines[own] = (dots - 1) / np.sqrt(np.maximum(length**2 - 2 * dots + 1, 1e-4))
    # Each cluster keeps its most typical document, so that none runs empty.
    order = np.argsort(-cosines[own], kind="stable")
    typical = order[np.unique(labels[order], return_index=True)[1]]
    moved: _Labels = cosines.argmax(axis=1)
    moved[typical] = labels[typical]
    return moved


def _merge(sums: csr_array, clusters: int) -> _Labels:
    """Each cluster's group, joining at each step the two whose union loses least of the k-means objective."""
    dots = product(sums, sums.T.toarray(order="C")).astype(np.float64)
    groups = np.arange(len(dots))

    def losses(of: int) -> NDArray[np.float64]:
        squares = dots.diagonal()
        loss = np.sqrt(squares[of]) + np.sqrt(squares) - np.sqrt(squares[of] + squares + 2 * dots[of])
        return np.where((groups == np.arange(len(dots))) & (groups != of), loss, np.inf)

    loss = np.array([losses(group) for group in range(len(dots))], np.float32)
    for _ in range(len(dots) - clusters):
        kept, gone = divmod(int(loss.argmin()), len(dots))
        dots[kept] += dots[gone]
        dots[:, kept] += dots[:, gone]
        groups[groups == gone] = kept
        loss[gone] = loss[:, gone] = np.inf
        loss[kept] = loss[:, kept] = losses(kept)
    return np.unique(groups, return_inverse=True)[1]
