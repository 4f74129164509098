"""One compiled pass over the markup that the parser writes back, in which every tag is closed and in lower case.

Visiting a page's nodes from Python would take longer than all the rest of extraction.
"""

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel
from newsglass.pages.alphabet import (
    COLON,
    DIGIT,
    IGNORED,
    KIND_COUNT,
    LAST_CODE,
    LOWER,
    SPACE,
    UPPER,
    Codes,
    Ints,
    extended,
    key_of,
    look_up,
    wide,
    word_table,
)

# Columns of an element. Only those with text are kept, in the page's order. Its blocks are FIRST to before END.
PARENT, TAG, FIRST, END, STYLE, OPENS, PATH, IMAGES, ANCHORS, FIELDS, TABLES, CHILDREN = range(12)
# Columns of a block. OWNER is the innermost element around all its text, and HOLDER the innermost that is not inline.
# The last six count what stands in it or between it and the block before. A count for each kind of character follows.
OWNER, HOLDER, START, STOP, LINKED, BOLD, ITALIC, CONTROL, LINKS, PICTURES, BREAKS, RULES, INPUTS, TAGS = range(14)
CHARACTERS = 14
# Columns of a link: its address in the markup, its text among the blocks' text, its block and whether it is nofollow.
HREF_START, HREF_END, TEXT_START, TEXT_END, BLOCK, NOFOLLOW = range(6)

# Bits of STYLE. An element hands them all down.
IS_LINK, IS_BOLD, IS_ITALIC, IS_CONTROL, IS_HIDDEN, IS_UNSPOKEN, IS_PRE, IS_MUTE, IS_JUMP = (1 << n for n in range(9))

TAG_NAMES = (
    *("", "p", "div", "li", "h1", "h2", "h3", "h4", "h5", "h6", "td", "th", "blockquote", "pre", "dd", "dt"),
    *("figcaption", "ul", "ol", "dl", "table", "tr", "figure", "section", "article", "main", "header", "footer", "nav"),
    *("aside", "form", "address", "caption", "center", "details", "summary", "dialog", "fieldset", "legend", "menu"),
    *("hgroup", "noscript", "tbody", "thead", "tfoot", "body", "br", "hr", "img", "input", "area", "base", "basefont"),
    *("bgsound", "col", "embed", "frame", "keygen", "link", "meta", "param", "source", "track", "wbr", "a", "b"),
    *("strong", "i", "em", "button", "label", "time", "small", "cite", "code", "span"),
)
TAG_IDS = {name: number for number, name in enumerate(TAG_NAMES)}
_BR, _HR, _IMG, _INPUT, _A, _TABLE, _BUTTON = map(
    TAG_IDS.__getitem__, ["br", "hr", "img", "input", "a", "table", "button"]
)
TAG_TABLE = word_table({name: number for name, number in TAG_IDS.items() if name})
_STYLES = {"b": IS_BOLD, "strong": IS_BOLD, "i": IS_ITALIC, "em": IS_ITALIC, "pre": IS_PRE}
_STYLES |= {"button": IS_CONTROL, "label": IS_CONTROL}
_TAG_STYLES = np.array([_STYLES.get(name, 0) for name in TAG_NAMES])

_CLASS, _NAME, _HREF, _REL, _CSS, _HIDDEN, _ARIA = range(1, 8)
ATTRIBUTE_TABLE = word_table(
    {"class": _CLASS, "href": _HREF, "rel": _REL, "style": _CSS, "hidden": _HIDDEN, "aria-hidden": _ARIA}
    | dict.fromkeys(["id", "role", "itemprop", "data-testid", "data-component", "data-module", "data-qa"], _NAME)
)
_NONE, _NOFOLLOW = key_of("display:none"), key_of("nofollow")
_SR_ONLY, _VISUALLY_HIDDEN, _READER = key_of("sr-only"), key_of("visually-hidden"), key_of("screen-reader-text")


@kernel(boundscheck=True)
def _lists(codes: Codes, start: int, end: int, separator: int, wanted: tuple[int, int, int]) -> bool:
    """Whether one of the parts of an attribute's value has one of the keys."""
    key = 0
    for at in range(start, end + 1):
        code = wide(codes[at])
        if at == end or code == separator:
            if key == wanted[0] or key == wanted[1] or key == wanted[2]:
                return True
            key = 0
        elif code != 32:
            key = extended(key, code)
    return False


