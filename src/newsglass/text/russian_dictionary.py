"""Quick look-ups in the pymorphy3 dictionary, which skip the objects and the guesswork of a full parse."""

import re
from functools import cache, lru_cache
from operator import itemgetter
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
# Милонов and Илон are people of their own, rather than several Милоны or a way to call Илона.
# Only a form in -х, such as Ивановых, is taken as such a plural.
_OTHER_PERSON = re.compile("(?:Name|Surn).* (?:plur,gent|plur,accs|sing,voct)")
_IN_USE = 0.05
# Words come in alphabetical order, so the spellings and the cases of one are close together.
_RECENT_WORDS = 64
# How pymorphy3 cuts a word that it lacks.
_LONGEST_HEAD, _SHORTEST_TAIL, _LONGEST_ENDING = 5, 3, 5
_ENDINGS = 2**16
_UNUSUAL = re.compile("impr|ADJS|Infr|Arch|Erro|Dist|Slng|(?:Name|Surn|Patr).* plur")


class Entry(NamedTuple):
    """One way to read a word. `share` is how often it is the right one, and `name` the sort of name, if any."""

    share: float
    lemma: str
    kind: Kind
    name: str | None
    declines: bool


class _Tag(NamedTuple):
    """The grammar of one place in a paradigm, and of that paradigm's lemma, in the dictionary's notation."""

    own: str
    lemma: str
    is_other_person: bool
    is_unusual: bool


@lru_cache(_RECENT_WORDS)
def look_up(word: str) -> list[Entry]:
    """The readings of a lower-case word, the most frequent first; none if the dictionary lacks it."""
    analyzer = _analyzer()
    dictionary = analyzer.dictionary
    found: dict[tuple[str, Kind, str | None, bool], list[_Tag]] = {}
    for spelling, places in dictionary.words.similar_items(word, analyzer.char_substitutes):
        for place in places:
            tag, kind, name, declines = _traits(place)
            if tag.is_other_person and not word.endswith("х"):
                continue
            lemma = dictionary.build_normal_form(*place, spelling)
            found.setdefault((lemma, kind, name, declines), []).append(tag)
    if len(found) < 2:
        return [Entry(1.0, *reading) for reading in found]
    shares = [0.0] * len(found)
    if _frequencies().has_keys_with_prefix(f"{word}:"):
        shares = [sum(_frequencies().prob(word, tag.own) for tag in tags) for tags in found.values()]
    total = sum(shares)
    entries = {
        Entry(share / total if total else 1.0, *reading): tags
        for share, (reading, tags) in zip(shares, found.items(), strict=True)
    }
    return sorted(entries, key=lambda entry: _rank(entry, word, entries[entry]), reverse=True)


@lru_cache(_RECENT_WORDS)
def guess(word: str) -> tuple[str, Kind]:
    """The likeliest lemma and kind of a lower-case word that the dictionary lacks."""
    if found := _is_plain(word) and (_by_known_tail(word) or _by_ending(word)):
        return found
    parse = _analyzer().parse(word)[0]
    return parse.normal_form, _guessed_kind(parse.tag)


def _is_plain(word: str) -> bool:
    """Whether pymorphy3 would go by the tail or the ending. Only its first guess is needed, at half the cost."""
    return bool(_plain().fullmatch(word)) and not has(word) and not _frequencies().has_keys_with_prefix(f"{word}:")


def _by_known_tail(word: str) -> tuple[str, Kind] | None:
    analyzer = _analyzer()
    for cut in range(1, 1 + min(_LONGEST_HEAD, len(word) - _SHORTEST_TAIL)):
        for tail, places in analyzer.dictionary.words.similar_items(word[cut:], analyzer.char_substitutes):
            for place in places:
                if (tag := analyzer.dictionary.build_tag_info(*place)).is_productive():
                    return word[:cut] + analyzer.dictionary.build_normal_form(*place, tail), _guessed_kind(tag)
    return None


