"""Text to tokens: words, punctuation marks and line breaks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from newsglass.text import japanese
from newsglass.text.spelling import INVISIBLE, without_surrogates

if TYPE_CHECKING:
    import pyarrow as pa

_UNSPACED = rf"{japanese.LETTERS}\p{{Han}}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[ʼ{_UNSPACED}]]"
_REST = rf"(?:[{INVISIBLE}]*[{_LETTER}\p{{M}}])*"
_BREAKS = "\n\r\v\f\x85\u2028\u2029"
# The first rule that fits wins. Hyphens and other apostrophes divide words, so that each part can be searched for.
_RULES = (
    r"[A-Za-z]+[nN]['’ʼ][tT](?-u:\b)",  # don't, which holds neither "don" nor "t"
    r"[A-Za-z](?:\.[A-Za-z])+(?-u:\b)",  # U.S
    r"[A-Za-zＡ-Ｚａ-ｚ](?:[+＋]{2}|[#＃])",  # C++
    r"\d+(?:[.,．]\d+)+",  # 3.5
    rf"{_LETTER}{_REST}(?:['’ʼ][яюєїЯЮЄЇ]{_REST})*",  # any word; Ukrainian spells some with an apostrophe
    rf"\r\n|[{_BREAKS}]",
    rf"[[{_UNSPACED}]--\p{{M}}]\p{{M}}*",  # without a dictionary, each character of an unspaced script is a word
    rf"[^\s\p{{Cc}}\p{{Cf}}\p{{M}}{INVISIBLE}]",
)
_TOKEN = "|".join(_RULES)
_JAPANESE_TOKEN = f"{japanese.RUN}|{_TOKEN}"
# Where a scraper lost the space around a link: корреспондентReuters. A Latin look-alike alone is no change of script.
_SEAMS = ("([а-яё]{2})([A-Z][A-Za-z]{2})", "([A-Za-z][bdfgjlmnq-wz])([а-яё]{2})")


@dataclass(frozen=True)
class Tokens:
    """Text `i` is `forms[ids[offsets[i] : offsets[i + 1]]]`. Forms are distinct and written as in the text."""

    forms: pl.Series
    ids: NDArray[np.uint32]
    offsets: NDArray[np.int64]


@dataclass(frozen=True)
class Span:
    """A token and its place in the text, in code points. Any line break has the form "\\n"."""

    start: int
    end: int
    form: str


def tokenize(texts: Sequence[str] | pl.Series, language: str | None) -> Tokens:
    """The tokens of all texts, as ids into one list of forms."""
    # No token holds a space, so the rules need to see each distinct stretch between spaces only once.
    stretches = _stretches(pl.Series(texts, dtype=pl.String).fill_null(""))
    pieces = _encode(_cut(stretches.forms, language))
    if language == "ja":
        pieces = _substitute(pieces, _encode(japanese.segment(pieces.forms)))
    unified = pieces.forms.str.replace(f"^[{_BREAKS}]+$", "\n")
    return _substitute(stretches, _substitute(pieces, _encode(unified.str.split(" "))))


def spans(text: str, language: str | None) -> list[Span]:
    """The tokens that `tokenize` finds in one text, with their places."""
    text = without_surrogates(text)
    found, end = [], 0
    for form in _written(text, language):
        start = text.index(form, end)
        end = start + len(form)
        found.append(Span(start, end, "\n" if form[0] in _BREAKS else form))
    return found


def forms_of(text: str, language: str | None) -> list[str]:
    """The same without their places."""
    return ["\n" if form[0] in _BREAKS else form for form in _written(text, language)]


def _written(text: str, language: str | None) -> list[str]:
    spaced = text
    for seam in _SEAMS:
        spaced = re.sub(seam, r"\1 \2", spaced)
    # It would otherwise hand the GIL over at each token.
    pieces = _compiled(language == "ja").findall(spaced, concurrent=False)
    if language == "ja":
        pieces = _flatten(japanese.segment(pl.Series(pieces, dtype=pl.String))).to_list()
    return pieces


@cache
def _compiled(is_japanese: bool) -> regex.Pattern[str]:
    """The same rules for one short text: Polars would spend milliseconds compiling them on every call."""
    rules = (_JAPANESE_TOKEN if is_japanese else _TOKEN).replace("(?-u:", "(?a:")
    # Most tokens are plain words after a space, which are found in a third of the time without the rules.
    return regex.compile(f" ?([А-я]++(?=[ ,.])|[A-Za-z]++(?=[ ,])|{rules})", regex.VERSION1)


def _cut(texts: pl.Series, language: str | None) -> pl.Series:
    for seam in _SEAMS:
        texts = texts.str.replace_all(seam, "${1} ${2}")
    return texts.str.extract_all(_JAPANESE_TOKEN if language == "ja" else _TOKEN)


def _flatten(lists: pl.Series) -> pl.Series:
    return lists.explode(empty_as_null=False)


def _stretches(texts: pl.Series) -> Tokens:
    """The texts cut before each space. New offsets into the same bytes are several times quicker than a split."""
    import pyarrow as pa

    column = texts.to_arrow().cast(pa.large_string())
    _, offsets, content = column.buffers()
    bounds = np.frombuffer(offsets, np.int64)[column.offset :][: len(column) + 1]
    is_cut = np.zeros(bounds[-1] + 1, np.bool_)
    np.equal(np.frombuffer(content, np.uint8)[: bounds[-1]], ord(" "), out=is_cut[:-1])
    is_cut[bounds] = True
    cuts = np.flatnonzero(is_cut)
    strings = pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), content)
    return _number(strings, np.searchsorted(cuts, bounds))


def _encode(lists: pl.Series) -> Tokens:
    offsets = np.concatenate([[0], np.cumsum(lists.list.len().to_numpy(), dtype=np.int64)])
    return _number(_flatten(lists).to_arrow(), offsets)


def _number(strings: "pa.Array", offsets: NDArray[np.int64]) -> Tokens:
    coded = strings.dictionary_encode()
    return Tokens(pl.Series("form", coded.dictionary, pl.String), coded.indices.to_numpy().view(np.uint32), offsets)


def _substitute(texts: Tokens, parts: Tokens) -> Tokens:
    """Replace each form of `texts` with its own tokens, which are the corresponding row of `parts`."""
    import pyarrow as pa

    rows = pa.LargeListArray.from_arrays(parts.offsets, parts.ids).take(texts.ids)
    return Tokens(
        parts.forms, rows.values.to_numpy(zero_copy_only=False, writable=True), rows.offsets.to_numpy()[texts.offsets]
    )
