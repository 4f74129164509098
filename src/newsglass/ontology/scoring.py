"""From counts of concepts to scores. Each function returns what every concept adds to every document's score."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Values = NDArray[np.floating]

# Where titles are not scored apart, a mention in one counts as this many in the text.
_TITLE_WEIGHT = 2
_K1 = 1.5
_B = 0.75


def by_document(counts: csr_array) -> csr_array:
    """From rows of titles and texts in turn."""
    return _TITLE_WEIGHT * counts[::2] + counts[1::2]


def frequencies(counts: csr_array) -> NDArray[np.int64]:
    """How many documents have each column."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def bm25_rarity(documents: NDArray[np.integer], total: int) -> Values:
    return np.log1p((total - documents + 0.5) / (documents + 0.5))


def cosine_rarity(documents: NDArray[np.integer], total: int) -> Values:
    return np.log((1 + total) / (1 + documents)) + 1


def bm25(counts: csr_array, lengths: Values, weights: Values) -> csr_array:
    """`lengths` are relative to the usual one, at which a single mention scores the concept's weight."""
    damping = np.repeat(_K1 * (1 - _B + _B * lengths), np.diff(counts.indptr))
    return _like(counts, counts.data * (_K1 + 1) / (counts.data + damping) * weights[counts.indices])


def tf_idf(counts: csr_array, rarity: Values) -> csr_array:
    return _like(counts, (1 + np.log(counts.data)) * rarity[counts.indices])


def cosine(counts: csr_array, norms: Values, weights: Values) -> csr_array:
    """`norms` are the lengths of the documents' TF-IDF vectors over all their words."""
    documents = frequencies(counts)
    rarity = cosine_rarity(documents, counts.shape[0])
    query = weights * rarity * (documents > 0)
    parts = tf_idf(counts, rarity).data * query[counts.indices] / (np.linalg.norm(query) or 1)
    return _like(counts, parts / np.repeat(np.maximum(norms, 1), np.diff(counts.indptr)))


def _like(counts: csr_array, values: Values) -> csr_array:
    return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
