"""Words and names for topics and themes."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.topics.kernels import Matrix, product
from newsglass.analysis.topics.kmeans import membership
from newsglass.analysis.topics.model import Label
from newsglass.analysis.topics.spelling import Spelling

_Ranking = list[tuple[Spelling, float]]

_WORDS = 20
_LEAST_WORDS = 10
# Different terms may turn out to be spelt alike.
_CANDIDATES = _WORDS + 5
_WORDS_IN_NAME = 3
_NAME_LENGTH = 44


def label(
    phi: Matrix, parents: NDArray[np.int64], shares: Matrix, spell: Callable[[NDArray[np.int64]], list[Spelling]]
) -> tuple[tuple[Label, ...], tuple[Label, ...]]:
    """The labels of the topics and of the themes. `spell` is asked for the rows of `phi` that will be shown."""
    themes = _theme_terms(phi, parents, shares)
    weights = np.vstack([phi.T, themes])
    # A topic of a few short documents has too few words of its own, and borrows from its theme, then from the corpus.
    borrowed = np.vstack([themes[parents], themes]) + 1e-3 * themes.mean(axis=0)
    leaders = np.argsort(-np.where(weights > 0, weights, borrowed - 2), axis=1, kind="stable")[:, :_CANDIDATES]
    shown = np.unique(leaders)
    spellings = dict(zip(shown.tolist(), spell(shown), strict=True))
    rankings = [
        _distinct((spellings[term], float(row[term])) for term in terms)
        for row, terms in zip(weights, leaders.tolist(), strict=True)
    ]
    return tuple(_labels(rankings[: len(parents)])), tuple(_labels(rankings[len(parents) :]))


def _theme_terms(phi: Matrix, parents: NDArray[np.int64], shares: Matrix) -> Matrix:
    """Themes by terms. Adding square roots favours the words that a theme's topics have in common."""
    terms = product(membership(parents, parents.max() + 1), np.sqrt(phi * shares).T) ** 2
    terms *= np.sqrt(terms / (terms.sum(axis=0) + np.float32(1e-20)))
    terms /= terms.sum(axis=1, keepdims=True)
    return terms


def _distinct(candidates: Iterable[tuple[Spelling, float]]) -> _Ranking:
    shown: dict[str, tuple[Spelling, float]] = {}
    for word, weight in candidates:
        if len(shown) < (_WORDS if weight else _LEAST_WORDS):
            shown.setdefault(word.text.casefold(), (word, weight))
    return list(shown.values())


def _labels(rankings: list[_Ranking]) -> Iterator[Label]:
    taken: set[frozenset[str]] = set()
    for number, ranking in enumerate(rankings, 1):
        name = _name(ranking, taken)
        if frozenset(name) in taken:
            name.append(f"#{number}")
        taken.add(frozenset(name))
        yield Label(", ".join(name), tuple(word.text for word, _ in ranking), tuple(weight for _, weight in ranking))


def _name(ranking: _Ranking, taken: set[frozenset[str]]) -> list[str]:
    """A few strong words that do not repeat one another, nouns before others, and more if those are `taken`."""
    name: list[str] = []
    said: set[str] = set()
    for word, weight in sorted(ranking, key=lambda pair: -pair[1] * (1 if pair[0].nominal else 0.4)):
        if not weight or any(_akin(part, other) for part in word.parts for other in said):
            continue
        full = len(name) >= _WORDS_IN_NAME or (len(name) > 1 and len(", ".join([*name, word.text])) > _NAME_LENGTH)
        if full and frozenset(name) not in taken:
            break
        name.append(word.text)
        said |= word.parts
    return name


def _akin(first: str, second: str) -> bool:
    """Whether two terms seem to share a root, as China and Chinese do."""
    root = min(6, max(4, min(len(first), len(second)) - 1))
    return first[:root] == second[:root]
