"""Expands what a user typed into the written forms that the corpus holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from newsglass.store.columns.lexicon import Lexicon
from newsglass.store.search.query import Slot
from newsglass.text.lexicon import describe_forms, without_ending
from newsglass.text.tokens import Span, spans

# A prefix matches every word that has it, but is scored by this many lemmas at most.
_PREFIX_TERMS = 40
# Шнуров means the surname alone, and no longer шнур, in a corpus that has this many of the surname's cases.
_CASES_OF_A_NAME = 3


@dataclass(frozen=True)
class Expander:
    lexicon: Lexicon
    # The user names no language, so each word is read as each of the corpus's languages would read it.
    languages: Sequence[str]

    def __call__(self, text: str, exact: bool) -> list[tuple[Slot, ...]]:
        # Japanese and Chinese cut the same characters into different words.
        cuts = dict.fromkeys(tuple(spans(text, language)) for language in self.languages or (None,))
        return [self._slots(text, cut, exact) for cut in cuts]

    def _slots(self, text: str, cut: Sequence[Span], exact: bool) -> tuple[Slot, ...]:
        slots = []
        for span in cut if exact else without_ending(cut):
            word, keys, surname = _readings(span.form, tuple(self.languages))
            if word is None:
                continue
            if text[span.end : span.end + 1] == "*":
                slots.append(self._beginning(word))
            else:
                slots.append(self._forms(word, frozenset([word]) if surname and self._declines(word) else keys, exact))
        return tuple(slots)

    def _declines(self, name: str) -> bool:
        return len({word for word, _ in self.lexicon.family([name])}) >= _CASES_OF_A_NAME

    def _forms(self, word: str, keys: frozenset[str], exact: bool) -> Slot:
        family = self.lexicon.family(keys)
        if exact:
            return Slot(frozenset([word]), terms=frozenset(term for form, term in family if form == word))
        terms = frozenset(term for _, term in family)
        return Slot(frozenset([word, *(form for form, _ in family)]), terms=terms & keys or terms)

    def _beginning(self, prefix: str) -> Slot:
        family = self.lexicon.beginning_with(prefix, limit=5000)
        terms = sorted({term for form, term in family if form.startswith(prefix)}, key=lambda term: (len(term), term))
        return Slot(prefix=prefix, terms=frozenset(terms[:_PREFIX_TERMS]))


@lru_cache(maxsize=10_000)
def _readings(form: str, languages: tuple[str, ...]) -> tuple[str | None, frozenset[str], bool]:
    """The folded word, its keys, and whether it is a name that in lower case would be a form of some noun."""
    readings = [describe_forms([form, form.lower()], language).rows(named=True) for language in languages or (None,)]
    keys = frozenset(key for typed, _ in readings for key in typed["keys"])
    surname = any(
        (typed["kind"], lower["kind"]) == ("name", "noun") and typed["term"] == typed["word"] != lower["term"]
        for typed, lower in readings
    )
    return readings[0][0]["word"], keys, surname
