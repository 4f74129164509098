"""The words of a text, each with its place and its lemma."""

from collections.abc import Sequence
from dataclasses import dataclass

from newsglass.text.lexicon import describe_forms
from newsglass.text.tokens import spans


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    lemma: str


def find_words(texts: Sequence[str], language: str | None) -> list[list[Word]]:
    tokens = [spans(text, language) for text in texts]
    table = describe_forms(list({token.form for found in tokens for token in found}), language)
    lemmas = dict(table.select("form", "lemma").drop_nulls().iter_rows())
    return [[Word(t.start, t.end, lemmas[t.form]) for t in found if t.form in lemmas] for found in tokens]
