"""Finds a phrase in the token columns: one that an engine cannot take, would only estimate, or is slower at."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from newsglass.store.columns.parts import Parts
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.columns.wording import Wording, Words, marked
from newsglass.store.search.engine import Ids
from newsglass.store.search.query import Phrase
from newsglass.store.threads import side_by_side

Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]


def having_phrase(parts: Parts, phrase: Phrase, candidates: Mask) -> Mask:
    """Of a state's rows."""
    finder, found = Finder(phrase), np.zeros_like(candidates)

    def prepared() -> Iterator[tuple[Wording, Rows, Callable[[], Mask]]]:
        for segment, start in zip(parts.segments, parts.starts, strict=False):
            if len(rows := np.flatnonzero(candidates[start : start + segment.size])):
                wording = parts.wording(segment)
                yield wording, start + rows, finder.reading(wording.runs, rows, wording.words)

    def read(task: tuple[Wording, Rows, Callable[[], Mask]]) -> None:
        wording, rows, reading = task
        with wording.following_ids():
            found[rows] = reading()

    side_by_side(read, prepared())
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

    def reading(self, runs: TokenRuns, rows: Rows, words: Words) -> Callable[[], Mask]:
        """What says which of the rows have the phrase, and leaves the interpreter free meanwhile."""
        from newsglass.analysis.counting.phrases import phrase_reader

        phrase, forms = self._phrase, words.possibly(self._marked)
        for prefix in self._prefixes:
            forms = np.union1d(forms, words.spelled.str.starts_with(prefix).arg_true().to_numpy())
        spelled = words.spelled.gather(forms).to_list()
        by_slot = {slot: list(map(slot.accepts, spelled)) for slot in self._slots}
        accepted = np.array([by_slot[slot] for slot in phrase.slots], np.bool_)
        titles_and_texts = 2 * rows[:, None] + np.arange(1 if phrase.title_only else 2)
        starts, ends = (runs.offsets[step:].take(titles_and_texts) for step in (0, 1))
        width = len(phrase.slots) + (phrase.slop or 0)
        return phrase_reader(runs.ids, starts, ends, words.is_word, forms, accepted, self._moves, width)
