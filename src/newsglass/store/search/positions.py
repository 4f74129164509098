"""Finds a phrase in the token columns, for those that an engine cannot take or would only estimate."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.columns.checked import read_checked
from newsglass.store.columns.files import DamagedError
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.parts import Parts
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.search.engine import Ids
from newsglass.store.search.query import Phrase
from newsglass.store.threads import side_by_side

Rows = NDArray[np.int64]


def having_phrase(segments: Sequence[Segment], parts: Parts, phrase: Phrase, candidates: Ids) -> Ids:
    wanted = np.zeros(candidates.max(initial=0) + 2, np.bool_)
    wanted[candidates] = True

    def found_in(segment: Segment) -> Ids:
        ids = parts.read(segment, "facts", "documents")["id"].to_numpy()
        if len(rows := np.flatnonzero(wanted.take(ids, mode="clip"))):
            forms = parts.one(segment, "forms", partial(read_checked, segment, "words", "lexicon", ["word"]))
            try:
                rows = rows_with_phrase(TokenRuns.read(segment), rows, forms["word"], phrase)
            except IndexError as error:
                raise DamagedError(segment.folder / segment.outputs["tokens"]) from error
        return ids[rows]

    return np.concatenate([candidates[:0], *side_by_side(found_in, segments if len(candidates) else ())])


def rows_with_phrase(runs: TokenRuns, rows: Rows, words: pl.Series, phrase: Phrase) -> Rows:
    """`words` has the word of each form, or null for punctuation, which has no place."""
    from newsglass.analysis.counting import phrases

    slots = set(phrase.slots)
    fits = words.is_in([word for slot in slots for word in slot.words])
    for prefix in {slot.prefix for slot in slots if slot.prefix is not None}:
        fits |= words.str.starts_with(prefix)
    fitting = fits.arg_true()
    kind_of = words.is_null().to_numpy() * np.uint32(phrases.PUNCTUATION)
    kind_of[fitting.to_numpy()] = phrases.FITTING + np.arange(len(fitting))
    spelled = words.gather(fitting).to_list()
    by_slot = {slot: list(map(slot.accepts, spelled)) for slot in slots}
    accepted = np.array([by_slot[slot] for slot in phrase.slots], np.bool_)
    moves, width = phrases.moves_of(len(phrase.slots), phrase.slop is None), len(phrase.slots) + (phrase.slop or 0)
    titles_and_texts = 2 * rows[:, None] + np.arange(1 if phrase.title_only else 2)
    starts, ends = (runs.offsets[titles_and_texts.ravel() + step] for step in (0, 1))
    found = np.zeros(len(starts), np.bool_)
    phrases.mark_phrase(runs.ids, starts, ends, kind_of, accepted, moves, width, found)
    return rows[found.reshape(titles_and_texts.shape).any(axis=1)]
