"""The grammar of a Russian word as plain values, which are many times quicker to compare than pymorphy3's own."""

from functools import cache
from typing import Any, NamedTuple

from newsglass.analysis.entities.memory import remembered
from newsglass.text import russian_dictionary

# The singulars whose nominative is the lemma, and so needs no inflecting.
_LEMMAS = {("NOUN", "masc"), ("NOUN", "femn"), ("NOUN", "neut"), ("ADJF", "masc")}
_SECOND_CASES = {"loc2": "loct", "gen2": "gent"}


class Reading(NamedTuple):
    tag: frozenset[str]
    part: str | None
    case: str | None
    number: str | None
    gender: str | None
    lemma: str
    is_known: bool
    score: float
    parse: Any


@remembered(large=True)
def parses(word: str) -> list[Reading]:
    """Those of a lower-case word, the likeliest first."""
    found = russian_dictionary.parse(word)
    is_known = bool(found) and found[0].is_known
    return [Reading(*_grammar(parse.tag), parse.normal_form, is_known, parse.score, parse) for parse in found]


def known_parses(word: str) -> list[Reading]:
    """None for a word that the dictionary lacks, as it does most names, and whose guesses are slow to make."""
    return parses(word) if russian_dictionary.has(word) else []


def nominative(word: str, reading: Reading) -> str:
    """The word's own capitals and its own е or ё, with the nominative's ending."""
    is_lemma = reading.number == "sing" and (reading.part, reading.gender) in _LEMMAS and "Patr" not in reading.tag
    listed = reading.lemma if is_lemma and "Surn" not in reading.tag else _inflected(reading.parse)
    parts, inflected = word.split("-"), listed.split("-")
    return "-".join(map(_respelt, parts, inflected)) if len(parts) == len(inflected) else word


@cache
def _grammar(tag: Any) -> tuple[frozenset[str], str | None, str | None, str | None, str | None]:
    part, case, number, gender = (
        str(value) if value else None for value in (tag.POS, tag.case, tag.number, tag.gender)
    )
    return frozenset(map(str, tag.grammemes)), part, _SECOND_CASES.get(case or "", case), number, gender


@remembered(large=True)
def _inflected(parse: Any) -> str:
    return str((parse.inflect({"nomn"}) or parse).word)


@remembered(large=True)
def _respelt(word: str, listed: str) -> str:
    own, theirs = word.lower().replace("ё", "е"), listed.replace("ё", "е")
    shared = next(length for length in range(len(own), -1, -1) if own[:length] == theirs[:length])
    return word[:shared] + listed[shared:] if shared else word
