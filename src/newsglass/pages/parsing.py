"""Parses HTML without the few shapes on which the standard's algorithm takes quadratic time or memory."""

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser

from newsglass.compiling import kernel
from newsglass.pages.alphabet import Ints, extended, look_up, wide, word_table

Bytes = NDArray[np.uint8]

# Browsers nest no deeper either.
_MAX_DEPTH, _MAX_ATTRIBUTES, _MAX_OPTIONS = 512, 256, 500
# The parser opens each of these again in every later paragraph.
_MAX_UNCLOSED_STYLES = 16

_FLAT, _RAW, _STYLE, _BLOCK, _FOREIGN, _OPTION, _ITEM, _TERM = (1 << bit for bit in range(8))
_STYLES = "b big code em font i nobr s small strike strong tt u"
_GROUPS = (
    # These are empty, or are closed by the next of their kind.
    "area base br col embed hr img input link meta param source track wbr a p tr td th tbody thead tfoot "
    "option html head body form h1 h2 h3 h4 h5 h6",
    "script style textarea title xmp iframe noembed noframes",
    _STYLES,
    "div section article main header footer nav aside ul ol dl table blockquote figure center pre li dd dt",
    "svg math",
    "option optgroup",
    "li",
    "dd dt",
)
_KINDS = word_table(
    {
        name: sum(1 << bit for bit, group in enumerate(_GROUPS) if name in group.split())
        for name in " ".join(_GROUPS).split()
    }
)
_STYLE_NUMBERS = word_table({name: number for number, name in enumerate(_STYLES.split(), 1)})
_LT, _GT, _SLASH, _BANG, _DASH, _EQUALS, _SPACE, _P, _QUOTE, _APOSTROPHE = b"<>/!-= p\"'"


def parse_html(source: str) -> LexborHTMLParser:
    """Tags and attributes beyond the limits are left out. All text stays."""
    markup = bytearray(source.encode(errors="ignore"))
    _blank_excess(np.frombuffer(markup, np.uint8), _KINDS, _STYLE_NUMBERS)
    return LexborHTMLParser(bytes(markup))


@kernel()
def _name(markup: Bytes, at: int) -> tuple[int, int]:
    """The key of the tag's name that starts here, and where it ends."""
    key = 0
    while at < len(markup) and markup[at] > _SPACE and markup[at] != _GT and markup[at] != _SLASH:
        key, at = extended(key, wide(markup[at]) | 32), at + 1
    return key, at


@kernel()
def _tag_end(markup: Bytes, at: int) -> int:
    """Blanks the attributes beyond the limit on its way."""
    attributes, excess, quote, last = 0, len(markup), 0, 0
    while at < len(markup) and (quote or markup[at] != _GT):
        code = wide(markup[at])
        if quote:
            quote = 0 if code == quote else quote
        elif last == _EQUALS and code in (_QUOTE, _APOSTROPHE):
            quote = code
        elif code > _SPACE and last != _EQUALS and (markup[at - 1] <= _SPACE or last in (_QUOTE, _APOSTROPHE)):
            attributes += 1
            excess = min(at, excess) if attributes > _MAX_ATTRIBUTES else excess
        last, at = code if code > _SPACE else last, at + 1
    for place in range(excess, at):
        markup[place] = _SPACE
    return at


@kernel()
def _raw_end(markup: Bytes, at: int, key: int) -> int:
    """Where a script's closing tag starts. Looking at a few letters keeps this linear."""
    while at + 2 < len(markup):
        if markup[at] == _LT and markup[at + 1] == _SLASH and _name(markup[: at + 12], at + 2)[0] == key:
            return at
        at += 1
    return len(markup)


@kernel()
def _comment_end(markup: Bytes, at: int) -> int:
    while at < len(markup) and not (markup[at] == _GT and markup[at - 1] == _DASH and markup[at - 2] == _DASH):
        at += 1
    return at


@kernel()
def _blank_excess(markup: Bytes, kinds: Ints, style_numbers: Ints) -> None:
    """Follows the nesting roughly. A block that is too deep becomes a paragraph, and any other tag a comment."""
    opened, unclosed = np.empty(_MAX_DEPTH, np.int64), np.empty(len(style_numbers), np.int64)
    unclosed.fill(0)
    at = depth = styles = options = 0
    foreign = _MAX_DEPTH
    while at + 3 < len(markup):
        start, at = at, at + 1
        if markup[start] != _LT:
            continue
        if markup[at] == _BANG and markup[at + 1] == _DASH and markup[at + 2] == _DASH:
            at = _comment_end(markup, at + 3)
            continue
        closes = markup[at] == _SLASH
        if not 97 <= markup[at + closes] | 32 <= 122:
            continue
        key, at = _name(markup, at + closes)
        at, kind = _tag_end(markup, at), look_up(kinds, key)
        style = look_up(style_numbers, key)
        if closes:
            if unclosed[style]:
                unclosed[style], styles = unclosed[style] - 1, styles - 1
            for level in range(0 if kind & (_FLAT | _STYLE) else depth, 0, -1):
                if opened[level - 1] == key:
                    depth = level - 1
                    foreign = foreign if foreign < depth else _MAX_DEPTH
                    break
                # An inline element's end does not close a block.
                if look_up(kinds, opened[level - 1]) & ~kind & _BLOCK:
                    break
        elif markup[at - 1] == _SLASH and (foreign < depth or kind & _FOREIGN):
            pass
        elif kind & _RAW:
            at = _raw_end(markup, at, key)
        elif depth and kind & look_up(kinds, opened[depth - 1]) & (_ITEM | _TERM):
            opened[depth - 1] = key
        elif style and styles < _MAX_UNCLOSED_STYLES:
            unclosed[style], styles = unclosed[style] + 1, styles + 1
        elif kind & _OPTION and options < _MAX_OPTIONS:
            options += 1
        elif style or kind & _OPTION or (depth == _MAX_DEPTH and not kind & _FLAT):
            for place in range(start + 1, at):
                markup[place] = _SPACE
            markup[start + 1] = _P if kind & _BLOCK else _BANG
        elif not kind & _FLAT:
            foreign = min(foreign, depth) if kind & _FOREIGN else foreign
            opened[depth], depth = key, depth + 1
