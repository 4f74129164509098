"""The many ways in which a file names a language."""

import locale
import re
from functools import lru_cache

from newsglass.errors import InputError

_SPELLINGS = """
ar ara arabic, az aze azerbaijani, be bel belarusian, bg bul, ca cat, cs ces cze, da dan, de deu ger немецкий,
el ell gre, en eng английский ағылшын englisch 英語, es spa español, et est, eu eus baq, fa fas per persian, fi fin,
fr fra fre français, ga gle irish, he heb iw, hi hin hindi, hr hrv, hu hun, hy hye arm armenian, id ind indonesian,
it ita, ja jpn jp японский 日本語, ka kat geo georgian, kk kaz kz kazakh казахский каз қаз қазақ қазақша, ko kor,
ky kir kyrgyz, lt lit, lv lav latvian, ne nep nepali, nl nld dut, no nor nob nb, pl pol, pt por, ro ron rum,
ru rus русский рус орыс орысша russisch, sk slk slo, sl slv, sr srp serbian, sv swe, ta tam tamil, tg tgk tajik,
th tha, tr tur, tt tat tatar, uk ukr ua ukrainian українська, uz uzb uzbek, vi vie vietnamese, zh zho chi chinese 中文
"""
_LOCALES = {name: re.split(r"[_.]", target)[0] for name, target in locale.locale_alias.items()}
_CODES = {
    **{name: code for name, code in _LOCALES.items() if len(code) == 2 and len(name) > 3},
    **{code: code for code in _LOCALES.values() if len(code) == 2},
    **{name: names.split()[0] for names in _SPELLINGS.split(",") for name in names.split()},
}


@lru_cache(maxsize=1024)
def language_code(name: str) -> str | None:
    """The ISO 639-1 code for `ru-RU`, `rus`, `Russian` and the like, or None when the name is not known."""
    return _CODES.get(re.split(r"[-_,; ]", name.strip().lower(), maxsplit=1)[0])


def named_language(name: str | None) -> str | None:
    """The code for a language that the user chose, if they chose one."""
    if name and not language_code(name):
        raise InputError(f'"{name}" is not a known language. Give --language a code such as ru or en.')
    return language_code(name or "")
