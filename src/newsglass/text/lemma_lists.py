"""Look-ups in simplemma's lists of forms and lemmas, which English and German share."""

from functools import cache
from typing import TYPE_CHECKING

from newsglass.text.spelling import fold

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy


def look_up(form: str, word: str, language: str) -> tuple[str | None, tuple[str, ...]]:
    """The form's lemma, if it has one, and its search keys, of which the first is its term.

    The keys are the same in any case, because people type queries in lower case.
    """
    lower = form.lower()
    lemmas = {spelling: _strategy().get_lemma(spelling, language) for spelling in (lower, lower.capitalize())}
    lemma = lemmas[lower if form[0].islower() else lower.capitalize()]
    # An unknown word in -s is a plural or a name's genitive.
    bare = word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] not in "sui" else word
    keys = [fold(found) if found else bare for found in (lemma, *lemmas.values())]
    return lemma, tuple(dict.fromkeys([*keys, word]))


@cache
def _strategy() -> "DefaultStrategy":
    from simplemma.strategies import DefaultStrategy

    return DefaultStrategy()
