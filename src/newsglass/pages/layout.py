"""A page as tables of its text blocks, the elements around them and its links."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from newsglass.pages import scanning as s
from newsglass.pages.alphabet import IDEOGRAPH, KINDS, LOWERED, Codes, Floats, Ints, codes_of, read_words
from newsglass.pages.hints import MARKUP_TABLE, WORD_TABLE

# Among them is every element whose text the parser writes back unescaped, which `scan` could not read.
_UNSEEN = "script, style, xmp, iframe, noembed, noframes, plaintext, template, svg, select, textarea, title, rt, rp,"
_UNSEEN += " video, audio, canvas, object, annotation, datalist"
# The words of a longer block say what it is about, not what it is for.
_OPENING_CHARS = 240


@dataclass(frozen=True, slots=True)
class Layout:
    """`scanning` names the columns of `elements`, `blocks` and `links`. Words are rows of owner and bucket."""

    markup: str
    text: str
    texts: list[str]
    elements: Ints
    blocks: Ints
    links: Ints
    # In Latin letters, of which one of Japanese says as much as three.
    sizes: Floats
    element_hints: Ints
    element_words: Ints
    block_hints: Ints
    block_words: Ints

    @property
    def tags(self) -> Ints:
        return np.asarray(self.elements[self.blocks[:, s.HOLDER], s.TAG])

    def opening_tag(self, element: int) -> str:
        start = self.elements[element, s.OPENS]
        return self.markup[start : self.markup.index(">", start) + 1]


def layout_of(tree: LexborHTMLParser) -> Layout:
    """Removes scripts and whatever else shows no text from the tree."""
    body = tree.body
    if body is None or body.tag != "body":
        return scan_markup("<body></body>")
    for node in reversed(body.css(_UNSEEN)):
        node.decompose()
    return scan_markup(body.html or "<body></body>")


def scan_markup(markup: str) -> Layout:
    """`markup` is a body as the parser writes it."""
    codes = codes_of(markup)
    tags, values = int(np.count_nonzero(codes == ord("<"))) + 1, int(np.count_nonzero(codes == ord('"'))) // 2
    shapes = (tags, s.ELEMENT_COLUMNS), (tags, s.BLOCK_COLUMNS), (tags, s.LINK_COLUMNS), (tags + values, 3)
    arrays: list[Any] = [*(np.empty(shape, np.int64) for shape in shapes), np.empty(len(codes), np.uint32)]
    lengths = s.scan(codes, KINDS, s.TAG_TABLE, s.ATTRIBUTE_TABLE, *arrays)
    elements, blocks, links, names, letters = (array[:length] for array, length in zip(arrays, lengths, strict=True))
    text = str(letters, "utf-32-le")
    starts, stops = blocks[:, s.START], blocks[:, s.STOP]
    openings = np.column_stack([np.arange(len(blocks)), starts, np.minimum(stops, starts + _OPENING_CHARS)])
    return Layout(
        markup,
        text,
        text.split("\0")[:-1],
        elements,
        blocks,
        links,
        (stops - starts + 2 * blocks[:, s.CHARACTERS + IDEOGRAPH]).astype(np.float32),
        *_words(codes, names, MARKUP_TABLE, len(elements)),
        *_words(codes_of(text), openings, WORD_TABLE, len(blocks)),
    )


def _words(codes: Codes, spans: Ints, table: Ints, owners: int) -> tuple[Ints, Ints]:
    flags, words = np.zeros(owners, np.int64), np.empty((int((spans[:, 2] - spans[:, 1]).sum()), 2), np.int64)
    return flags, words[: read_words(codes, spans, KINDS, LOWERED, table, flags, words)]
