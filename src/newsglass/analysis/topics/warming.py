"""The start of a retraining: an older model's topics, with room made for the subjects that it lacks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.topics.artm import fold_in
from newsglass.analysis.topics.kernels import Matrix, product
from newsglass.analysis.topics.kmeans import cluster, membership, unit_rows
from newsglass.analysis.topics.model import TopicModel, spell_out
from newsglass.analysis.topics.vocabulary import Vocabulary

# What comes next will resemble the new documents, so together they count as much as the old; each at most this much.
_MOST_WEIGHT = 3
# The share of the old documents, those explained worst, among which subjects are sought too.
_DOUBTFUL = 0.1
# A topic that people know gives way only to one that explains this many times as much.
_MARGIN = 1.5
_REPLACED = 0.08


@dataclass(frozen=True)
class Start:
    model: TopicModel
    known: int
    """How many of the documents, from the first, are older than the model."""


def carry_over(model: TopicModel, vocabulary: Vocabulary, modelled: NDArray[np.int64]) -> Matrix:
    """The model's topics over the modelled terms of another vocabulary."""
    rows = {term: row for row, term in enumerate(spell_out(model.words, model.phrases))}
    terms = spell_out(vocabulary.words.to_list(), vocabulary.phrases)
    found = np.array([rows.get(terms[term], -1) for term in modelled])
    phi: Matrix = model.phi[np.maximum(found, 0)].toarray()
    phi[found < 0] = 0
    return phi


def warm_start(bag: csr_array, old: Matrix, known: int, topics: int, seed: int) -> Matrix | None:
    """Terms by topics. Clusters of documents take the free places, and those of topics that are hardly needed."""
    documents = unit_rows(bag)
    theta = fold_in(bag[:known], old)
    if not len(placed := np.flatnonzero(theta.any(axis=1))):
        return None
    # Each topic starts as the sum of its documents, like a cluster. Its own weights are decorrelated already: they
    # would grow sharper with every retraining, and leave all the common words to the newcomers.
    leading, labels = np.unique(theta.argmax(axis=1)[placed], return_inverse=True)
    centres = (membership(labels, len(leading)) @ documents[placed]).T.toarray(order="C")
    cosines = _cosines(documents, centres)
    worst = np.argsort(np.where(np.diff(bag.indptr), cosines.max(axis=1), np.inf), kind="stable")
    # With many free places, any topic may be worth dividing.
    doubtful = worst[: int(len(worst) * max(_DOUBTFUL, 2 - 2 * len(leading) / topics)) + 1]
    fresh = np.arange(bag.shape[0]) >= known
    clusters = cluster(bag[np.union1d(np.flatnonzero(fresh), doubtful)], topics, np.random.default_rng(seed))
    weights = np.where(fresh, np.clip(known / max(1, fresh.sum()), 1, _MOST_WEIGHT), 1)
    spare = max(1, round(len(leading) * max(_REPLACED, fresh.mean() ** 2)))
    kept, added = _choose(cosines, _cosines(documents, clusters), weights, topics, spare)
    return np.hstack([centres[:, kept], clusters[:, added]])


def _cosines(documents: csr_array, centres: Matrix) -> Matrix:
    return product(documents, centres / np.linalg.norm(centres, axis=0))


def _choose(
    old: Matrix, offered: Matrix, weights: NDArray[np.float64], topics: int, spare: int
) -> tuple[list[int], list[int]]:
    """The old topics to keep and the clusters to add, so that documents lie closest to their nearest one."""
    kept, added = list(range(old.shape[1])), list[int]()
    # How near each document is to what has been added.
    served = np.zeros(len(old), np.float32)
    while len(kept) > topics:
        kept.pop(int(_losses(old[:, kept], served, weights).argmin()))
    best = old[:, kept].max(axis=1)
    rows, columns = np.nonzero(offered > best[:, None])
    nearer = offered[rows, columns]
    while len(rows):
        gains = np.bincount(columns, weights[rows] * np.maximum(nearer - np.maximum(best, served)[rows], 0))
        chosen = int(gains.argmax())
        if not gains[chosen]:
            break
        served = np.maximum(served, offered[:, chosen])
        if len(kept) + len(added) == topics:
            # Judged as things stand before the addition: a cluster that only repeats a topic must not unseat it.
            losses = _losses(old[:, kept], offered[:, added].max(axis=1, initial=0), weights)
            if not spare or gains[chosen] < _MARGIN * losses.min(initial=np.inf):
                break
            kept.pop(int(losses.argmin()))
            spare -= 1
        added.append(chosen)
    return kept, added


def _losses(cosines: Matrix, served: Matrix, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """How much farther each topic's documents would lie without it. `cosines` is overwritten."""
    if not cosines.shape[1]:
        return np.zeros(0)
    nearest = np.arange(len(cosines)), cosines.argmax(axis=1)
    best = cosines[nearest]
    cosines[nearest] = 0
    lost = np.maximum(best - np.maximum(cosines.max(axis=1), served), 0)
    return np.bincount(nearest[1], weights * lost, cosines.shape[1]).astype(np.float64)
