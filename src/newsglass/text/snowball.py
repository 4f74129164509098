"""Languages without a dictionary: a Snowball stem and a stop list, where the language has them."""

import threading
from functools import cache

import Stemmer

from newsglass.text.reading import Reading, literal_reading
from newsglass.text.spelling import fold

_NORWEGIAN = {"no", "nn"}
_stemming = threading.Lock()


def read(form: str, word: str, language: str | None) -> Reading:
    if word in _stop_words(language):
        return literal_reading(form, word, "stop")
    term = fold(stem(form.lower(), language)) or word
    return Reading(term, form.lower(), tuple(dict.fromkeys([term, word])), "other")


def stem(word: str, language: str | None) -> str:
    """The stem of a lower-case word, or the word itself in a language without a stemmer."""
    stemmer = _stemmer(language)
    with _stemming:
        return stemmer.stemWord(word) if stemmer else word


def stems(words: list[str], language: str | None) -> list[str]:
    stemmer = _stemmer(language)
    with _stemming:
        return stemmer.stemWords(words) if stemmer else words


@cache
def _stemmer(language: str | None) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer("no" if language in _NORWEGIAN else language or "", maxCacheSize=0)
    except KeyError:
        return None


@cache
def _stop_words(language: str | None) -> frozenset[str]:
    from stop_words import safe_get_stop_words

    return frozenset(map(fold, safe_get_stop_words("nb" if language in _NORWEGIAN else language or "")))
