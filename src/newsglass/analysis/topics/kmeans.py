"""Spherical k-means, which gives the topics their start."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.topics.kernels import Matrix, product

_DOCUMENTS_PER_CLUSTER = 150
_ROUNDS = 8


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    data = matrix.data / lengths.repeat(np.diff(matrix.indptr))
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def membership(labels: NDArray[np.integer], groups: int) -> csr_array:
    """Groups by items: multiplying by it sums each group's rows."""
    places = labels.astype(np.int32), np.arange(len(labels), dtype=np.int32)
    return csr_array((np.ones(len(labels), np.float32), places), shape=(groups, len(labels)))


def cluster(bag: csr_array, clusters: int, random: np.random.Generator) -> Matrix:
    """Terms by clusters: the sum of each cluster's documents."""
    sample = random.permutation(bag.shape[0])[: _DOCUMENTS_PER_CLUSTER * clusters]
    documents = unit_rows(bag[sample])
    centres = documents[:clusters]
    for _ in range(_ROUNDS):
        labels = product(documents, unit_rows(centres).T.toarray()).argmax(axis=1)
        centres = membership(labels, clusters) @ documents
    return centres.T.toarray(order="C")
