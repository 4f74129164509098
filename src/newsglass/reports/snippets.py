"""Shows where a document matches a query."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

from newsglass.store.search.query import Phrase
from newsglass.text.spelling import fold, without_surrogates
from newsglass.text.tokens import forms_of

_LENGTH = 260
_LEAD_IN = 60
# A long text is read in stretches, and only as far as the first that has a match.
_STRETCH = 10_000
_SPACES = re.compile(r"\s+")

Range = tuple[int, int]


@dataclass(frozen=True)
class Fragment:
    text: str
    matched: bool = False


def highlight(text: str, language: str | None, phrases: Sequence[Phrase]) -> tuple[Fragment, ...]:
    """The whole text, with the matches marked."""
    return _fragments(text, find_matches(text, language, phrases), 0, len(text))


def snippet(text: str, language: str | None, phrases: Sequence[Phrase]) -> tuple[Fragment, ...]:
    """The few lines with the most varied matches, or else the text's opening."""
    matches = _first_matches(text, language, phrases) if phrases else []
    start = _word_start(text, _densest(text, matches) - _LEAD_IN) if matches else 0
    end = _word_start(text, start + _LENGTH)
    before, after = [Fragment("… ")] * (start > 0), [Fragment("…")] * (end < len(text))
    flat = (Fragment(_SPACES.sub(" ", f.text), f.matched) for f in _fragments(text, matches, start, end))
    return (*before, *flat, *after)


def _first_matches(text: str, language: str | None, phrases: Sequence[Phrase]) -> list[Range]:
    for offset in range(0, len(text), _STRETCH):
        start, end = _word_start(text, offset), _word_start(text, offset + _STRETCH + _LENGTH)
        if found := find_matches(text[start:end], language, phrases):
            return [(start + low, start + high) for low, high in found]
    return []


def find_matches(text: str, language: str | None, phrases: Sequence[Phrase]) -> list[Range]:
    if not phrases:
        return []
    text = without_surrogates(text)
    forms = forms_of(text, language)
    folded = list(map(_word, forms))
    forms, words = list(compress(forms, folded)), list(filter(None, folded))
    distinct, found = set(words), []
    for phrase in phrases:
        for slots in [phrase.slots] if phrase.slop is None else [(slot,) for slot in phrase.slots]:
            openings = distinct & slots[0].words if slots[0].prefix is None else set(filter(slots[0].accepts, distinct))
            starts = (at for at in range(len(words) - len(slots) + 1) if words[at] in openings) if openings else ()
            found += [
                (at, at + len(slots) - 1)
                for at in starts
                if all(slot.accepts(words[at + step]) for step, slot in enumerate(slots))
            ]
    ends = [0]
    for form in forms[: max((last + 1 for _, last in found), default=0)]:
        ends.append(text.index(form, ends[-1]) + len(form))
    return sorted({(ends[first + 1] - len(forms[first]), ends[last + 1]) for first, last in found})


@lru_cache(50_000)
def _word(form: str) -> str | None:
    """None for punctuation."""
    return fold(form) if any(map(str.isalnum, form)) else None


def _densest(text: str, matches: list[Range]) -> int:
    """The start of the match that has the most different words close after it."""

    def variety(at: int) -> int:
        reach = matches[at][0] + _LENGTH - _LEAD_IN
        return len({text[start:end][:5].lower() for start, end in matches[at : at + 20] if end <= reach})

    return matches[max(range(len(matches)), key=variety)][0]


def _word_start(text: str, at: int) -> int:
    """A place at or a little before `at` that does not cut a word, in scripts that have spaces."""
    if not 0 < at < len(text):
        return min(max(at, 0), len(text))
    return text.rfind(" ", max(0, at - 30), at) + 1 or at


def _fragments(text: str, matches: list[Range], start: int, end: int) -> tuple[Fragment, ...]:
    fragments = []
    for low, high in matches:
        low, high = max(low, start), min(high, end)
        if low < high:
            fragments += [Fragment(text[start:low]), Fragment(text[low:high], matched=True)]
            start = high
    return tuple(fragment for fragment in (*fragments, Fragment(text[start:end])) if fragment.text)
