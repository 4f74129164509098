"""From lemmas to weighted features: TF-IDF, with each kind of feature scaled to a length of its own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.classifiers.lemmas import Ints, Keys, Lemmas, mixed, spanned

WORD, PAIR, TITLE, OPENING, PIECE = range(5)
_LENGTHS = np.array([1, 0.8, 0.4, 0.5, 1], np.float32)
_OPENING_TOKENS = 50
# Pieces of words make up for a small set's lack of words. A large one gains nothing from them, and is slowed.
_PIECES_BELOW_TOKENS = 1_000_000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`keys` are sorted, and `columns` has the column of each. Columns go from the commonest feature to the rarest."""

    keys: Keys
    columns: NDArray[np.int32]
    kinds: NDArray[np.uint8]
    idf: NDArray[np.float32]
    # The length of each kind in a text's row, which is 0 for one that is not in use.
    lengths: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.keys)

    def features(self, lemmas: Lemmas) -> csr_array:
        return self.weighted(self.counts(lemmas))

    def find(self, kind: int, keys: Keys) -> NDArray[np.int32]:
        """The column of each key, or -1."""
        if not len(self):
            return np.full(len(keys), -1, np.int32)
        salted = _salted(kind, keys)
        places = np.minimum(np.searchsorted(self.keys, salted), len(self) - 1)
        return np.where(self.keys[places] == salted, self.columns[places], np.int32(-1))

    def counts(self, lemmas: Lemmas) -> csr_array:
        rows, columns = [], []
        for kind, places, keys, picks in _occurrences(lemmas, self.lengths):
            found = self.find(kind, keys)[picks]
            rows.append((lemmas.parts[places][found >= 0] // 2).astype(np.int32))
            columns.append(found[found >= 0])
        if self.lengths[PIECE]:
            terms, keys = lemmas.pieces
            found = self.find(PIECE, keys)
            sizes = np.bincount(terms[found >= 0], minlength=len(lemmas.terms))
            rows.append(np.repeat((lemmas.parts // 2).astype(np.int32), sizes[lemmas.ids]))
            columns.append(found[found >= 0][spanned((sizes.cumsum() - sizes)[lemmas.ids], sizes[lemmas.ids])])
        cells = np.concatenate(rows), np.concatenate(columns)
        return csr_array((np.ones(len(cells[0]), np.float32), cells), (len(lemmas), len(self)))

    def weighted(self, counts: csr_array, counted: NDArray[np.bool_] | None = None) -> csr_array:
        """Only the `counted` columns add to a row's length."""
        values = (1 + np.log(counts.data)) * self.idf[counts.indices]
        kinds = self.kinds[counts.indices]
        groups = np.repeat(np.arange(counts.shape[0]) * len(_LENGTHS), np.diff(counts.indptr)) + kinds
        squares = values**2 if counted is None else values**2 * counted[counts.indices]
        norms = np.sqrt(np.maximum(np.bincount(groups, squares), self.idf.max(initial=1) ** 2)).astype(np.float32)
        values *= self.lengths[kinds] / norms[groups]
        return csr_array((values, counts.indices, counts.indptr), counts.shape)

    def familiar(self, lemmas: Lemmas, among: NDArray[np.bool_] | None = None) -> NDArray[np.float64]:
        """The share of each text's words that are known, or are `among` these columns."""
        found = self.find(WORD, lemmas.keys)
        is_word = np.array([term[:1].isalpha() for term in lemmas.terms], np.bool_)
        known = is_word & (found >= 0 if among is None else np.append(among, False)[found])
        counts, totals = (np.bincount(lemmas.parts // 2, flags[lemmas.ids], len(lemmas)) for flags in (known, is_word))
        return counts / np.maximum(totals, 1)


def fit_vocabulary(lemmas: Lemmas, titles: bool, size: int) -> tuple[Vocabulary, csr_array, float]:
    """The vocabulary, the texts' features, and the share of a new text's words that it can be expected to know."""
    lengths = _LENGTHS.copy()
    lengths[TITLE] *= titles and bool((lemmas.parts % 2 == 0).any())
    lengths[PIECE] *= len(lemmas.ids) < _PIECES_BELOW_TOKENS
    found = {kind: _seen(keys[picks], 1 + (kind == PAIR)) for kind, _, keys, picks in _occurrences(lemmas, lengths)}
    if lengths[PIECE]:
        found[PIECE] = _seen(lemmas.pieces[1], 1)
    keys = np.concatenate([_salted(kind, own) for kind, own in found.items()])
    kinds = np.repeat(list(found), list(map(len, found.values()))).astype(np.uint8)
    order = np.argsort(keys)
    every = Vocabulary(keys[order], order.astype(np.int32), kinds, np.empty(0, np.float32), lengths)
    counts = every.counts(lemmas)
    texts = np.bincount(counts.indices, minlength=len(keys))
    kept = np.lexsort((kinds, -texts))
    kept = kept[texts[kept] > (kinds[kept] == PAIR)][:size]
    order = np.argsort(keys[kept])
    idf = (np.log((len(lemmas) + 1) / (texts[kept] + 1)) + 1).astype(np.float32)
    vocabulary = replace(every, keys=keys[kept][order], columns=order.astype(np.int32), kinds=kinds[kept], idf=idf)
    vocabulary = replace(vocabulary, lengths=lengths / np.linalg.norm(lengths))
    # What only one text has would be unknown if that text were new, and would not have added to its length.
    shared = texts[kept] > 1
    return vocabulary, vocabulary.weighted(counts[:, kept], shared), float(vocabulary.familiar(lemmas, shared).mean())


def _occurrences(lemmas: Lemmas, lengths: NDArray[np.float32]) -> Iterator[tuple[int, Ints, Keys, Ints | slice]]:
    """Each kind with the tokens at which it occurs. `keys[picks]` are their keys, so that a term is looked up once."""
    places = np.arange(len(lemmas.ids))
    yield WORD, places, lemmas.keys, lemmas.ids
    yield PAIR, *lemmas.pairs, slice(None)
    opening = np.flatnonzero(places - lemmas.offsets[lemmas.parts & ~1] < _OPENING_TOKENS)
    yield OPENING, opening, lemmas.keys, lemmas.ids[opening]
    if lengths[TITLE]:
        title = np.flatnonzero(lemmas.parts % 2 == 0)
        yield TITLE, title, lemmas.keys, lemmas.ids[title]


def _salted(kind: int, keys: Keys) -> Keys:
    return mixed(keys + np.uint64(kind))


def _seen(keys: Keys, least: int) -> Keys:
    distinct, counts = np.unique(keys, return_counts=True)
    return distinct[counts >= least]
