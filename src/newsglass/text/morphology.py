"""The words of a text, each with its place, its lemma and its grammar."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from newsglass.text import english, japanese, russian, russian_grammar
from newsglass.text.kazakh import words as kazakh
from newsglass.text.lexicon import describe_forms
from newsglass.text.reading import Grammar
from newsglass.text.spelling import tidy
from newsglass.text.tokens import Span, spans


@dataclass(frozen=True)
class Word:
    """`start` and `end` count code points. What the language's dictionary does not record is None."""

    start: int
    end: int
    lemma: str
    pos: str | None
    gender: str | None
    number: str | None
    case: str | None


def find_words(texts: Sequence[str], language: str | None) -> list[list[Word]]:
    tokens = [spans(text, language) for text in texts]
    table = describe_forms(list({token.form for found in tokens for token in found}), language)
    rows = table.select("form", "word", "lemma", "kind").drop_nulls().iter_rows()
    parses = {form: _parses(tidy(form), word, lemma, kind, language) for form, word, lemma, kind in rows}
    words = []
    for text, found in zip(texts, tokens, strict=True):
        chosen = _in_context(text, found, [parses.get(token.form, []) for token in found], language)
        words.append([Word(token.start, token.end, *one) for token, one in zip(found, chosen, strict=True) if one])
    return words


def _parses(form: str, word: str, lemma: str, kind: str, language: str | None) -> list[Grammar]:
    """What a form can be, judged alone."""
    if language == "ru" and russian.SCRIPT.match(word):
        found = russian_grammar.parses(form, lemma, kind == "name")
        return found or [Grammar(lemma, "name" if kind == "name" else None)]
    if language == "kk" and kazakh.SCRIPT.match(word) and kind != "other":
        return [kazakh.grammar(form, word)]
    return [Grammar(lemma, "numeral" if kind == "number" else None)]


def _in_context(
    text: str, tokens: list[Span], parses: list[list[Grammar]], language: str | None
) -> list[Grammar | None]:
    """One parse for each token, or None for punctuation."""
    if language == "ru":
        return russian_grammar.choose(parses)
    alone = [options[0] if options else None for options in parses]
    if language == "ja":
        parsed = japanese.parse(text)
        return [one and parsed.get(token.start, one) for token, one in zip(tokens, alone, strict=True)]
    if language == "en":
        pairs = pairwise(["", *(token.form.lower() for token in tokens)])
        return [
            one and one._replace(lemma=english.lemma_after(previous, word, one.lemma))
            for (previous, word), one in zip(pairs, alone, strict=True)
        ]
    return alone
