"""The suffixes of Kazakh, their order, and how each is spelt after the sound before it.

A suffix is written with back vowels, which a front stem turns into front ones. A Latin capital stands for a letter
that depends on the preceding sound, and is looked up in `_ALTERNATIONS`.
"""

from functools import cache, lru_cache

Chain = tuple[str, ...]

# After a vowel; р, й or у; л; a nasal; ж or з; a voiceless sound.
_SOUNDS = ("аәеоөұүыіэяё", "рйуию", "л", "мнң", "жз")
_ALTERNATIONS = {
    "L": "л л д д д т",
    "D": "д д д д д т",
    "N": "н д д н д т",
    "Y": "н д д д д т",
    "B": "д д д н д т",
    "M": "м м м б б п",
    "W": "м м м м б п",
    "G": "ғ ғ ғ ғ ғ қ",
    "I": "- ы ы ы ы ы",
    "A": "- а а а а а",
    "S": "с - - - - -",
    "E": "й а а а а а",
}
_TO_FRONT = str.maketrans("аығқ", "еігк")
_BACK, _FRONT, _EITHER = "аоұыяё", "әеөүіэ", "иуюь"

# For each state: the name, spelling and next state of every suffix that may come. "-" is the empty suffix.
_GRAMMAR = {
    "noun": "plural Lар owned, - - owned",
    "owned": "my Iм mine, my Iң mine, our Iмыз case, our Iңыз case, its Sы its, - - case",
    "mine": "dative а end, - - case",
    "its": """accusative н end, dative на end, locative нда person, ablative нан person, genitive ның end,
        instrumental мен end, which ндағы noun, like ндай end, as нша end, - - person""",
    "case": """accusative Yы end, dative Gа end, locative Dа person, ablative Bан person, genitive Nың end,
        instrumental Wен end, which Dағы noun, like Dай end, whose Yікі end, - - person""",
    "person": "am Wын end, are Mыз end, art сың end, art сыңдар end, you сыз end, you сыздар end, - - end",
    "verb": "passive Iл voiced, reflexive Iн voiced, - - voiced",
    "voiced": "not Mа tense, never Mас noun, - - tense",
    "tense": """past Dы did, if са did, perfect Gан noun, since Gандықтан end, until Gанша end, present E does,
        habit Eтын noun, future Aр noun, converb Iп has, infinitive у noun, agent ушы noun, intent Mақ person,
        intent Mақшы person, purpose Gалы end, wish Gы owned, wish Gай end, let сын end, let Eйын end, let Eйық end,
        let йын end, let йық end, please Iңыз end, please Iңдар end, please Iңыздар end, - - end""",
    "did": "i м end, we қ end, thou ң end, thou ңыз end, thou ңдар end, thou ңыздар end, - - end",
    "does": "he ды end, - - person",
    "has": "he ты end, - - person",
}


def endings(stem: str, ending: str, state: str) -> tuple[Chain, ...]:
    """The chains of suffixes that spell `ending` after this stem of a "noun" or a "verb"."""
    return _endings(ending, state, *_contact(stem))


@lru_cache(maxsize=50_000)
def _contact(stem: str) -> tuple[int, tuple[bool, ...]]:
    return _sound(stem.rstrip("ьъ")[-1:]), _harmonies(stem)


@lru_cache(maxsize=200_000)
def _endings(ending: str, state: str, sound: int, harmonies: tuple[bool, ...]) -> tuple[Chain, ...]:
    return tuple(dict.fromkeys(chain for front in harmonies for chain in _chains(ending, state, sound, front)))


def _harmonies(stem: str) -> tuple[bool, ...]:
    """Whether suffixes take front vowels. Either kind may follow и and у, and a loan such as банк or күнә."""
    vowel = next((letter for letter in reversed(stem) if letter in _BACK + _FRONT + _EITHER), "и")
    if vowel in _EITHER or stem.endswith(("к", "г", "ә", "кс", "кт", "ев", "рл", "бль")):
        return False, True
    return (vowel in _FRONT,)


@cache
def _sound(letter: str) -> int:
    return next((sound for sound, letters in enumerate(_SOUNDS) if letter in letters), len(_SOUNDS))


@lru_cache(maxsize=200_000)
def _chains(ending: str, state: str, sound: int, front: bool) -> tuple[Chain, ...]:
    if state == "end":
        return () if ending else ((),)
    found: list[Chain] = []
    for name, spelling, following in _spelt(state, sound, front):
        if not spelling:
            found += _chains(ending, following, sound, front)
        elif ending.startswith(spelling):
            rests = _chains(ending[len(spelling) :], following, _sound(spelling[-1]), front)
            found += [(name, *rest) for rest in rests]
    return tuple(found)


@cache
def _spelt(state: str, sound: int, front: bool) -> list[tuple[str, str, str]]:
    letters = {ord(symbol): options.split()[sound] for symbol, options in _ALTERNATIONS.items()}
    suffixes = []
    for name, pattern, following in map(str.split, _GRAMMAR[state].split(",")):
        spelling = pattern.translate(letters).replace("-", "")
        suffixes.append((name, spelling.translate(_TO_FRONT) if front else spelling, following))
    return suffixes
