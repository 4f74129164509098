"""Look-ups in simplemma's lists of forms and lemmas, which English and German share."""

import re
from functools import cache
from typing import TYPE_CHECKING

from newsglass.text.reading import Reading
from newsglass.text.spelling import fold

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy

_LONGEST_ACRONYM = 3
_PLURAL = re.compile(r".{2,}[^\dsui]s")


def look_up(form: str, word: str, language: str) -> Reading:
    """The form's lemma and term, as a name if the list lacks it or spells it with a capital.

    The keys cover both cases of the first letter, because people type queries in lower case.
    """
    if form.isupper() and len(word) <= _LONGEST_ACRONYM:
        return Reading(word, form, (word,), "name")
    lower = form.lower()
    lemmas = {spelling: _strategy().get_lemma(spelling, language) for spelling in (lower, lower.capitalize())}
    found = lemmas[lower if form[0].islower() else lower.capitalize()]
    # An unknown word in -s is a plural or a name's genitive.
    bare = word[:-1] if _PLURAL.fullmatch(word) else word
    keys = [fold(lemma) if lemma else bare for lemma in (found, *lemmas.values())]
    lemma = found or form
    return Reading(keys[0], lemma, tuple(dict.fromkeys([*keys, word])), "other" if lemma.islower() else "name")


def read_function_word(form: str, word: str, language: str) -> Reading:
    """A stop word matches only itself, or the English "war" would fetch every German "ist"."""
    lower = form.lower()
    return Reading(word, _strategy().get_lemma(lower, language) or lower, (word,), "stop")


def is_listed(form: str, language: str) -> bool:
    return _strategy().is_dictionary_member(form, language)


@cache
def _strategy() -> "DefaultStrategy":
    from simplemma.strategies import DefaultStrategy

    return DefaultStrategy()
