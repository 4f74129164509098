"""How a name sounds, whichever alphabet and transliteration it is written in."""

import re
import unicodedata

from newsglass.analysis.entities.memory import remembered

_CYRILLIC = "а a ә a б b в v г g ғ g д d е e ж j з z и i і i й i к k қ k л l м m н n ң n о o ө o п p р r с s т t у u"
_CYRILLIC += " ұ u ү u ф f х h һ h ц ts ч C ш j щ j ы i э e ю iu я ia"
_LATIN = {ord(letter): latin for letter, latin in zip(*[iter(_CYRILLIC.split())] * 2, strict=True)}
_LATIN |= dict.fromkeys(map(ord, "ъь-'ー"), "")
_KANA = {"zi": "ji", "si": "ji", "ti": "Ci", "tu": "tsu", "hu": "fu"}
_SPELLINGS = {"shch": "j", "tsch": "C", "sch": "j", "sh": "j", "dzh": "j", "zh": "j", "dj": "j", "kh": "h", "ch": "C"}
_SPELLINGS |= {"ph": "f", "th": "t", "ck": "k", "ce": "se", "ci": "si", "c": "k", "q": "k", "x": "ks", "w": "v"}
_SPELLINGS |= {"y": "i"}
_SPELLING = re.compile("|".join(sorted(_SPELLINGS, key=len, reverse=True)))
_GLIDE = re.compile("(?<![^aeiou])i(?=[aeou])|i(?=e)")
_DOUBLE = re.compile(r"(.)\1+")
_ALIKE = str.maketrans("lmz", "rns", "aeiou")


@remembered()
def sound(word: str, language: str) -> str:
    """The same for Токаев, Tokayev, Tokaev and Tokajew. Final vowels are left out, since stems have none."""
    if language == "de":
        word = word.replace("j", "i").replace("sch", "sh").replace("tsh", "C").replace("ch", "h")
    latin = "".join(map(_kana, word)) if language == "ja" else word
    latin = unicodedata.normalize("NFD", latin.translate(_LATIN))
    if not latin.isascii():
        latin = "".join(letter for letter in latin if not unicodedata.combining(letter))
    latin = _SPELLING.sub(lambda found: _SPELLINGS[found[0]], latin)
    return _DOUBLE.sub(r"\1", _GLIDE.sub("", latin)).rstrip("aeiou") or word


@remembered()
def outline(word: str, language: str) -> str:
    """Only the consonants, and those that scripts confuse as one: the same for Trump, Трамп and トランプ."""
    return _DOUBLE.sub(r"\1", sound(word, language).translate(_ALIKE)).rstrip("s") or word


def _kana(letter: str) -> str:
    described = unicodedata.name(letter, "")
    if not described.startswith("KATAKANA LETTER"):
        return letter
    syllable = described.split()[-1].lower()
    return "" if "SMALL" in described else _KANA.get(syllable, syllable)