@kernel(boundscheck=True)
def _read_attributes(
    codes: Codes, at: int, table: Ints, element: int, names: Ints, named: int, link: Ints
) -> tuple[int, int, int]:
    """Returns the end of the tag, the style that the attributes give, and the number of `names` now filled."""
    style = link[HREF_END] = link[HREF_START] = link[NOFOLLOW] = 0
    while codes[at] != 62:
        key, at = wide(codes[at + 1]), at + 2
        while codes[at] != 61:
            key, at = extended(key, wide(codes[at])), at + 1
        start = at = at + 2
        while codes[at] != 34:
            at += 1
        kind = look_up(table, key)
        if kind == _CLASS or kind == _NAME:  # noqa: SIM109
            names[named, 0], names[named, 1], names[named, 2] = element, start, at
            named += 1
            if kind == _CLASS and _lists(codes, start, at, wide(32), (_SR_ONLY, _VISUALLY_HIDDEN, _READER)):
                style |= IS_HIDDEN
        elif kind == _HREF:
            link[HREF_START], link[HREF_END] = start, at
        elif kind == _REL:
            link[NOFOLLOW] = _lists(codes, start, at, wide(32), (_NOFOLLOW, _NOFOLLOW, _NOFOLLOW))
        elif kind == _HIDDEN or (kind == _CSS and _lists(codes, start, at, wide(59), (_NONE, _NONE, _NONE))):
            style |= IS_HIDDEN
        elif kind == _ARIA and codes[start] == 116:
            style |= IS_UNSPOKEN
        at += 1
    return at + 1, style, named


@kernel(boundscheck=True)
def _read_text(
    codes: Codes, at: int, kinds: NDArray[np.uint8], style: int, text: Codes, size: int, block: Ints
) -> tuple[int, int, int]:
    """Adds the text up to the next tag to a block. Returns that tag's place, the text's size and the letters added."""
    added = 0
    while codes[at] != 60:
        code, at = wide(codes[at]), at + 1
        if code == 38:
            # The parser writes only &amp;, &lt;, &gt; and &nbsp;.
            letter = codes[at]
            code = 38 if letter == 97 else 60 if letter == 108 else 62 if letter == 103 else 32
            at += 4 if letter == 97 else 5 if letter == 110 else 3
        kind = kinds[min(code, LAST_CODE)]
        if kind == IGNORED or style & IS_MUTE:
            continue
        if kind != SPACE:
            added += 1
        elif size == block[START] or (text[size - 1] == 32 and not style & IS_PRE):
            continue
        elif not style & IS_PRE:
            code = 32
        text[size], size = code, size + 1
        block[CHARACTERS + kind] += 1
    block[LINKED] += added if style & IS_LINK else 0
    block[BOLD] += added if style & IS_BOLD else 0
    block[ITALIC] += added if style & IS_ITALIC else 0
    block[CONTROL] += added if style & IS_CONTROL else 0
    return at, size, added


