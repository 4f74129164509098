"""The gender of a Russian name, and its nominative."""

import re
from collections.abc import Sequence

from newsglass.analysis.entities.memory import remembered
from newsglass.analysis.entities.russian_readings import Reading, known_parses, nominative, parses
from newsglass.text import russian_dictionary

MALE, FEMALE = "m", "f"
PATRONYMIC = re.compile(".{2,}(?:(?:[ое]в|ь|ьм)ич(?:[ауе]|ем)?|(?:[ое]в|ич)н(?:[аыеу]|ой)|ұлы|қызы)")

_POSSESSIVE = re.compile("(.{2,}(?:[еёо]в|[иы]н))(|[аеу]|ой|ым)")
_ADJECTIVAL = re.compile("(.{3,}(?:[сц]к|ьн))([иы]й|ого|ому|[иыо]м|ая|ой|ую)")
_RELATIONAL = re.compile("(.{3,}[сц]к)([ио][йемх]|ая|ую|ого|ому|ими)")
_FEMININE_ADJECTIVE = re.compile(r"(\S{3,}[сц]к)(?:ой|ую|ая)")
_AFTER_LATIN = re.compile("([A-Za-z]+-)([а-яё].*)")
_MODEL_STEM = "московск"
_GENDERS = dict.fromkeys(["", "е", "ым", "ий", "ый", "ого", "ому", "им", "ом"], MALE)
_GENDERS |= dict.fromkeys(["ой", "ая", "ую"], FEMALE)
_TAGS = {MALE: "masc", FEMALE: "femn"}
_AFTER_CONSONANT = re.compile("(.{2,}[^аеёиоуыэюяь])(а|у|е|ом|ы|ой)")
_WORD = re.compile("[А-яЁё]+(?:-[А-яЁё]+)*")
# Александра Пушкина, Петра I: a woman's nominative would usually have had a verb to show it.
_MORE_OFTEN_A_MAN = re.compile(".+(?:[ео]в|[иы]н)[ау]|[IVX]+")
_SURELY_OBLIQUE = ("е", "у", "ом", "ой", "ах", "ам")
_LIKELY = 0.1


def gender(words: Sequence[str], acts_as_woman: bool) -> str:
    """MALE or FEMALE, if the surname has a form for each and these folded words tell which; otherwise empty."""
    match = _POSSESSIVE.fullmatch(words[-1]) or _ADJECTIVAL.fullmatch(words[-1])
    if not match or (len(words) == 1 and is_given_name(words[0])):
        return ""
    has_given_name = len(words) > 1 and len(words[0]) > 1
    known = _given_genders(words[0]) if has_given_name else ""
    if len(known) == 1:
        return known
    if match[2] in _GENDERS:
        return _GENDERS[match[2]]
    # A man's given name would be declined along with his surname.
    undeclined = has_given_name and words[0][-1] not in "аеиоуыюя"
    return FEMALE if undeclined or (acts_as_woman and match[2] == "а") else ""


@remembered()
def is_given_name(word: str) -> bool:
    """Whether the dictionary has this lower-case word as a given name, and not also as a surname."""
    return bool(_personal(word)) and not any("Surn" in reading.tag for reading in parses(word))


def person_in_nominative(text: str, sex: str) -> str:
    words = text.split(" ")
    if len(words) == 1:
        return _given(text, "") if is_given_name(text.lower()) else _surname(text, sex, None)
    if len(words[0]) > 2 and not sex and len(known := _given_genders(words[0].lower())) == 1:
        sex = known
    elif not sex and len(_given_genders(words[0].lower())) > 1 and _MORE_OFTEN_A_MAN.fullmatch(words[-1]):
        sex = MALE
    given = [_given(word, sex) for word in words[:-1]]
    is_declined = given != words[:-1] if _given_genders(words[0].lower()) else None
    if is_declined is None and (declined := _declined_alike(words[0], words[-1], sex)):
        given[0], is_declined = declined, True
    last = _given(words[-1], sex) if PATRONYMIC.fullmatch(words[-1].lower()) else _surname(words[-1], sex, is_declined)
    return " ".join([*given, last])


def in_nominative(text: str) -> str:
    """The name of a place or an organisation with its first noun, and the adjectives before it, in the nominative."""
    if prefixed := _AFTER_LATIN.fullmatch(text):
        return prefixed[1] + in_nominative(prefixed[2])
    # Атырауской, from a list of regions, would be guessed to be a noun.
    if (alone := _FEMININE_ADJECTIVE.fullmatch(text)) and not russian_dictionary.has(text.lower()):
        return f"{alone[1]}ая"
    words = text.split(" ")
    for at, word in enumerate(words):
        if not _WORD.fullmatch(word) or word.isupper():
            break
        is_last = at == len(words) - 1
        if is_last or not _readings(_like_known(word), "ADJF", "PRTF"):
            # Where no noun agrees with it, the adjective is the head itself: сборную России.
            heads = _agreeing(words[: at + 1]) or _agreeing(words[:at])
            return " ".join([*heads, *words[len(heads) :]])
    return text


