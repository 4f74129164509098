"""Notices about cookies. One that is longer than the story would otherwise be taken for it."""

import re

import numpy as np
from numpy.typing import NDArray

from newsglass.pages import scanning as s
from newsglass.pages.hints import markup_bits
from newsglass.pages.layout import Layout

_NOTICE, _POST = markup_bits("notice"), markup_bits("article", "tags")
_SUBJECT = re.compile("cookie|куки|クッキー")
_REQUEST = re.compile(
    "accept|agree|consent|use[sd]? (?:of )?cookies|privacy|zustimm|einwillig|akzept|datenschutz"
    "|verwende|соглас|использу|келіс|utili[sz]|同意|使用"
)
_READ_CHARS = 3_000


def notice_blocks(layout: Layout, headline: range) -> NDArray[np.bool_]:
    """A class alone does not tell: a recipe has "cookies" too, and a whole page may be marked "cookies-not-set"."""
    found, hints = np.zeros(len(layout.texts), bool), layout.element_hints
    for element in np.flatnonzero((hints & _NOTICE > 0) & (hints & _POST == 0)):
        first, end = layout.elements[element, s.FIRST : s.END + 1]
        if found[first] or end - first == len(found) or (headline and first <= headline.start < end):
            continue
        start = layout.blocks[first, s.START]
        text = layout.text[start : min(layout.blocks[end - 1, s.STOP], start + _READ_CHARS)].lower()
        if _SUBJECT.search(text) and _REQUEST.search(text):
            found[first:end] = True
    return found