@kernel(boundscheck=True)
def scan(
    codes: Codes,
    kinds: NDArray[np.uint8],
    tags: Ints,
    attributes: Ints,
    elements: Ints,
    blocks: Ints,
    links: Ints,
    names: Ints,
    text: Codes,
) -> tuple[int, int, int, int, int]:
    """Fills the last five arrays from the markup of a body, and returns the length of each.

    `names` gets a row of element, start and end for every tag name, class and id. The blocks' texts follow one another
    in `text`, each ended by a NUL.
    """
    count = block = linked = named = size = at = wide(0)
    current = anchor = wide(-1)
    # Elements with a lower number than this have text.
    filled = 1
    has_closed = has_opened = False
    _clear(blocks[0])
    while at < len(codes):
        if codes[at] != 60:
            is_empty = size == blocks[block, START]
            # Labels that stand side by side, as in "<b>Sport</b><b>Cup final</b>", are set apart by their style alone.
            if has_closed and has_opened and not is_empty and kinds[min(codes[at], LAST_CODE)] == UPPER:
                kind = kinds[min(text[size - 1], LAST_CODE)]
                if kind == LOWER or kind == DIGIT or kind == COLON:  # noqa: SIM109
                    text[size], size = 32, size + 1
            has_closed = has_opened = False
            at, size, added = _read_text(codes, at, kinds, elements[current, STYLE], text, size, blocks[block])
            if added:
                filled, owner = count, current
                while not is_empty and owner > blocks[block, OWNER]:
                    owner = elements[owner, PARENT]
                blocks[block, OWNER] = owner
            continue
        if codes[at + 1] == 33 or codes[at + 1] == 63:
            is_comment = codes[at + 1] == 33
            at += 6 if is_comment else 2
            while codes[at] != 62 or (is_comment and (codes[at - 1] != 45 or codes[at - 2] != 45)):
                at += 1
            at += 1
            continue
        closes = codes[at + 1] == 47
        start = at = at + 1 + closes
        key = wide(0)
        while codes[at] != 62 and codes[at] != 32:
            key, at = extended(key, wide(codes[at])), at + 1
        tag = look_up(tags, key)
        if 0 < tag <= _HR and size > blocks[block, START]:
            while kinds[min(text[size - 1], LAST_CODE)] == SPACE:
                size -= 1
            holder = blocks[block, OWNER]
            while not 0 < elements[holder, TAG] < _BR:
                holder = elements[holder, PARENT]
            blocks[block, HOLDER], blocks[block, STOP], text[size] = holder, size, 0
            block, size = block + 1, size + 1
            _clear(blocks[block])
            blocks[block, START] = size
        has_closed, has_opened = has_closed or closes, not closes
        is_void = _BR <= tag < _A
        if closes:
            at += 1
            if is_void:
                continue
            parent = elements[current, PARENT]
            elements[current, END] = block + (size > blocks[block, START])
            if tag == _A and anchor >= 0:
                links[anchor, TEXT_END], anchor = size, -1
            if parent < 0:
                break
            for column in range(IMAGES, CHILDREN):
                elements[parent, column] += elements[current, column]
            if current >= filled:
                count = current
                while names[named - 1, 0] >= count:
                    named -= 1
            else:
                elements[parent, CHILDREN] += 1
            current = parent
            continue
        names[named, 0], names[named, 1], names[named, 2] = count, start, at
        end, style, all_named = _read_attributes(codes, at, attributes, count, names, named + 1, links[linked])
        opens, at = start - 1, end
        blocks[block, TAGS] += 1
        if is_void:
            blocks[block, BREAKS] += tag == _BR
            blocks[block, RULES] += tag == _HR
            blocks[block, PICTURES] += tag == _IMG
            blocks[block, INPUTS] += tag == _INPUT
            elements[current, IMAGES] += tag == _IMG
            elements[current, FIELDS] += tag == _INPUT
            continue
        # Words hidden in the middle of a sentence, such as "opens in a new window", are not part of it.
        if style & IS_HIDDEN and size > blocks[block, START]:
            style |= IS_MUTE
        element = elements[count]
        _clear(element)
        if tag == _A and links[linked, HREF_START]:
            style |= IS_LINK | (IS_JUMP if codes[links[linked, HREF_START]] == 35 else 0)
            links[linked, TEXT_START] = links[linked, TEXT_END] = size
            links[linked, BLOCK], anchor, linked = block, linked, linked + 1
            blocks[block, LINKS] += 1
            element[ANCHORS] = 1
        element[PARENT], element[TAG], element[FIRST], element[OPENS] = current, tag, block, opens
        element[TABLES], element[FIELDS] = tag == _TABLE, tag == _BUTTON
        element[STYLE] = style | _TAG_STYLES[tag]
        if current >= 0:
            element[STYLE] |= elements[current, STYLE] & (~IS_MUTE if 0 < tag < _BR else -1)
            element[PATH] = extended(elements[current, PATH] ^ elements[current, PATH] >> 24, tag + 1)
        current, count, named = count, count + 1, all_named
    return count, block, linked, named, size


@kernel(boundscheck=True)
def _clear(row: Ints) -> None:
    for column in range(len(row)):
        row[column] = 0


ELEMENT_COLUMNS, BLOCK_COLUMNS, LINK_COLUMNS = CHILDREN + 1, CHARACTERS + KIND_COUNT, NOFOLLOW + 1
