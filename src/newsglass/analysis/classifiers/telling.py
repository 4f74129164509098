"""The words and pairs that speak most for each class."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.classifiers.lemmas import Lemmas
from newsglass.analysis.classifiers.vocabulary import PAIR, WORD, Vocabulary

_SHOWN = 12
_PAIRS_READ = 1_000_000


def telling_words(
    lemmas: Lemmas, vocabulary: Vocabulary, words: csr_array, truth: NDArray[np.bool_]
) -> list[list[str]]:
    """By a feature's mean weight in the class, times the logarithm of how much more that is than outside it."""
    is_word = np.array([term[:1].isalpha() and len(term) > 1 for term in lemmas.terms], np.bool_)
    # A feature's first and second term. The last row takes the writes for those that have no column.
    terms = np.full((len(vocabulary) + 1, 2), -1)
    used = lemmas.ids[is_word[lemmas.ids]][::-1]
    terms[vocabulary.find(WORD, lemmas.keys)[used], 0] = used
    step = len(lemmas.ids) // _PAIRS_READ + 1
    places, keys = lemmas.pairs[0][::step], lemmas.pairs[1][::step]
    pairs = np.stack([lemmas.ids[places], lemmas.ids[places + 1]], axis=1)
    wordy = is_word[pairs].all(axis=1)
    terms[vocabulary.find(PAIR, keys[wordy])] = pairs[wordy]
    columns = np.flatnonzero(terms[:-1, 0] >= 0)
    sums, sizes = (words.T @ truth.astype(np.float32))[columns], truth.sum(axis=0)
    inside, outside = sums / sizes, (words.sum(axis=0)[columns, None] - sums) / np.maximum(len(truth) - sizes, 1)
    strengths = inside * np.log((inside + 1e-4) / (outside.clip(0) + 1e-4) / 2).clip(0)
    found = []
    for strength in strengths.T:
        best = np.argsort(-strength)[: 2 * _SHOWN]
        shown = (" ".join(lemmas.shown[t] for t in terms[columns[at]] if t >= 0) for at in best if strength[at] > 0)
        found.append(list(dict.fromkeys(shown))[:_SHOWN])
    return found
