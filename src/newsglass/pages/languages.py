"""The language that a page declares, if its text bears that out. Templates often declare their author's instead."""

import re

from newsglass.pages.declared import Declared
from newsglass.text.kazakh.telling import kazakh_or_russian

_SAMPLE = 1_500
_CODE = re.compile(r"\s*([a-z]{2})(?![a-z])")
_COUNTRY_CODES = {"kz": "kk", "jp": "ja", "ua": "uk", "cn": "zh"}
_LATIN = re.compile("[a-zà-ɏ]+")
_SCRIPTS = {
    **dict.fromkeys(["ru", "kk", "uk", "be", "bg", "ky", "mk", "mn", "sr", "tg", "tt"], re.compile("[Ѐ-ԯ]+")),
    **dict.fromkeys(["ar", "fa", "ur"], re.compile("[\u0600-\u06ff]+")),
    **dict.fromkeys(["ja", "zh"], re.compile("[\u3040-\u9fff]+")),
    "ko": re.compile("[가-힣]+"),
    "el": re.compile("[Ͱ-Ͽ]+"),
    "he": re.compile("[\u05d0-\u05ea]+"),
    "hi": re.compile("[\u0900-\u097f]+"),
}
_ENGLISH = frozenset(["the", "and", "of", "to", "that", "with", "for", "is", "you", "are", "this", "it", "on", "has"])
_NOT_RUSSIAN = re.compile("[әғқңөұүһіїє]")


def declared_language(declared: Declared, text: str) -> str | None:
    sample = text[:_SAMPLE].lower()
    for name in (
        declared.language,
        *declared.linked("inLanguage"),
        *declared.meta("content-language", "og:locale", "language"),
    ):
        if (match := _CODE.match(name.lower())) and _suits(code := _COUNTRY_CODES.get(match[1], match[1]), sample):
            return code
    return None


def _suits(code: str, sample: str) -> bool:
    words = _SCRIPTS.get(code, _LATIN).findall(sample)
    if 3 * sum(map(len, words)) < len(sample):
        return False
    if code in ("ru", "kk"):
        return kazakh_or_russian(sample[:300]) == code if _NOT_RUSSIAN.search(sample) else code == "ru"
    english = sum(word in _ENGLISH for word in words) / max(len(words), 1)
    return code in _SCRIPTS or (english > 0.05 if code == "en" else english < 0.1)