def _by_ending(word: str) -> tuple[str, Kind] | None:
    for length in range(_LONGEST_ENDING, 0, -1):
        if found := _usual_for(word[-length:]):
            return word[:-length] + found[0], found[1]
    return None


@lru_cache(_ENDINGS)
def _usual_for(ending: str) -> tuple[str, Kind] | None:
    """The ending of the lemma, and the kind, that most words with this ending have."""
    dictionary, found = _analyzer().dictionary, dict[object, tuple[int, str, Any, list[int]]]()
    for spelling, places in dictionary.prediction_suffixes_dawgs[0].similar_items(ending, _analyzer().char_substitutes):
        for count, *place in places:
            if (tag := dictionary.build_tag_info(*place)).is_productive():
                found.setdefault((spelling, str(tag), place[0]), (count, spelling, tag, place))
    if not found:
        return None
    _, spelling, tag, place = max(found.values(), key=itemgetter(0))
    return dictionary.build_normal_form(*place, spelling), _guessed_kind(tag)


@cache
def _guessed_kind(tag: Any) -> Kind:
    kind: Kind = "name" if tag.grammemes.intersection(_NAMES) else _KINDS.get(tag.POS, "other")
    return "other" if kind == "stop" else kind


@cache
def _plain() -> re.Pattern[str]:
    from pymorphy3.lang.ru import KNOWN_PREFIXES, PARADIGM_PREFIXES

    return re.compile(f"(?!{'|'.join(filter(None, [*KNOWN_PREFIXES, *PARADIGM_PREFIXES]))})[а-яё]{{4,}}")


def has(word: str) -> bool:
    return bool(_analyzer().word_is_known(word))


def parse(word: str) -> list[Any]:
    """pymorphy3's full readings of a lower-case word, which can be inflected. They are guesses if it is unknown."""
    return list(_analyzer().parse(word))


def tags(word: str, lemma: str) -> list[Any]:
    """The grammar of a lower-case word as a form of the lemma, the likeliest first; guessed if the word is unknown."""
    parses = _analyzer().parse(word)
    # Some lemmas are shown otherwise than the dictionary has them: деньги for деньга.
    chosen = [parse for parse in parses if parse.normal_form == lemma] or [parse for parse in parses if parse.is_known]
    return [parse.tag for parse in chosen]


def _rank(entry: Entry, word: str, tags: list[_Tag]) -> tuple[float, ...]:
    """Most forms have no recorded frequencies. Then usual grammar wins, and next the lemma that is known to be used."""
    is_usual = not all(tag.is_unusual for tag in tags)
    use = 0
    if _frequencies().has_keys_with_prefix(f"{entry.lemma}:"):
        use = 1 if _frequencies().prob(entry.lemma, tags[0].lemma) >= _IN_USE else -1
    return entry.share, is_usual, use, entry.lemma == word, entry.name == "Geox"


@cache
def _traits(place: tuple[int, int]) -> tuple[_Tag, Kind, str | None, bool]:
    """Of one form of one paradigm."""
    tag_at = _analyzer().dictionary.build_tag_info
    return _traits_of_tags(tag_at(*place), tag_at(place[0], 0))


@cache
def _traits_of_tags(tag: Any, lemma_tag: Any) -> tuple[_Tag, Kind, str | None, bool]:
    name = next((name for name in _NAMES if name in tag.grammemes), None)
    kind: Kind = "name" if name else _KINDS.get(tag.POS, "other")
    if tag.grammemes & {"Apro", "Ques", "Dmns"}:
        kind = "stop"
    grammar = _Tag(str(tag), str(lemma_tag), bool(_OTHER_PERSON.search(str(tag))), bool(_UNUSUAL.search(str(tag))))
    return grammar, kind, name, tag.POS == "NOUN" and "Fixd" not in tag.grammemes


@cache
def _frequencies() -> Any:
    return _analyzer().prob_estimator.p_t_given_w


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()
