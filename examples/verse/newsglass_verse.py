"""Syllable counts and rhyme schemes of Russian verse. Stress is not known, so rhymes are judged from the spelling."""

import re
from collections import Counter
from itertools import combinations
from string import ascii_uppercase

from newsglass.plugins import Document, Fields, Value

_MOST_SYLLABLES = 20
_LONGEST_STANZA = 14
_FARTHEST_RHYME = 3
_SPELLINGS = [("ть?ся$", "ца"), ("(?<=[ое])го$", "во"), ("(?<=[аеёиоуыэюяьъ])(?=[еёюя])", "й"), ("[ьъ]", "")]
_VOWEL_SOUNDS = str.maketrans("ёяюыэ", "оауие")
_VOICELESS = str.maketrans("бвгджз", "пфктшс")
# The last two vowels, with the consonants between and after them.
_ENDING = re.compile("([аеиоу]?)([^аеиоу]*)([аеиоу])([^аеиоу]*)$")


def describe(document: Document) -> dict[str, Value]:
    blocks = re.split(r"\n\s*\n", document.text)
    stanzas = [lines for block in blocks if (lines := [line for line in block.splitlines() if syllables(line)])]
    counts = [syllables(line) for stanza in stanzas for line in stanza]
    if len(counts) == len(stanzas) or max(counts) > _MOST_SYLLABLES:
        return {}  # It is prose.
    regular = [stanza for stanza in stanzas if 1 < len(stanza) <= _LONGEST_STANZA]
    patterns = Counter("-".join(str(syllables(line)) for line in stanza) for stanza in regular)
    return {
        "lines": len(counts),
        "syllables_per_line": round(sum(counts) / len(counts), 2),
        "syllable_pattern": max(patterns, key=patterns.__getitem__, default=None),
        "rhyme_scheme": [rhyme_scheme(stanza) for stanza in regular],
    }


def syllables(line: str) -> int:
    return len(re.findall("[аеёиоуыэюя]", line.lower()))


def rhyme_scheme(stanza: list[str]) -> str:
    """Lines are paired from the closest likeness down. A line that is left over may still join a pair."""
    near = [(a, b) for a, b in combinations(range(len(stanza)), 2) if b - a <= _FARTHEST_RHYME]
    scores = {(a, b): score for a, b in near if (score := likeness(stanza[a], stanza[b]))}
    pairs = sorted(scores, key=lambda pair: -scores[pair])
    rhymes: dict[int, int] = {}
    for taken in (0, 1):
        for a, b in pairs:
            if (a in rhymes) + (b in rhymes) == taken:
                rhymes[a] = rhymes[b] = rhymes.get(a, rhymes.get(b, a))
    groups = [rhymes.get(line, line) for line in range(len(stanza))]
    letters = dict(zip(dict.fromkeys(groups), ascii_uppercase, strict=False))
    return "".join(letters[group] for group in groups)


def likeness(one: str, other: str) -> int:
    """Zero unless the lines would rhyme with the stress on the last syllable, or on the one before."""
    (early, between, last, after), (early_2, between_2, last_2, after_2) = _ending(one), _ending(other)
    # An open last syllable needs its consonant too.
    masculine = (last, after) == (last_2, after_2) and bool(after or between[-1:] == between_2[-1:])
    feminine = bool(early) and (early, between) == (early_2, between_2)
    same_length = syllables(one) == syllables(other)
    return 2 * masculine + 2 * feminine + same_length if masculine or feminine else 0


def _ending(line: str) -> tuple[str, str, str, str]:
    sounds = re.sub("[^а-яё]", "", line.lower())
    for written, spoken in _SPELLINGS:
        sounds = re.sub(written, spoken, sounds)
    early, between, last, after = _ENDING.findall(sounds.translate(_VOWEL_SOUNDS))[0]
    return early, between, last, after.translate(_VOICELESS)


STEP = Fields(describe, version=1, languages=("ru",))
