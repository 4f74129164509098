"""Which blocks are content, and what region of the page each is in."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from newsglass.pages import scanning as s
from newsglass.pages.alphabet import Floats, Ints
from newsglass.pages.features import Features
from newsglass.pages.hints import markup_bits
from newsglass.pages.layout import Layout
from newsglass.pages.titles import Headline

Region = Literal["header", "navigation", "article", "comments", "sidebar", "footer"]
REGIONS: tuple[Region, ...] = ("header", "navigation", "article", "comments", "sidebar", "footer")

_CELLS = (s.TAG_IDS["td"], s.TAG_IDS["th"])
# Shorter blocks, such as the speakers in an interview, are meant to repeat, and so are a table's cells.
_REPEATED_CHARS = 60
_DATE_ALONE = re.compile(r"(?:\d\d?:\d\d\W{1,3})?\d{1,4}[-./]\d\d?[-./]\d{2,4}(?:\W{1,3}\d\d?:\d\d)?")


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    content: bool
    # The model's estimate that it is content. One that the page or the site repeats is noise all the same.
    chance: float
    region: Region
    tag: str
    links: int
    images: int
    # Left, top, width and height in pixels, if the page was rendered.
    box: tuple[int, int, int, int] | None = None


@dataclass(frozen=True, slots=True)
class Verdicts:
    headline: Headline
    chances: Floats
    content: NDArray[np.bool_]
    # The hints of each block's ancestors, without those that are around the whole article.
    hints: Ints


def judge(layout: Layout, features: Features, headline: Headline, chances: Floats) -> Verdicts:
    chances, sizes = chances * ~features.notices, layout.sizes
    chances[headline.blocks] = 0
    hints = features.hints(chances * sizes + 1e-3)
    content = chances >= _threshold(chances, sizes)
    _add_tables(layout, content)
    _drop_dates(layout, content)
    seen, tags = {headline.text}, layout.tags
    for at in np.flatnonzero(content).tolist():
        text = layout.texts[at]
        content[at] = text not in seen
        if len(text) >= _REPEATED_CHARS and tags[at] not in _CELLS:
            seen.add(text)
    return Verdicts(headline, chances, content, hints)


def _threshold(chances: Floats, sizes: Floats) -> float:
    """The one with the highest expected F1: near a half, and lower where the model is sure of nothing."""
    order = np.argsort(-chances)
    hits = np.cumsum((chances * sizes)[order])
    return max(float((hits / (np.cumsum(sizes[order]) + hits[-1])).max()), 0.02)


def _add_tables(layout: Layout, content: NDArray[np.bool_]) -> None:
    """A table of data in the midst of the content is content as a whole, though no cell looks like it."""
    tables = layout.elements[layout.elements[:, s.TAG] == s.TAG_IDS["table"]]
    for first, end, fields in tables[:, [s.FIRST, s.END, s.FIELDS]].tolist():
        sizes = layout.sizes[first:end]
        is_data = len(sizes) >= 4 and sizes.mean() < 100 and layout.blocks[first:end, s.LINKED].sum() < sizes.sum() / 2
        is_amid = content[max(first - 3, 0) : first].any() and content[end : end + 3].any()
        if is_data and not fields and (is_amid or content[first:end].mean() > 0.5):
            content[first:end] = True


def _drop_dates(layout: Layout, content: NDArray[np.bool_]) -> None:
    """A date alone, above or below a short story, is too much of it for the model to doubt."""
    chosen = np.flatnonzero(content)
    for at in chosen[[0, -1]] if len(chosen) > 1 else ():
        is_time = layout.elements[layout.blocks[at, s.OWNER], s.TAG] == s.TAG_IDS["time"]
        if layout.tags[at] not in _CELLS and (is_time or _DATE_ALONE.fullmatch(layout.texts[at])):
            content[at] = False


def content_text(layout: Layout, content: NDArray[np.bool_]) -> str:
    """A line for each block, but one for all the cells of a table's row."""
    chosen = np.flatnonzero(content)
    holders = layout.blocks[chosen, s.HOLDER]
    rows = np.where(np.isin(layout.elements[holders, s.TAG], _CELLS), layout.elements[holders, s.PARENT], -1)
    joined = np.zeros(len(chosen), bool)
    joined[1:] = (rows[1:] >= 0) & (rows[1:] == rows[:-1]) & (holders[1:] != holders[:-1])
    parts = (
        f"{' | ' if joins else chr(10)}{layout.texts[at]}"
        for at, joins in zip(chosen.tolist(), joined.tolist(), strict=True)
    )
    return "".join(parts)[1:]


def regions_of(layout: Layout, verdicts: Verdicts) -> Ints:
    """Each block's place in `REGIONS`."""
    places, shown = np.arange(len(layout.texts)), verdicts.headline.blocks
    own = [*np.flatnonzero(verdicts.content).tolist(), *shown] or [0]
    is_before, is_after = places < min(own), places > max(own)

    def hinted(*groups: str) -> NDArray[np.bool_]:
        return (verdicts.hints & markup_bits(*groups)) > 0

    conditions: list[tuple[NDArray[np.bool_], Region]] = [
        (np.isin(places, own), "article"),
        (hinted("comments") & is_after, "comments"),
        (hinted("footer") & is_after, "footer"),
        (hinted("navigation", "trail"), "navigation"),
        (hinted("sidebar", "related", "teaser"), "sidebar"),
        (is_before, "header"),
        (is_after & hinted("widget"), "sidebar"),
        (is_after & ~hinted("tags", "byline", "meta", "caption"), "footer"),
    ]
    return np.select(
        [holds for holds, _ in conditions], [REGIONS.index(name) for _, name in conditions], REGIONS.index("article")
    )
