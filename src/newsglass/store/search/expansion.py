"""Expands what a user typed into the written forms that the corpus holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from newsglass.store.columns.lexicon import Lexicon
from newsglass.store.search.query import Slot
from newsglass.text.lexicon import describe_forms
from newsglass.text.tokens import Span, spans

# A prefix matches every word that has it, but is scored by this many lemmas at most.
_PREFIX_TERMS = 40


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
        for span in cut:
            word, keys = _readings(span.form, tuple(self.languages))
            if word is None:
                continue
            if text[span.end : span.end + 1] == "*":
                slots.append(self._beginning(word))
            else:
                slots.append(self._forms(word, keys, exact))
        return tuple(slots)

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
def _readings(form: str, languages: tuple[str, ...]) -> tuple[str | None, frozenset[str]]:
    rows = [describe_forms([form], language).row(0, named=True) for language in languages or (None,)]
    return rows[0]["word"], frozenset(key for row in rows for key in row["keys"] or ())
