"""A bit for each document and each of the commonest words, which a server of a large corpus holds in memory.

An engine finds a million matches at once, but takes long to say which they are. With these it is asked only for
rare words, and for the forms of a common one that a sample of the corpus did not have.
"""

import operator
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import islice, takewhile

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.columns.lexicon import Lexicon
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.parts import Parts
from newsglass.store.search.positions import having_phrase
from newsglass.store.search.query import And, Not, Or, Phrase, Query, Slot, all_phrases, widened

Mask = NDArray[np.bool_]

# Each word as those of its forms that are sought together. No form is in two of them.
Words = tuple[frozenset[str], ...]

# So many take 256 bytes a document.
WORDS = 2_048
_SAMPLED_SEGMENTS = 8
# If less than this share of the documents has all its words, an engine finds a phrase, or two words near each
# other, sooner than those documents are read.
_READ_SHARE = 0.1


class CommonWords:
    def __init__(self, parts: Parts, lexicon: Lexicon, words: Words = ()) -> None:
        """With the `words` of the state before, only new segments are read."""
        self.words = words or _commonest(parts, lexicon)
        self._parts = parts
        self._numbers = {form: number for number, forms in enumerate(self.words) for form in forms}
        self._in_order = sorted(self._numbers)
        self._forms = pl.Enum(list(self._numbers))
        self._number_of = np.array([*self._numbers.values(), len(self.words)], np.uint16)
        self._bits = parts.each("common words", self._marked, self.words)

    def matches(self, query: Query, ask_engine: Callable[[Query], Mask], among: Mask | None = None) -> Mask:
        """With `among`, the answer is right for those rows alone."""
        if not self._helps(query, among is not None):
            return ask_engine(query)
        if isinstance(query, Not):
            return ~self.matches(query.part, ask_engine, among)
        if isinstance(query, Phrase) and len(query.slots) > 1:
            candidates = self.matches(widened(query), ask_engine)
            is_quick = query.slop is None or len(query.slots) == 2
            if is_quick and np.count_nonzero(candidates) < _READ_SHARE * len(candidates):
                return ask_engine(query)
            return having_phrase(self._parts, query, candidates if among is None else candidates & among)
        if isinstance(query, Phrase):
            return self._any_of(query.slots, ask_engine)
        helped = {part: self._helps(part, among is not None) for part in query.parts}
        joined = {part: slot for part in helped if isinstance(query, Or) and helped[part] and (slot := _lone(part))}
        masks = [self.matches(part, ask_engine, among) for part in helped if helped[part] and part not in joined]
        if joined:
            masks.append(self._any_of(list(joined.values()), ask_engine))
        if others := tuple(part for part in helped if not helped[part]):
            masks.append(ask_engine(type(query)(others)))
        return reduce(operator.or_ if isinstance(query, Or) else operator.and_, masks)

    def _helps(self, query: Query, is_narrow: bool) -> bool:
        if isinstance(query, Not):
            return self._helps(query.part, is_narrow) or _has_only_words(query)
        if isinstance(query, Phrase):
            if slot := _lone(query):
                return bool(self._within(slot))
            is_read = len(query.slots) > 1 and (is_narrow or query.slop is not None)
            return is_read and any(self._within(slot) for slot in query.slots if slot.prefix is None)
        # Apart from the rest of the query, anything but a rare word may have very many matches to list.
        others = [part for part in query.parts if not self._helps(part, is_narrow)]
        # A prefix costs the engine less where other words narrow it.
        has_prefix = any(slot and slot.prefix for slot in map(_lone, all_phrases(query)))
        is_cheap = isinstance(query, Or) or (all(map(_has_only_words, others)) and not has_prefix)
        return is_cheap and len(others) < len(query.parts)

    def _within(self, slot: Slot) -> list[int]:
        """The words all of whose forms it accepts."""
        following = islice(self._in_order, bisect_left(self._in_order, slot.prefix or ""), None)
        forms = slot.words if slot.prefix is None else takewhile(slot.accepts, following)
        met = {self._numbers[form] for form in forms if form in self._numbers}
        return [number for number in met if all(map(slot.accepts, self.words[number]))]

    def _forms_of(self, slots: Sequence[Slot]) -> frozenset[str]:
        return frozenset(form for slot in slots for number in self._within(slot) for form in self.words[number])

    def _any_of(self, slots: Sequence[Slot], ask_engine: Callable[[Query], Mask]) -> Mask:
        known = self._forms_of(slots)
        found = self._having(list({self._numbers[form] for form in known}))
        if rare := frozenset(word for slot in slots for word in slot.words) - known:
            found |= ask_engine(Phrase((Slot(rare),)))
        if prefixes := [slot for slot in slots if slot.prefix is not None]:
            # A prefix has too many rare words to name, but few documents have only those.
            common = Phrase((Slot(self._forms_of(prefixes)),))
            found |= ask_engine(And((Or(tuple(Phrase((slot,)) for slot in prefixes)), Not(common))))
        return found

    def _having(self, numbers: list[int]) -> Mask:
        merged = (np.bitwise_or.reduce(bits[numbers]) for bits in self._bits)
        masks = [
            np.unpackbits(one, count=segment.size, bitorder="little")
            for one, segment in zip(merged, self._parts.segments, strict=True)
        ]
        return np.concatenate(masks).view(np.bool_)

    def _marked(self, segment: Segment) -> NDArray[np.uint8]:
        """A row for each word, and a last one for all other tokens."""
        from newsglass.analysis.counting.words import mark_words

        wording = self._parts.wording(segment)
        known = wording.words.spelled.cast(self._forms, strict=False).to_physical().cast(pl.Int32).fill_null(-1)
        bits = np.zeros((len(self.words) + 1, -(-segment.size // 8)), np.uint8)
        with wording.following_ids():
            mark_words(wording.runs.ids, wording.runs.offsets[::2].copy(), self._number_of[known.to_numpy()], bits)
        return bits


def _lone(query: Query) -> Slot | None:
    """Of a query that is one word or prefix, in the title or the text."""
    return query.slots[0] if isinstance(query, Phrase) and len(query.slots) == 1 and not query.title_only else None


def _has_only_words(query: Query) -> bool:
    return all(len(one.slots) == 1 and not (one.slots[0].prefix or one.title_only) for one in all_phrases(query))


def _commonest(parts: Parts, lexicon: Lexicon) -> Words:
    counted = []
    for segment in parts.segments[:: -(-len(parts.segments) // _SAMPLED_SEGMENTS)]:
        wording = parts.wording(segment)
        forms = wording.forms("word", "term")
        uses = np.bincount(np.minimum(wording.runs.ids, len(forms)), minlength=len(forms))
        counted.append(forms.with_columns(uses=uses[: len(forms)]))
    readings = pl.concat(counted).drop_nulls().group_by("word", "term").agg(pl.sum("uses"))
    forms = readings.sort("uses", "term").unique("word", keep="last")
    terms = forms.group_by("term").agg(pl.sum("uses")).top_k(WORDS, by=["uses", "term"])
    forms = forms.join(terms, on="term", how="semi")
    # A form of two words, such as «судов», is sought apart from the other forms of either.
    keys = lexicon.families(terms["term"]).group_by("word").agg(pl.col("key").unique().sort().str.join(" "))
    words = forms.join(keys, on="word", how="left").group_by("term", "key").agg("word", pl.sum("uses"))
    return tuple(map(frozenset, words.top_k(WORDS, by=["uses", "term", "key"])["word"].to_list()))
