"""Every way to read a word as a stem and a chain of suffixes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from newsglass.text.kazakh.suffixes import Chain, endings

_LONGEST_ENDING = 20
_VOWEL = re.compile("[аәеоөұүыіэяёиую]")
_VOICELESS = {"б": "п", "ғ": "қ", "г": "к"}
_CLUSTER = re.compile("[аәеоөұү][рлйуқ][нқкзлмп]$")


class Cut(NamedTuple):
    """`part` is "noun", which includes adjectives and names, or "verb". `change` is what the suffix did to the stem."""

    stem: str
    part: str
    chain: Chain
    change: str


def cuts(word: str) -> list[Cut]:
    """The first cut is the whole word with no suffix."""
    found = [Cut(word, "noun", (), "")]
    for at in range(len(word), max(0, len(word) - _LONGEST_ENDING), -1):
        for stem, ending, parts, change in _spellings(word[:at], word[at:]):
            if len(stem) > 1 and (_VOWEL.search(stem) or len(stem) > 2):
                found += [Cut(stem, part, chain, change) for part in parts for chain in endings(stem, ending, part)]
    return list(dict.fromkeys(found))


def _spellings(stem: str, ending: str) -> Iterator[tuple[str, str, tuple[str, ...], str]]:
    """The stem and the ending as each would be written alone."""
    both, first = ("noun", "verb"), ending[:1]
    narrow = "і" if re.search("[әеөүі][^аоұы]*$", stem) else "ы"
    yield stem, ending, both, ""
    if first and first in "аеыіу":
        if stem[-1] in _VOICELESS:  # мектебі
            yield stem[:-1] + _VOICELESS[stem[-1]], ending, both, "voiced"
        if _CLUSTER.search(plain := stem[:-1] + _VOICELESS.get(stem[-1], stem[-1])):  # орны, халқы
            yield plain[:-1] + narrow + plain[-1], ending, both, "vowel"
        if first in "ыі":  # ансамблі
            yield f"{stem}ь", ending, ("noun",), "soft sign"
    if stem[-1] == "у" and ending in ("ып", "іп", "ыпты", "іпті"):  # тауып
        yield f"{stem[:-1]}п", ending, ("verb",), "glide"
    if first in ("и", "у"):  # оқиды, оқу
        yield stem + narrow, ending.replace("и", "й", first == "и"), ("verb",), "merged"
    if first in ("я", "ю"):  # қояды, қою, жияды
        yield stem if stem[-1] == "и" else f"{stem}й", "ау"[first == "ю"] + ending[1:], ("verb",), "iotated"
    if ending and stem.endswith("ес"):  # конгреске
        yield f"{stem}с", ending, ("noun",), "single"
