"""The words of a text, each with its place, its lemma and its grammar."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from newsglass.text import english, japanese, russian, russian_grammar
from newsglass.text.kazakh import words as kazakh
from newsglass.text.lexicon import describe_forms
from newsglass.text.reading import Grammar
from newsglass.text.spelling import tidy
from newsglass.text.tokens import spans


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
        # Only Russian forms have several parses to choose from.
        chosen = russian_grammar.choose([parses.get(token.form, ()) for token in found])
        words.append([Word(token.start, token.end, *one) for token, one in zip(found, chosen, strict=True) if one])
        if language == "en":
            words[-1] = list(_in_english_context(text, words[-1]))
    return words


def _in_english_context(text: str, words: list[Word]) -> Iterator[Word]:
    previous = ""
    for word in words:
        form = text[word.start : word.end].lower()
        lemma = english.lemma_after(previous, form, word.lemma) if form.endswith(("ing", "ed")) else word.lemma
        yield word if lemma == word.lemma else replace(word, lemma=lemma)
        previous = form


def _parses(form: str, word: str, lemma: str, kind: str, language: str | None) -> list[Grammar]:
    if language == "ru" and russian.SCRIPT.match(word):
        return russian_grammar.parses(form, lemma, kind == "name") or [
            Grammar(lemma, "name" if kind == "name" else None)
        ]
    if language == "kk" and kazakh.SCRIPT.match(word) and kind != "other":
        return [kazakh.grammar(form, word)]
    if language == "ja" and japanese.SCRIPT.match(word) and kind != "number":
        return [Grammar(lemma, japanese.part_of_speech(form, word))]
    return [Grammar(lemma, "numeral" if kind == "number" else None)]
