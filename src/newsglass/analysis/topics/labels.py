"""Words and names for topics and themes."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.topics.kernels import Matrix
from newsglass.analysis.topics.model import Label
from newsglass.analysis.topics.spelling import Spelling

_WORDS = 20
_WORDS_IN_NAME = 3
_NAME_LENGTH = 48


def leading_terms(phi: Matrix) -> NDArray[np.int64]:
    """For each topic, its strongest terms, with some to spare for those that turn out to be spelt alike."""
    return np.argsort(-phi.T, axis=1, kind="stable")[:, : _WORDS + 5]


def label_all(phi: Matrix, leaders: NDArray[np.int64], spellings: Mapping[int, Spelling]) -> tuple[Label, ...]:
    """A label for each column of `phi`. No two names are made of the same words."""
    labels, taken = [], set[frozenset[str]]()
    for topic, terms in enumerate(leaders.tolist()):
        shown: dict[str, tuple[Spelling, float]] = {}
        for term in terms:
            if phi[term, topic] > 0 and len(shown) < _WORDS:
                shown.setdefault(spellings[term].text.casefold(), (spellings[term], float(phi[term, topic])))
        words, weights = zip(*shown.values(), strict=True)
        name = _name(sorted(shown.values(), key=lambda pair: -pair[1] * (1 if pair[0].nominal else 0.5)), taken)
        if frozenset(name) in taken:
            name.append(str(topic + 1))
        taken.add(frozenset(name))
        labels.append(Label(", ".join(name), tuple(word.text for word in words), weights))
    return tuple(labels)


def _name(candidates: list[tuple[Spelling, float]], taken: set[frozenset[str]]) -> list[str]:
    name: list[str] = []
    said: set[str] = set()
    for word, _ in candidates:
        if word.parts & said:
            continue
        full = len(name) >= _WORDS_IN_NAME or (len(name) > 1 and len(", ".join([*name, word.text])) > _NAME_LENGTH)
        if full and frozenset(name) not in taken:
            break
        name.append(word.text)
        said |= word.parts
    return name
