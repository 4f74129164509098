"""Shows where a document matches a query."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from newsglass.store.search.query import Phrase
from newsglass.text.spelling import fold
from newsglass.text.tokens import spans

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
    tokens = [span for span in spans(text, language) if any(map(str.isalnum, span.form))] if phrases else []
    folded = {form: fold(form) for form in {token.form for token in tokens}}
    words = [folded[token.form] for token in tokens]
    found = []
    for phrase in phrases:
        for slots in [phrase.slots] if phrase.slop is None else [(slot,) for slot in phrase.slots]:
            openings = {word for word in folded.values() if slots[0].accepts(word)}
            starts = (at for at in range(len(words) - len(slots) + 1) if words[at] in openings) if openings else ()
            found += [
                (tokens[at].start, tokens[at + len(slots) - 1].end)
                for at in starts
                if all(slot.accepts(words[at + step]) for step, slot in enumerate(slots))
            ]
    return sorted(set(found))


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
