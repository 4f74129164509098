"""Where a new model's topics come from."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.passages import Passages
from newsglass.analysis.topics.inference import infer
from newsglass.analysis.topics.kmeans import unit_rows
from newsglass.analysis.topics.matching import match, topic_words
from newsglass.analysis.topics.model import TopicModel

Kind = Literal["same", "split", "merged", "new"]

# The share of its documents that a topic keeps, and of the new one's that are those.
_SAME = 0.6
# An old topic is a source of a new one if it gives it this share of its documents, or half of its own.
_SOURCE = 0.2
# The cosine of word weights below which a topic only took in documents that had been misplaced for want of it.
_RELATED = 0.25


@dataclass(frozen=True)
class Descent:
    kind: Kind
    sources: dict[int, float] = field(default_factory=dict)
    """The old topics that it comes from, by index, with shares that sum to 1."""
    namesake: int | None = None
    """The old topic whose words it continues, and whose name therefore fits it."""
    heir_of: int | None = None
    """The old topic that it can stand for, alone or with other heirs: most documents of each side are the other's."""


def trace(old: TopicModel, new: TopicModel, passages: Passages) -> list[Descent]:
    """For each new topic. It is judged by its words, and by where some documents older than both models went."""
    flows = np.zeros((len(new.topics), len(old.topics)))
    np.add.at(flows, (infer(new, passages).argmax(axis=1), infer(old, passages).argmax(axis=1)), 1)
    matched = match(old, new).topics
    # So that words alone decide for a topic that leads in none of these documents.
    flows[list(matched), list(matched.values())] += 1
    received = flows / np.maximum(flows.sum(axis=1, keepdims=True), 1)
    given = flows / np.maximum(flows.sum(axis=0), 1)
    before, after = (unit_rows(words.tocsr()) for words in topic_words(old, new))
    heirs = received > 0.5
    heirs &= (given * heirs).sum(axis=0) > 0.5
    heir_of = {int(heir): int(topic) for heir, topic in np.argwhere(heirs)}
    return [
        replace(_descent(received[i], given[i], matched.get(i), before, after[[i]]), heir_of=heir_of.get(i))
        for i in range(len(new.topics))
    ]


def _descent(
    received: NDArray[np.float64], given: NDArray[np.float64], namesake: int | None, old: csr_array, words: csr_array
) -> Descent:
    if namesake is not None and min(received[namesake], given[namesake]) >= _SAME:
        return Descent("same", {namesake: 1.0}, namesake)
    shares = received * ((received >= _SOURCE) | (given >= 0.5) | (np.arange(len(given)) == namesake))
    mixture = shares @ old
    if namesake is None and (words @ mixture)[0] <= _RELATED * np.linalg.norm(mixture):
        return Descent("new")
    sources = {int(source): float(shares[source] / shares.sum()) for source in np.flatnonzero(shares)}
    return Descent("merged" if len(sources) > 1 or given[shares.argmax()] >= _SAME else "split", sources, namesake)
