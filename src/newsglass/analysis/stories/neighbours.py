"""Finds the documents that are worth comparing, at a fixed cost for each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.stories.likeness import Scene, compare
from newsglass.analysis.stories.vectors import Floats, Ints, Vectors
from newsglass.compiling import kernel, subroutine

_KEYS = 14
# So a rare word finds a document from long ago, and a common one only the latest.
_NEAREST_WITH_KEY = 20
_NEIGHBOURS = 8


class Index(NamedTuple):
    """Each document's strongest features, its keys, as entries in the order of feature and then of time."""

    features: Ints
    documents: Ints
    weights: Floats
    entries: Ints
    """The entries of each document."""


class Links(NamedTuple):
    pairs: Ints
    likeness: Floats
    cosine: Floats


def index_of(vectors: Vectors, places_in_time: NDArray[np.int64]) -> Index:
    features, weights = _keys(vectors)
    order = np.argsort((features.astype(np.int64) << 32 | places_in_time[:, None]).ravel(), kind="stable")
    entries = np.empty(len(order), np.int32)
    entries[order] = np.arange(len(order))
    documents = (order // _KEYS).astype(np.int32)
    return Index(features.ravel()[order], documents, weights.ravel()[order], entries.reshape(-1, _KEYS))


def find_links(vectors: Vectors, scene: Scene, index: Index, seekers: NDArray[np.int64], groups: Ints) -> Links:
    """For each seeker, the documents most like it outside its own group."""
    others, found = _neighbours(vectors, scene, index, seekers, groups)
    seeker, rank = np.nonzero(others >= 0)
    pairs = np.sort(np.column_stack([seekers[seeker], others[seeker, rank]]), axis=1)
    _, distinct = np.unique(pairs[:, 0] << 32 | pairs[:, 1], return_index=True)
    return Links(pairs[distinct].astype(np.int32), *found[seeker[distinct], rank[distinct]].T)


@subroutine
def _offer(items: Ints, values: Floats, item: int, value: float) -> None:
    """Put an item in its place in a list that holds the greatest values, in place of the least."""
    at = len(items) - 1
    while at and values[at - 1] < value:
        items[at], values[at] = items[at - 1], values[at - 1]
        at -= 1
    items[at], values[at] = item, value


@kernel()
def _keys(vectors: Vectors) -> tuple[Ints, Floats]:
    shape = len(vectors.starts) - 1, _KEYS
    features, weights = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
    for document in range(shape[0]):
        for slot in range(vectors.starts[document], vectors.starts[document + 1]):
            feature, weight = vectors.features[slot], vectors.weights[slot]
            if weight > weights[document, -1] and vectors.documents_with[feature] > 1:
                _offer(features[document], weights[document], feature, weight)
    return features, weights


@kernel()
def _neighbours(
    vectors: Vectors, scene: Scene, index: Index, seekers: NDArray[np.int64], groups: Ints
) -> tuple[Ints, Floats]:
    others = np.full((len(seekers), _NEIGHBOURS), -1, np.int32)
    found = np.zeros((len(seekers), _NEIGHBOURS, 2), np.float32)
    shared, best = np.zeros(len(groups), np.float32), np.zeros(_NEIGHBOURS, np.float32)
    met = np.zeros(2 * _KEYS * _NEAREST_WITH_KEY, np.int32)
    for at in range(len(seekers)):
        seeker, count = seekers[at], 0
        for own in index.entries[seeker]:
            feature = index.features[own]
            if feature < 0:
                break
            for entry in range(max(0, own - _NEAREST_WITH_KEY), min(len(index.features), own + _NEAREST_WITH_KEY + 1)):
                other = index.documents[entry]
                if index.features[entry] == feature and groups[other] != groups[seeker]:
                    if shared[other] == 0:
                        met[count] = other
                        count += 1
                    shared[other] += index.weights[own] * index.weights[entry]
        best[:] = 0
        for other in met[:count]:
            if shared[other] > best[-1]:
                _offer(others[at], best, other, shared[other])
            shared[other] = 0
        compare(vectors, scene, seeker, others[at, : min(count, _NEIGHBOURS)], found[at])
    return others, found
