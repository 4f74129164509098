"""Finds a phrase in the token columns, for those that an engine cannot take or would only estimate."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.columns.checked import read_words
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.search.engine import Ids
from newsglass.store.search.query import Phrase
from newsglass.store.threads import side_by_side

Places = NDArray[np.int64]

_FITTING, _PUNCTUATION = 1, 2


def having_phrase(segments: Sequence[Segment], phrase: Phrase, candidates: Ids) -> Ids:
    wanted = np.zeros(candidates.max(initial=0) + 2, np.bool_)
    wanted[candidates] = True

    def found_in(segment: Segment) -> Ids:
        ids = segment.read("facts", "documents", ["id"])["id"].to_numpy()
        if len(rows := np.flatnonzero(wanted.take(ids, mode="clip"))):
            rows = rows[rows_with_phrase(*read_words(segment, rows, ["word"]), phrase)]
        return ids[rows]

    return np.concatenate([candidates[:0], *side_by_side(found_in, segments if len(candidates) else ())])


def rows_with_phrase(runs: TokenRuns, forms: pl.DataFrame, phrase: Phrase) -> Places:
    """`forms` has the `word` of each form, or null for punctuation, which has no place."""
    slots, words = set(phrase.slots), forms["word"]
    fits = words.is_in([word for slot in slots for word in slot.words])
    for prefix in {slot.prefix for slot in slots if slot.prefix is not None}:
        fits |= words.str.starts_with(prefix)
    kinds = fits.cast(pl.UInt8).fill_null(_PUNCTUATION).to_numpy()
    of_token = kinds.take(runs.ids)
    fitting, punctuation = np.flatnonzero(of_token == _FITTING), np.flatnonzero(of_token == _PUNCTUATION)
    at, offsets = (tokens - np.searchsorted(punctuation, tokens) for tokens in (fitting, runs.offsets))
    used, which = np.unique(runs.ids[fitting], return_inverse=True)
    spelled = words.gather(used).to_list()
    places = {slot: at[np.array([slot.accepts(word) for word in spelled], np.bool_)[which]] for slot in slots}
    orders = {phrase.slots} if phrase.slop is None else set(permutations(phrase.slots))
    found = [_parts_with([places[slot] for slot in order], phrase.slop or 0, offsets) for order in orders]
    parts = np.concatenate(found)
    return np.unique((parts[parts % 2 == 0] if phrase.title_only else parts) // 2)


def _parts_with(places: Sequence[Places], slop: int, offsets: Places) -> Places:
    """The titles and texts that have the slots in this order. The nearest place of the next is always the best."""
    first = last = places[0]
    for steps, following in enumerate(places[1:], start=1):
        nearest = np.searchsorted(following, last, side="right")
        is_followed = nearest < len(following)
        first, last = first[is_followed], following[nearest[is_followed]]
        is_near = last - first <= steps + slop
        first, last = first[is_near], last[is_near]
    parts = np.searchsorted(offsets, first, side="right") - 1
    return parts[last < offsets[parts + 1]]
