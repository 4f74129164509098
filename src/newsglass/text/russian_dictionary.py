"""Quick look-ups in the pymorphy3 dictionary, which skip the objects and the guesswork of a full parse."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from newsglass.text.reading import Kind

_NAMES = ("Surn", "Geox", "Name", "Patr", "Orgn", "Trad")
_KINDS: dict[str, Kind] = {
    "NOUN": "noun",
    "NUMR": "number",
    **dict.fromkeys(["ADJF", "ADJS", "COMP"], "adjective"),
    **dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "verb"),
    **dict.fromkeys(["NPRO", "PREP", "CONJ", "PRCL", "INTJ"], "stop"),
}


class Entry(NamedTuple):
    """One way to read a word. `share` is how often it is the right one, and `name` the sort of name, if any."""

    share: float
    lemma: str
    kind: Kind
    name: str | None
    declines: bool


def look_up(word: str) -> list[Entry]:
    """The readings of a lower-case word, the most frequent first; none if the dictionary lacks it."""
    analyzer = _analyzer()
    dictionary = analyzer.dictionary
    found: dict[tuple[str, Kind, str | None, bool], list[Any]] = {}
    for spelling, places in dictionary.words.similar_items(word, analyzer.char_substitutes):
        for paradigm, index in places:
            tag, *traits = _traits(paradigm, index)
            found.setdefault((dictionary.build_normal_form(paradigm, index, spelling), *traits), []).append(tag)
    if len(found) < 2:
        return [Entry(1.0, *reading) for reading in found]
    frequency = analyzer.prob_estimator.p_t_given_w.prob
    shares = [sum(frequency(word, tag) for tag in tags) for tags in found.values()]
    total = sum(shares)
    entries = [Entry(share / total if total else 1.0, *reading) for share, reading in zip(shares, found, strict=True)]
    return sorted(entries, key=lambda entry: -entry.share)


def guess(word: str) -> tuple[str, Kind]:
    """The likeliest lemma and kind of a lower-case word that the dictionary lacks."""
    parse = _analyzer().parse(word)[0]
    kind = _KINDS.get(parse.tag.POS, "other")
    return parse.normal_form, "other" if kind == "stop" else kind


@cache
def _traits(paradigm: int, index: int) -> tuple[Any, Kind, str | None, bool]:
    tag = _analyzer().dictionary.build_tag_info(paradigm, index)
    name = next((name for name in _NAMES if name in tag.grammemes), None)
    kind: Kind = "name" if name else _KINDS.get(tag.POS, "other")
    if tag.grammemes & {"Apro", "Ques", "Dmns"}:
        kind = "stop"
    return str(tag), kind, name, tag.POS == "NOUN" and "Fixd" not in tag.grammemes


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()
