"""Finds a phrase in the token columns: one that an engine cannot take, would only estimate, or is slower at."""

import numpy as np
from numpy.typing import NDArray

from newsglass.store.columns.parts import Parts
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.columns.wording import Words, marked
from newsglass.store.search.engine import Ids
from newsglass.store.search.query import Phrase
from newsglass.store.threads import side_by_side

Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]


def having_phrase(parts: Parts, phrase: Phrase, candidates: Mask) -> Mask:
    """Of a state's rows."""
    finder, found = Finder(phrase), np.zeros_like(candidates)

    def mark(at: int) -> None:
        start, end = parts.starts[at : at + 2]
        if len(rows := np.flatnonzero(candidates[start:end])):
            wording = parts.wording(parts.segments[at])
            with wording.following_ids():
                found[start + finder.rows(wording.runs, rows, wording.words)] = True

    side_by_side(mark, range(len(parts.segments)))
    return found


def ids_having_phrase(parts: Parts, phrase: Phrase, candidates: Ids) -> Ids:
    wanted = np.zeros(candidates.max(initial=0) + 2, np.bool_)
    wanted[candidates] = True
    ids = np.concatenate([parts.read(segment, "facts", "documents")["id"].to_numpy() for segment in parts.segments])
    return ids[having_phrase(parts, phrase, wanted.take(ids, mode="clip"))]


class Finder:
    def __init__(self, phrase: Phrase) -> None:
        from newsglass.analysis.counting.phrases import moves_of

        self._phrase, self._slots = phrase, set(phrase.slots)
        self._marked = marked(word for slot in self._slots for word in slot.words)
        self._prefixes = {slot.prefix for slot in self._slots if slot.prefix is not None}
        self._moves = moves_of(len(phrase.slots), phrase.slop is None)

    def rows(self, runs: TokenRuns, rows: Rows, words: Words) -> Rows:
        """Those of the rows that have the phrase."""
        from newsglass.analysis.counting.phrases import mark_phrase

        phrase, forms = self._phrase, words.possibly(self._marked)
        for prefix in self._prefixes:
            forms = np.union1d(forms, words.spelled.str.starts_with(prefix).arg_true().to_numpy())
        spelled = words.spelled.gather(forms).to_list()
        by_slot = {slot: list(map(slot.accepts, spelled)) for slot in self._slots}
        accepted = np.array([by_slot[slot] for slot in phrase.slots], np.bool_)
        found, width = np.zeros(len(rows), np.bool_), len(phrase.slots) + (phrase.slop or 0)
        if accepted.any(axis=1).all():
            sought = words.is_word, forms, accepted, self._moves, width
            mark_phrase(runs.ids, runs.offsets, rows, 1 if phrase.title_only else 2, *sought, found)
        return rows[found]
