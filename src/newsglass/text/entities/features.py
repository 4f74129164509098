"""What the tagger sees of a written form: hashes of its spelling, and its row in a table of known words.

The shipped weights are keyed by these hashes, so any change here means training again.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel, subroutine
from newsglass.text.entities.characters import code_points
from newsglass.text.spelling import tidy

Hashes = NDArray[np.uint32]

_WORD, _SHAPE, _LENGTH, _MATCH, _PREFIXES, _SUFFIXES, _COLUMNS = 0, 1, 2, 3, 4, 11, 16
_SHORTEST_STEM = 3
_SCRIPTS = {"HIRAGANA": "h", "KATAKANA": "k", "CJK": "c", "LATIN": "l", "CYRILLIC": "r"}
_QUOTES = frozenset('"«»“”„‟‹›「」『』')


class _Spellings(NamedTuple):
    """The characters of all forms, in each way of looking at them."""

    written: Hashes
    lower: Hashes
    upper: Hashes
    shapes: Hashes
    bounds: NDArray[np.int64]


def describe(forms: Sequence[str], words: Hashes) -> tuple[Hashes, NDArray[np.int64]]:
    """A row of feature hashes for each form, and its row among the sorted `words` as `find` gives it."""
    spellings = _spell(forms)
    rows, matches = _look_up(spellings, words, bins_of(words, len(forms)))
    return _features(spellings, matches), rows


def word_hashes(words: Sequence[str]) -> Hashes:
    """The keys under which `describe` looks for these words."""
    return _whole(_spell(words))


def _spell(forms: Sequence[str]) -> _Spellings:
    points, bounds = code_points(list(map(tidy, forms)))
    counts = np.bincount(points)
    present = np.flatnonzero(counts)
    table = np.zeros((4, len(counts)), np.uint32)
    table[:, present] = np.array([_views(chr(point)) for point in present]).T
    written, lower, upper, shapes = (row[points] for row in table)
    return _Spellings(written, lower, upper, shapes, bounds)


def _views(character: str) -> list[int]:
    plain = "0" if character.isdigit() else {"ё": "е", "Ё": "Е"}.get(character, character)
    return [ord(view[0]) for view in (plain, plain.lower(), plain.upper(), _shape(plain))]


def _shape(character: str) -> str:
    if character.isalpha():
        script = _SCRIPTS.get(unicodedata.name(character, "").replace("-", " ").partition(" ")[0], "x")
        return script.upper() if character.isupper() else script
    if character in _QUOTES:
        return '"'
    return "-" if unicodedata.category(character) == "Pd" else character


def bins_of(keys: Hashes, searches: int) -> NDArray[np.int64]:
    """Where equal ranges of hashes begin among the sorted keys. For few searches, few are worth working out."""
    bins = 1 << min(searches, len(keys)).bit_length()
    return np.append(np.searchsorted(keys, np.arange(0, 2**32, 2**32 // bins).astype(np.uint32)), len(keys))


@subroutine
def find(keys: Hashes, bins: NDArray[np.int64], key: int) -> int:
    """One more than the key's place among the sorted keys, or 0 if it is not there."""
    own = (key * (len(bins) - 1)) >> 32
    low, size = bins[own], bins[own + 1] - bins[own]
    while size > 1:
        half = size // 2
        low += half * (keys[low + half] <= key)
        size -= half
    return low + 1 if size and keys[low] == key else 0


@subroutine
def _mix(state: int, value: int) -> int:
    state = ((state ^ value) * 0x5BD1E995 + 1) & 0xFFFFFFFF
    return state ^ (state >> 15)


@subroutine
def _hash(state: int, points: Hashes, start: int, end: int) -> int:
    for at in range(start, end):
        state = _mix(state, int(points[at]))
    return state


@kernel()
def _whole(spellings: _Spellings) -> Hashes:
    hashes = np.empty(len(spellings.bounds) - 1, np.uint32)
    for form in range(len(hashes)):
        hashes[form] = _hash(0, spellings.written, spellings.bounds[form], spellings.bounds[form + 1])
    return hashes


@kernel()
def _look_up(
    spellings: _Spellings, words: Hashes, bins: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each form's longest beginning that is a known word as written, capitalised or in lower case, and how it fits."""
    written, lower, upper, _, bounds = spellings
    rows, matches = np.zeros(len(bounds) - 1, np.int64), np.zeros(len(bounds) - 1, np.int64)
    for form in range(len(rows)):
        start, end = bounds[form], bounds[form + 1]
        for stop in range(end, max(start, min(end, start + _SHORTEST_STEM) - 1), -1):
            as_written = _hash(0, written, start, stop)
            capitalised = _hash(_mix(0, int(upper[start])), lower, start + 1, stop)
            for case, key in enumerate((as_written, capitalised, _hash(0, lower, start, stop))):
                if not rows[form] and (not case or key != as_written):
                    rows[form], matches[form] = find(words, bins, key), 3 * min(end - stop, 5) + case + 1
            if rows[form]:
                break
            matches[form] = 0
    return rows, matches


@kernel()
def _features(spellings: _Spellings, matches: NDArray[np.int64]) -> Hashes:
    _, lower, _, shapes, bounds = spellings
    hashes = np.zeros((len(matches), _COLUMNS), np.uint32)
    for form, row in enumerate(hashes):
        start, end = bounds[form], bounds[form + 1]
        shape = _mix(_SHAPE, 0)
        for at in range(start, end):
            if at < start + 2 or shapes[at] != shapes[at - 1] or shapes[at] != shapes[at - 2]:
                shape = _mix(shape, int(shapes[at]))
        row[_WORD] = _hash(_mix(_WORD, 0), lower, start, end)
        row[_SHAPE] = shape
        row[_LENGTH] = _mix(shape, min(end - start, 12) + 1)
        row[_MATCH] = _mix(_mix(_MATCH, int(shapes[start]) if end > start else 0), matches[form])
        for size in range(1, min(end - start, _SUFFIXES - _PREFIXES) + 1):
            row[_PREFIXES + size - 1] = _hash(_mix(_PREFIXES, 0), lower, start, start + size)
        for size in range(1, min(end - start, _COLUMNS - _SUFFIXES) + 1):
            row[_SUFFIXES + size - 1] = _hash(_mix(_SUFFIXES, 0), lower, end - size, end)
    return hashes