def _agreeing(words: list[str]) -> list[str]:
    if not words:
        return []
    adjectives, head = [_like_known(word) for word in words[:-1]], words[-1]
    nouns = _readings(head, "NOUN") or _readings(head, "ADJF")
    fitting = [noun for noun in nouns if all(_agreement(word, noun) for word in adjectives)]
    if not adjectives:
        fitting = [noun for noun in fitting if "Geox" in noun.tag] or fitting
    is_tied = len(fitting) > 1 and any(n.lemma != fitting[0].lemma and n.score == fitting[0].score for n in fitting)
    if is_tied and (entries := russian_dictionary.look_up(head.lower())):
        # Readings often tie, as Самара does with the island Самар, and then the lemma that is in use should win.
        fitting.sort(key=lambda noun: noun.lemma != entries[0].lemma)
    singular = [noun for noun in fitting if noun.number == "sing" and noun.score >= _LIKELY * fitting[0].score]
    if not fitting:
        return []
    is_mere_guess = not (adjectives or fitting[0].is_known or head.endswith(_SURELY_OBLIQUE))
    if is_mere_guess or any(noun.case == "nomn" for noun in singular or fitting[:1]):
        return words
    noun = (singular or fitting)[0]
    return [*(_agreed(word, noun) for word in words[:-1]), nominative(head, noun)]


@remembered()
def _like_known(word: str) -> str:
    """The dictionary lacks many adjectives in -ский, so one that it has stands in for those."""
    match = _RELATIONAL.fullmatch(word)
    is_known = not match or any(entry.kind == "adjective" for entry in russian_dictionary.look_up(word.lower()))
    return word if is_known or not match else f"{_MODEL_STEM}{match[2]}"


def _agreed(adjective: str, noun: Reading) -> str:
    known = _like_known(adjective)
    inflected = nominative(known, reading) if (reading := _agreement(known, noun)) else known
    stem = adjective.removesuffix(known.removeprefix(_MODEL_STEM))
    return inflected if known == adjective else stem + inflected.removeprefix(_MODEL_STEM)


def _agreement(adjective: str, noun: Reading) -> Reading | None:
    for reading in _readings(adjective, "ADJF", "PRTF"):
        if reading.case == noun.case and reading.number == noun.number and reading.gender in (None, noun.gender):
            return reading
    return None


@remembered()
def _given(word: str, sex: str) -> str:
    names = [reading for reading in _personal(word.lower()) if not sex or _TAGS[sex] in reading.tag]
    if len(word) <= 2 or not names or any(reading.case == "nomn" for reading in names):
        return word
    return nominative(word, names[0])


def _surname(word: str, sex: str, is_declined: bool | None) -> str:
    """`is_declined` is what the given name shows, if it shows anything."""
    if is_declined is False:
        return word
    if match := _POSSESSIVE.fullmatch(word):
        return match[1] + ("а" if sex == FEMALE else "")
    if match := _ADJECTIVAL.fullmatch(word):
        return match[1] + ("ая" if sex == FEMALE else "ий" if match[1].endswith("к") else "ый")
    known = [reading for reading in known_parses(word.lower()) if "sing" in reading.tag]
    names = [r for r in known if "Surn" in r.tag or (is_declined is None and "Name" in r.tag)]
    if names and all(reading.case != "nomn" for reading in names):
        return nominative(word, names[0])
    if is_declined is None:
        return word
    if match := _AFTER_CONSONANT.fullmatch(word):
        return f"{match[1]}а" if match[2] in ("ы", "ой") else word if sex == FEMALE else match[1]
    return word


def _declined_alike(given: str, surname: str, sex: str) -> str | None:
    """The nominative of a man's given name that no dictionary has, if it bears the same ending as his surname."""
    first, last = (_AFTER_CONSONANT.fullmatch(word) for word in (given, re.sub("ым$", "ом", surname)))
    return first[1] if first and last and first[2] == last[2] and first[2] not in "ы ой" and sex != FEMALE else None


@remembered()
def _given_genders(word: str) -> str:
    return "".join(sex for sex, tag in _TAGS.items() if any(tag in reading.tag for reading in _personal(word)))


@remembered()
def _personal(word: str) -> list[Reading]:
    readings = [r for r in known_parses(word) if ("Name" in r.tag or "Patr" in r.tag) and "sing" in r.tag]
    return [reading for reading in readings if "voct" not in reading.tag]


@remembered()
def _readings(word: str, *parts: str) -> list[Reading]:
    return [reading for reading in parses(word.lower()) if reading.part in parts]
