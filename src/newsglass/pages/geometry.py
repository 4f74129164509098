"""Where a browser drew each block. The renderer writes that into the page, so it is kept with the HTML."""

import re

from newsglass.pages.layout import Layout
from newsglass.pages.scanning import HOLDER

BOX_ATTRIBUTE = "data-newsglass-box"
_BOX = re.compile(rf' {BOX_ATTRIBUTE}="(-?\d{{1,9}}) (-?\d{{1,9}}) (\d{{1,9}}) (\d{{1,9}})"')


def boxes_of(layout: Layout) -> list[tuple[int, int, int, int] | None]:
    """Left, top, width and height of the element that holds each block."""
    if BOX_ATTRIBUTE not in layout.markup:
        return [None] * len(layout.texts)
    found = (_BOX.search(layout.opening_tag(holder)) for holder in layout.blocks[:, HOLDER])
    return [(int(box[1]), int(box[2]), int(box[3]), int(box[4])) if box else None for box in found]
