"""The words of a text, each with its place, its lemma and its grammar."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

from newsglass.text import english, japanese, russian, russian_grammar
from newsglass.text.kazakh import words as kazakh
from newsglass.text.lexicon import describe_form
from newsglass.text.reading import Grammar
from newsglass.text.spelling import tidy
from newsglass.text.tokens import Span, spans

_FIELDS = ("start", "end", *Grammar._fields)
_REMEMBERED_FORMS = 200_000


def find_words(text: str, language: str | None) -> list[dict[str, Any]]:
    """`start` and `end` in code points, with the fields of `Grammar`."""
    tokens = spans(text, language)
    chosen = _in_context(text, tokens, [_parses(token.form, language) for token in tokens], language)
    return [
        dict(zip(_FIELDS, (token.start, token.end, *one), strict=True))
        for token, one in zip(tokens, chosen, strict=True)
        if one
    ]


@lru_cache(_REMEMBERED_FORMS)
def _parses(form: str, language: str | None) -> list[Grammar]:
    """What a form can be, judged alone. Punctuation can be nothing."""
    word, _, lemma, _, kind = describe_form(form, language)
    if word is None or lemma is None:
        return []
    if language == "ru" and russian.SCRIPT.match(word):
        found = russian_grammar.parses(tidy(form), lemma, kind == "name")
        return found or [Grammar(lemma, "name" if kind == "name" else None)]
    if language == "kk" and kazakh.SCRIPT.match(word) and kind != "other":
        return [kazakh.grammar(tidy(form), word)]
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
        return [one and _in_english(previous, word, one) for (previous, word), one in zip(pairs, alone, strict=True)]
    return alone


def _in_english(previous: str, word: str, alone: Grammar) -> Grammar:
    lemma = english.lemma_after(previous, word, alone.lemma)
    return alone if lemma == alone.lemma else alone._replace(lemma=lemma)
