"""Characters and words as numbers, for the compiled loops."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel

Codes = NDArray[np.uint32]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

# Numba compiles a function anew for each type of integer, and for each constant that it is called with.
wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]

OTHER, LOWER, UPPER, DIGIT, SPACE, COMMA, STOP, COLON, QUOTE, RULE, IDEOGRAPH, IGNORED = range(12)
KIND_COUNT = 12
LAST_CODE = 0xFFFF
WORD_BUCKETS = 1 << 20
_CASED = 0x530
_LONGEST_STEM = 14
_MARKS = {
    SPACE: " \t\n\r\f\v\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    + "".join(map(chr, range(0x2000, 0x200B))),
    DIGIT: "0123456789",
    COMMA: ",;、，،",
    STOP: ".!?。！？।؟",
    COLON: ":：",
    QUOTE: "\"'“”„«»‘’「」",
    RULE: "|/•·©@›→>…",
    IGNORED: "\xad\u200b\ufeff",
}


def codes_of(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def _tables() -> tuple[NDArray[np.uint8], Codes]:
    lower = np.arange(LAST_CODE + 1, dtype=np.uint32)
    kinds = np.strings.isalpha(lower.view("U1")).astype(np.uint8)
    kinds[0x3040:0xA000] = IDEOGRAPH
    lower[:_CASED] = [ord(chr(code).lower()[0]) for code in range(_CASED)]
    kinds[lower != np.arange(LAST_CODE + 1)] = UPPER
    for kind, marks in _MARKS.items():
        kinds[codes_of(marks)] = kind
    return kinds, lower


KINDS, LOWERED = _tables()


def key_of(word: str) -> int:
    key = 0
    for letter in word:
        key = (key * 8191 + ord(letter)) & 0xFFFFFFFFFFFF
    return key


def word_table(values: Mapping[str, int]) -> Ints:
    """A hash table for `look_up`: rows of key and value, an eighth full at most."""
    rows = [(0, 0)] * (8 << len(values).bit_length())
    for word, value in values.items():
        key = key_of(word)
        slot = (key ^ key >> 11) % len(rows)
        while rows[slot][0]:
            slot = (slot + 1) % len(rows)
        rows[slot] = key, value
    return np.array(rows, np.int64)


def flag_table(groups: Iterable[str]) -> Ints:
    """Each word of the nth group has the nth bit."""
    flags: dict[str, int] = {}
    for bit, words in enumerate(groups):
        for word in words.split():
            word = word if len(word) <= _LONGEST_STEM else f"{word[:_LONGEST_STEM]}*"
            flags[word] = flags.get(word, 0) | 1 << bit
    return word_table(flags)


@kernel()
def extended(key: int, code: int) -> int:
    return (key * 8191 + code) & 0xFFFFFFFFFFFF


@kernel()
def look_up(table: Ints, key: int) -> int:
    mask = len(table) - 1
    slot = (key ^ key >> 11) & mask
    while table[slot, 0] and table[slot, 0] != key:
        slot = (slot + 1) & mask
    return table[slot, 1]  # type: ignore[no-any-return]


@kernel()
def read_words(
    codes: Codes, spans: Ints, kinds: NDArray[np.uint8], lowered: Codes, table: Ints, flags: Ints, words: Ints
) -> int:
    """Goes through `spans`, rows of owner, start and end, and returns how many words they hold.

    A row of `words` gets each one's owner and bucket, and `flags` what the table says of each owner's words. A capital
    after a small letter starts a word. In the table, `share*` stands for every word that begins so.
    """
    count = 0
    for span in range(len(spans)):
        owner, end = spans[span, 0], spans[span, 2]
        key = size = 0
        before = wide(OTHER)
        for at in range(spans[span, 1], end + 1):
            code = min(wide(codes[at]), LAST_CODE) if at < end else 32
            kind = wide(kinds[code])
            is_letter = kind in (LOWER, UPPER, IDEOGRAPH)
            if size and (not is_letter or (kind == UPPER and before == LOWER)):
                flags[owner] |= look_up(table, key)
                words[count, 0], words[count, 1] = owner, (key ^ key >> 20) % WORD_BUCKETS
                count += 1
                key = size = 0
            if is_letter:
                key, size = extended(key, wide(lowered[code])), size + 1
                if 2 <= size <= _LONGEST_STEM and (size > 3 or kind == IDEOGRAPH):
                    flags[owner] |= look_up(table, extended(key, 42))
            before = kind
    return count
