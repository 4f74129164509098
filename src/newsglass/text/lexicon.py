"""What each written form means for search and for topics."""

import re
from collections.abc import Callable, Sequence
from typing import get_args

import polars as pl

from newsglass.text import english, german, japanese, russian, snowball
from newsglass.text.kazakh import words as kazakh
from newsglass.text.reading import Kind, Reading, literal_reading
from newsglass.text.spelling import fold, tidy
from newsglass.text.tokens import Span

__all__ = ["KIND", "describe_form", "describe_forms", "fold", "without_ending"]

KIND = pl.Enum(get_args(Kind))

_Reader = Callable[[str, str], Reading]
_LATIN = (english.SCRIPT, english.read)
# A dictionary is consulted, and so loaded, only for a form in its own script.
_READERS: dict[str | None, tuple[tuple[re.Pattern[str], _Reader], ...]] = {
    "ru": ((russian.SCRIPT, russian.read), _LATIN),
    "kk": ((kazakh.SCRIPT, kazakh.read), _LATIN),
    "ja": ((japanese.SCRIPT, japanese.read), _LATIN),
    "en": (_LATIN,),
    "de": ((english.SCRIPT, german.read),),
}
_ALPHANUMERIC = re.compile(r"[^\W_ʼ]")
_NUMBER = re.compile(r"[\d.,⁄]+(?:st|nd|rd|th|s|er)?")
_LONGEST_WORD = 80


def describe_forms(forms: Sequence[str] | pl.Series, language: str | None) -> pl.DataFrame:
    """One row for each form, in order, depending on nothing but the form and the language.

    `word` is the folded form, which the index holds. `term` groups a word's forms for topics and ranking, and
    `lemma` is its dictionary form for display. A query word matches the forms with which it shares one of its `keys`.
    Punctuation has no word, term, lemma or keys.
    """
    written = pl.Series("form", forms, pl.String)
    rows = [describe_form(form, language) for form in written.to_list()]
    table = pl.DataFrame(rows, dict.fromkeys(["word", "term", "lemma", "keys", "kind"], pl.String), orient="row")
    # Polars builds a list column far quicker by splitting strings than from Python's lists.
    keys = pl.col("keys").str.split(" ").fill_null([])
    return table.with_columns(keys, pl.col("kind").cast(KIND)).insert_column(0, written)


def without_ending(words: Sequence[Span]) -> Sequence[Span]:
    """Japanese endings are tokens of their own, so to find 食べる by 食べました the last two have to go."""
    kept = len(words)
    while kept > 1 and words[kept - 2].end == words[kept - 1].start and japanese.is_ending(words[kept - 1].form):
        kept -= 1
    # What is left of a word written all in such syllables would match anything.
    return words if kept < len(words) and japanese.is_ending(words[kept - 1].form) else words[:kept]


def describe_form(form: str, language: str | None) -> tuple[str | None, ...]:
    """The word, term, lemma, keys and kind of one form."""
    word = fold(form)
    if not word or not _ALPHANUMERIC.search(form):
        return None, None, None, None, "punctuation"
    term, lemma, keys, kind = _read(tidy(form), word, language)
    return word, term, lemma, " ".join(keys), kind


def _read(form: str, word: str, language: str | None) -> Reading:
    if _NUMBER.fullmatch(word):
        return literal_reading(form, word, "number")
    if len(word) > _LONGEST_WORD:
        return literal_reading(form, word, "other")
    if language not in _READERS:
        return snowball.read(form, word, language)
    for script, read in _READERS[language]:
        if script.match(word):
            return read(form, word)
    return literal_reading(form, word, "other")
