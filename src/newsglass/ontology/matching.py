"""Counts concepts in tokenised text. The labels form a tree of words, which all tokens walk down at once."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.ontology.concepts import Ontology
from newsglass.text.lexicon import describe_forms, without_ending
from newsglass.text.tokens import spans

Numbers = NDArray[Any]

# As in "sprint (biathlon)", which no article writes.
_QUALIFIER = re.compile(r"(?<=\S)\s+\([^()]*\)$")
# The marks that may stand between a phrase's words, as the dot does in "U.S. Army".
_MAX_MARKS = 3
_KEYS = pl.Schema({"language": pl.String(), "key": pl.String(), "slot": pl.Int64(), "is_stop": pl.Boolean()})


class Matcher:
    """A slot is one word of a label. A written form fills it if they share a language and one of the lexicon's keys.

    A stop word fills only the slot of a stop word, so that "WHO" is not found in every "who".
    """

    def __init__(self, ontology: Ontology, languages: Sequence[str]) -> None:
        self.size = len(ontology.concepts)
        self._slots: dict[tuple[str, frozenset[str], bool], int] = {}
        # Each concept's labels in each language, as slots.
        self.labels = {language: self._read(ontology, language) for language in languages}
        rows = [(language, key, slot, stop) for (language, keys, stop), slot in self._slots.items() for key in keys]
        self.keys = pl.DataFrame(rows, _KEYS, orient="row")
        self._width = len(self._slots) + 1
        edges: dict[int, int] = {}
        ends = []
        for concept, label in self._all_labels():
            node = 0
            for slot in label:
                node = edges.setdefault(node * self._width + slot, len(edges) + 1)
            ends.append((node, concept))
        nodes, concepts = np.array(ends, np.int64).reshape(-1, 2).T
        self._ends = _relation(nodes, concepts, (len(edges) + 1, self.size))
        # The last edge is one that no search falls beyond.
        self._edges, self._targets = np.array([*sorted(edges.items()), (2**62, 0)], np.int64).T.copy()
        self._goes_on = np.isin(np.arange(len(edges) + 1), self._edges // self._width)

    def count(
        self, ids: Numbers, offsets: Numbers, fillers: Numbers, is_word: NDArray[np.bool_]
    ) -> tuple[csr_array, csr_array]:
        """How often each run of tokens has each concept: exactly, and with related words too.

        A row of `fillers` is a form, a slot that it fills, and 1 if it does so exactly or 0 if it is only related.
        """
        forms, slots, exactly = fillers.T
        # In both relations the lowest bit of a column says whether the word is exact.
        filled = _relation(forms, 2 * slots + exactly, (len(is_word), 2 * self._width))
        first = self._step(slots)
        openings = _relation(forms[first > 0], (2 * first + exactly)[first > 0], (len(is_word), 2 * len(self._goes_on)))
        start = np.flatnonzero((np.diff(openings.indptr) > 0)[ids])
        which, column = _spread(openings, ids[start])
        node, exact, start = column >> 1, column & 1, start[which]
        at, run = start.copy(), np.searchsorted(offsets, start, side="right") - 1
        found = [np.zeros((5, 0), np.int64)]
        while len(node):
            which, concept = _spread(self._ends, node)
            found.append(np.stack([concept, run[which], start[which], at[which], exact[which]]))
            which = np.flatnonzero(self._goes_on[node])
            at[which] = _next_word(at[which], ids, is_word)
            which = which[at[which] < offsets[run[which] + 1]]
            among, column = _spread(filled, ids[at[which]])
            node = self._step(node[which[among]] * self._width + (column >> 1))
            which, node, column = (values[node > 0] for values in (which[among], node, column))
            run, start, at, exact = run[which], start[which], at[which], exact[which] & column
        matches = np.concatenate(found, axis=1)
        matches = matches[:, np.argsort(matches[0] * len(ids) + matches[2], kind="stable")]
        shape = len(offsets) - 1, self.size
        return _tally(matches[:, matches[4] > 0], len(ids), shape), _tally(matches, len(ids), shape)

    def _step(self, edges: Numbers) -> Numbers:
        """The node that each edge leads to, or 0."""
        places = np.searchsorted(self._edges, edges)
        return np.where(self._edges[places] == edges, self._targets[places], 0)

    def _all_labels(self) -> Iterator[tuple[int, tuple[int, ...]]]:
        for concepts in self.labels.values():
            yield from ((concept, label) for concept, labels in enumerate(concepts) for label in labels)

    def _read(self, ontology: Ontology, language: str) -> list[list[tuple[int, ...]]]:
        written = [[_words(term, language) for term in concept.sought(language)] for concept in ontology.concepts]
        forms = list(dict.fromkeys(form for labels in written for label in labels for form in label))
        slots = {
            form: self._slots.setdefault((language, keys, is_stop), len(self._slots))
            for form, keys, is_stop in _readings(forms, language)
        }
        return [[tuple(slots[form] for form in label) for label in labels if label] for labels in written]


def _words(term: str, language: str) -> list[str]:
    tokens = without_ending(spans(_QUALIFIER.sub("", term), language))
    return [token.form for token in tokens if any(map(str.isalnum, token.form))]


def _readings(forms: list[str], language: str) -> Iterator[tuple[str, frozenset[str], bool]]:
    described = describe_forms(forms, language)
    for form, word, term, keys, kind in described.select("form", "word", "term", "keys", "kind").iter_rows():
        # Шнуров is not a form of шнур, nor Pence of penny.
        is_surname = kind == "name" and term == word and form.istitle() and language in ("ru", "en")
        yield form, frozenset([word] if is_surname and _is_irregular(word, keys) else keys), kind == "stop"


def _is_irregular(word: str, keys: list[str]) -> bool:
    return word.endswith(("ов", "ев")) or not all(word.startswith(key[:-1]) for key in keys)


def _tally(matches: Numbers, tokens: int, shape: tuple[int, int]) -> csr_array:
    """Of matches in the order of their concepts and starts. Labels of one concept that overlap count once."""
    concept, run, start, end, _ = matches
    reach = np.maximum.accumulate(concept * tokens + end)
    kept = concept * tokens + start > np.concatenate([[-1], reach])[:-1]
    pairs = run[kept].astype(np.int32), concept[kept].astype(np.int32)
    return csr_array((np.ones(len(pairs[0]), np.float32), pairs), shape=shape)


def _relation(rows: Numbers, columns: Numbers, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.bool_), (rows, columns)), shape=shape)


def _spread(relation: csr_array, rows: Numbers) -> tuple[Numbers, Numbers]:
    """Each position in `rows`, as often as its row has columns, and those columns."""
    taken = relation[rows]
    return np.repeat(np.arange(len(rows)), np.diff(taken.indptr)), taken.indices.astype(np.int64)


def _next_word(at: Numbers, ids: Numbers, is_word: NDArray[np.bool_]) -> Numbers:
    at, waiting = at + 1, np.arange(len(at))
    for _ in range(_MAX_MARKS):
        waiting = waiting[~is_word[ids.take(at[waiting], mode="clip")]]
        at[waiting] += 1
    return at
