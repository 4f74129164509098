"""New topics: documents that the words of the earlier weeks explain poorly, and that resemble each other."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from newsglass.analysis.alerts.bursts import Surge, surges
from newsglass.analysis.alerts.marks import Marks
from newsglass.analysis.alerts.surprise import STEADY_ODDS, Floats
from newsglass.analysis.alerts.window import Ints, Window

_LEAST_RATIO = 8
# A word that headlines do not use is a date, a byline or a new footer.
_LEAST_HEADLINES = 0.25
# How much more alike than any two documents of those days two of the group must be, apart from the word itself.
_LEAST_LIKENESS = 2
_MOST_WORDS = 8
# Most words are too rare ever to be far above their share, and a chance heap seldom has headlines and likeness too.
# With shuffled dates, about one in a hundred of the heaps that the bound on the chance allows for gets through.
_SIFTED = 100


@dataclass(frozen=True, eq=False)
class Words:
    """Which document of the stream has which term: in its headline or opening, and in its headline."""

    openings: Marks
    headlines: Marks


@dataclass(frozen=True, eq=False)
class Profile:
    """What sets some documents apart, strongest first, and the documents from the most typical down."""

    terms: Ints
    documents: Ints


def new_topics(window: Window, words: Words, chance: float, least_share: float) -> list[Surge]:
    found = surges(window, words.openings, chance * _SIFTED, _LEAST_RATIO, least_share, STEADY_ODDS)
    found = [s for s in found if words.headlines.count(s.documents)[s.series] >= _LEAST_HEADLINES * len(s.documents)]
    if not found:
        return []
    rarity = np.log((len(window.documents) + 1) / (words.openings.count_history(window.documents) + 0.5))
    return [surge for surge in found if _resemble(window, words.openings.matrix, surge, rarity)]


def profile(words: Words, documents: Ints, earlier: slice) -> Profile:
    own = words.openings.count(documents)
    usual = (words.openings.count_history(earlier) + 1) / (earlier.stop - earlier.start + 2) * len(documents)
    weights = (own + words.headlines.count(documents)) * np.log(np.maximum(own / usual, 1))
    weights[own < min(2, len(documents))] = 0
    terms = np.flatnonzero(weights)
    terms = terms[np.argsort(-weights[terms], kind="stable")[:_MOST_WORDS]]
    # Sorted, or two documents with the same words could differ by the rounding of their sums.
    opening, headline = (
        marks.matrix[documents].sorted_indices() @ weights for marks in (words.openings, words.headlines)
    )
    typical = opening + 2 * headline
    return Profile(terms, documents[np.argsort(-typical, kind="stable")])


def _resemble(window: Window, marks: csr_array, surge: Surge, rarity: Floats) -> bool:
    weights = rarity.copy()
    weights[surge.series] = 0
    others = np.setdiff1d(window.judged, surge.documents)
    # An event that fills the day is compared with the days before it.
    others = np.concatenate([window.documents[max(0, window.split - len(window.judged)) : window.split], others])
    return _likeness(marks[surge.documents], weights) >= _LEAST_LIKENESS * _likeness(marks[others], weights)


def _likeness(marks: csr_array, weights: Floats) -> float:
    """The mean cosine of two different documents."""
    lengths = np.sqrt(marks @ weights**2)
    summed = weights * (marks.T @ (1 / np.maximum(lengths, 1e-9)))
    return float(summed @ summed - np.count_nonzero(lengths)) / max(len(lengths) * (len(lengths) - 1), 1)
