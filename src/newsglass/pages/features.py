"""What the model is told about each block: first by itself, then beside the first verdicts on the whole page."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsglass.pages import alphabet as a
from newsglass.pages import scanning as s
from newsglass.pages.alphabet import Floats, Ints
from newsglass.pages.declared import Declared
from newsglass.pages.hints import MARKUP, WORDS
from newsglass.pages.layout import Layout
from newsglass.pages.notices import notice_blocks
from newsglass.pages.titles import Headline
from newsglass.pages.tree import hand_down_highest, hand_down_sums, nearest

Column = NDArray[Any]

_LEVELS = 3
_ENCLOSING = ("a", "li", "table", "blockquote", "figure", "article", "main", "header", "footer", "nav", "aside", "form")
_ENCLOSING_IDS = np.array([s.TAG_IDS[name] for name in (*_ENCLOSING, "details", "time", "small", "section")])
_STYLE_BITS = np.array([s.IS_HIDDEN, s.IS_UNSPOKEN, s.IS_PRE, s.IS_JUMP])
_KINDS = [s.CHARACTERS + kind for kind in (a.UPPER, a.DIGIT, a.SPACE, a.COMMA, a.STOP, a.COLON, a.QUOTE, a.RULE)]


@dataclass(frozen=True, slots=True)
class Leanings:
    """For each bucket of words, how much they speak for content (above 0) or against it, in markup and in text."""

    markup: NDArray[np.int8]
    text: NDArray[np.int8]


class Features:
    def __init__(self, layout: Layout, declared: Declared, headline: Headline, leanings: Leanings) -> None:
        self._layout, self._headline = layout, headline
        elements, blocks = layout.elements, layout.blocks
        self._first, self._end = elements[:, s.FIRST].copy(), elements[:, s.END].copy()
        self._parents = np.maximum(elements[:, s.PARENT], 0)
        self._owners, self._holders = blocks[:, s.OWNER].copy(), blocks[:, s.HOLDER].copy()
        self._places = np.arange(len(blocks))
        self._spans = np.maximum(self._end - self._first, 1)
        # Wrappers around the same blocks count as one ancestor.
        self._outermost = nearest(self._spans != self._spans[self._parents], self._parents)
        self._ancestors = [self._parents[self._outermost[self._owners]]]
        while len(self._ancestors) < _LEVELS:
            self._ancestors.append(self._parents[self._outermost[self._ancestors[-1]]])
        self._siblings = np.unique(elements[self._holders, s.PATH], return_inverse=True)[1]
        letters = blocks[:, s.STOP] - blocks[:, s.START] - blocks[:, s.CHARACTERS + a.SPACE]
        self._letters = np.maximum(letters, 1)
        self.linked = blocks[:, s.LINKED] / self._letters
        self.notices = notice_blocks(layout, headline.blocks)
        self.prose = np.maximum(layout.sizes * (1 - self.linked) - 30, 0) * ~self.notices + 0.01
        self._marks = self._element_marks(leanings.markup)
        self.own = _table(
            *self._about_text(declared, leanings.text),
            *self._about_place(),
            *self._about_ancestors(),
            self._inherited(self.prose),
        )

    def in_context(self, chances: Floats, rows: Ints) -> Floats:
        """For the blocks `rows`: their own features, and how they stand to the blocks that look like content."""
        sizes, places, chances = self._layout.sizes, self._places, chances * ~self.notices
        mass = chances * sizes + 1e-3
        total, held, held_size = mass.sum(), self._within(mass), self._within(sizes) + 1
        container = len(held) - 1 - int(np.argmax((held / (held_size + total))[::-1]))
        sure = (chances > 0.5) & (sizes > 60)
        before, after = _steps_to(sure)
        previous, following = np.maximum(places - before, 0), np.minimum(places + after, len(places) - 1)
        passed, doubted = np.cumsum(mass) - mass, np.cumsum((1 - chances) * sizes)
        direct = np.bincount(self._ancestors[0], mass, len(held))
        kin = np.bincount(self._siblings, mass)
        depths = np.ones((len(held), 2), np.float32)
        depths[:, 1] = (held < total / 2) & (self._outermost == np.arange(len(held)))
        hand_down_sums(self._parents, depths)
        depth = depths[self._holders, 0]
        near = _neighbours(chances, (0, -1, 1, -2, 2, -3, 3))
        columns = [
            near,
            near[:, 1::2].mean(axis=1),
            near[:, 2::2].mean(axis=1),
            places - self._first[container],
            self._end[container] - places,
            np.minimum(places - self._first[container], self._end[container] - 1 - places),
            before,
            after,
            np.maximum(before, after),
            doubted - doubted[previous],
            doubted[following] - doubted,
            self._ancestors[0] == self._ancestors[0][previous],
            self._ancestors[0] == self._ancestors[0][following],
            passed / total,
            passed,
            total - passed - mass,
            sizes / total,
            direct[self._ancestors[0]] / total,
            kin[self._siblings] / total,
            (kin / np.bincount(self._siblings, sizes))[self._siblings],
            depths[self._holders, 1],
            depth - depth[np.argmax(mass * kin[self._siblings])],
            *((held / held_size)[level] for level in self._ancestors),
            *(held[level] / total for level in self._ancestors),
            *self._about_section(chances, mass),
        ]
        beside = self._inherited(mass)[rows]
        return np.hstack([self.own[rows, : -beside.shape[1]], beside, _table(*columns)[rows]])

    def hints(self, mass: Column) -> Ints:
        """For each block, the bits of the hints on its ancestors that hold under half of `mass`."""
        flags = np.zeros((len(self._places), 64), bool)
        flags[:, : len(MARKUP)] = self._inherited(mass)[:, : len(MARKUP)] > 0.5
        return np.packbits(flags, axis=1, bitorder="little").view("<i8")[:, 0]

    def _about_text(self, declared: Declared, leanings: NDArray[np.int8]) -> list[Column]:
        layout, blocks, sizes = self._layout, self._layout.blocks, self._layout.sizes
        codes = np.minimum(a.codes_of(layout.text), a.LAST_CODE)
        endings = a.KINDS[codes[blocks[:, s.STOP] - 1]]
        lowest, highest, total, count = _leaning(layout.block_words, leanings, len(blocks))
        firsts: dict[str, int] = {}
        originals = np.array([firsts.setdefault(text[:80], at) for at, text in enumerate(layout.texts)])
        descriptions = tuple(text[:40] for text in declared.meta("og:description", "description") if len(text) > 30)
        lean = total / np.sqrt(count + 1)
        return [
            _neighbours(sizes, (0, -1, 1, -2, 2)),
            _neighbours(self.linked, (0, -1, 1, 2)),
            _neighbours(layout.tags, (0, -1, 1)),
            _neighbours(endings == a.STOP, (0, -1, 1)),
            _neighbours(endings == a.COLON, (0, -1)),
            _neighbours(lean, (0, -1, 1)),
            _neighbours(blocks[:, s.PICTURES], (0, 1)),
            _neighbours(blocks[:, s.BREAKS], (0, 1)),
            _neighbours(blocks[:, s.TAGS], (0, 1)),
            blocks[
                :, [s.LINKS, s.RULES, s.INPUTS, s.CHARACTERS + a.STOP, s.CHARACTERS + a.RULE, s.CHARACTERS + a.DIGIT]
            ],
            blocks[:, [s.BOLD, s.ITALIC, s.CONTROL, *_KINDS]] / self._letters[:, None],
            sizes * (1 - self.linked),
            endings,
            a.KINDS[codes[blocks[:, s.START]]],
            lowest,
            highest,
            _bits(layout.block_hints, len(WORDS)),
            originals != self._places,
            np.bincount(originals)[originals],
            np.array([text.startswith(descriptions) for text in layout.texts]),
            (layout.elements[self._owners, s.STYLE, None] & _STYLE_BITS) > 0,
        ]

    def _about_place(self) -> list[Column]:
        prose, places, shown = self.prose, self._places, self._headline.blocks
        passed, total = np.cumsum(prose) - prose, prose.sum()
        title = shown.start if shown else int(np.argmax(prose > 80))
        # The smallest element around both the block and the headline.
        shared = nearest((self._first <= title) & (title < self._end), self._parents)[self._owners]
        links = np.cumsum(self.linked > 0.8)
        counts, kin = np.bincount(self._siblings), np.bincount(self._siblings, prose)
        return [
            np.full(len(places), bool(shown)),
            places - title,
            (passed - passed[title]) / total,
            passed - passed[title],
            links - links[title],
            self._within(prose)[shared] / total,
            self._spans[shared] / len(places),
            passed / total,
            places / len(places),
            prose / total,
            counts[self._siblings],
            kin[self._siblings] / total,
            kin[self._siblings] / kin.max(),
            (kin / counts)[self._siblings],
            (np.bincount(self._siblings, self.linked) / counts)[self._siblings],
            *_steps_to(prose > 80),
        ]

    def _about_ancestors(self) -> list[Column]:
        elements, sizes = self._layout.elements, self._layout.sizes
        size, prose = self._within(sizes) + 1, self._within(self.prose)
        direct = np.bincount(self._ancestors[0], self.prose, len(elements))
        wrapper = elements[self._outermost]
        table = _table(
            prose / prose[0],
            prose / size,
            direct / direct.max(),
            self._within(sizes * self.linked) / size,
            size / self._spans,
            self._spans,
            elements[:, s.TAG],
            elements[:, s.CHILDREN],
            wrapper[:, [s.IMAGES, s.ANCHORS, s.FIELDS, s.TABLES]] / self._spans[:, None],
            self._marks[:, -2:],
        )
        own, parent = self._outermost[self._owners], self._ancestors[0]
        return [
            *(table[level] for level in self._ancestors),
            elements[own][:, [s.TAG, s.IMAGES, s.ANCHORS, s.FIELDS]],
            elements[self._owners, s.TAG],
            self._marks[self._holders, -2:],
            self._holders - own,
            self._places - self._first[parent],
            self._end[parent] - self._places,
        ]

    def _about_section(self, chances: Floats, mass: Column) -> list[Column]:
        """A heading shares the fate of the blocks under it, and they share its fate."""
        tags, sizes = self._layout.tags, self._layout.sizes
        opens = ((tags >= s.TAG_IDS["h1"]) & (tags <= s.TAG_IDS["h6"])) | (self._layout.blocks[:, s.RULES] > 0)
        opens[0] = True
        sections, heads = np.cumsum(opens) - 1, np.flatnonzero(opens)
        return [
            (np.bincount(sections, mass) / np.bincount(sections, sizes))[sections],
            chances[heads][sections],
            self._places - heads[sections],
        ]

    def _element_marks(self, leanings: NDArray[np.int8]) -> Floats:
        layout = self._layout
        lowest, highest, _, _ = _leaning(layout.element_words, leanings, len(layout.elements))
        enclosing = layout.elements[:, s.TAG, None] == _ENCLOSING_IDS
        return _table(_bits(layout.element_hints, len(MARKUP)), enclosing, -lowest, highest)

    def _inherited(self, weights: Column) -> Floats:
        """The marks of a block's ancestors. "sidebar" means little on an element that holds most of the page."""
        held = self._within(weights)
        marks = self._marks * (1.01 - held / held[0]).astype(np.float32)[:, None]
        hand_down_highest(self._parents, marks)
        return np.asarray(marks[self._owners])

    def _within(self, values: Column) -> Column:
        """For each element, the sum over its blocks."""
        sums = np.zeros(len(values) + 1)
        np.cumsum(values, out=sums[1:])
        return np.asarray(sums[self._end] - sums[self._first])


def _table(*columns: Column) -> Floats:
    parts = [column if column.ndim == 2 else column[:, None] for column in columns]
    return np.concatenate(parts, axis=1, dtype=np.float32, casting="unsafe")


def _bits(flags: Ints, count: int) -> Column:
    return np.unpackbits(flags.astype("<i8").view(np.uint8).reshape(-1, 8), axis=1, count=count, bitorder="little")


def _neighbours(values: Column, offsets: tuple[int, ...]) -> Floats:
    padded = np.zeros(len(values) + 6, np.float32)
    padded[3:-3] = values
    return np.asarray(padded[np.arange(3, len(values) + 3)[:, None] + offsets])


def _steps_to(marked: Column) -> tuple[Column, Column]:
    """From each block to the marked one before it and to the one after it."""
    places, far = np.arange(len(marked)), 10_000
    stops = np.concatenate([[-far], np.flatnonzero(marked), [len(marked) + far]])
    before, after = stops[np.searchsorted(stops, places) - 1], stops[np.searchsorted(stops, places, "right")]
    return np.minimum(places - before, far), np.minimum(after - places, far)


def _leaning(words: Ints, leanings: NDArray[np.int8], owners: int) -> tuple[Column, Column, Column, Column]:
    """For each owner, the lowest, the highest and the sum of its words' leanings, and the number of its words."""
    values, rows = leanings[words[:, 1]].astype(np.float32), words[:, 0]
    lowest, highest = np.zeros(owners, np.float32), np.zeros(owners, np.float32)
    np.minimum.at(lowest, rows, values)
    np.maximum.at(highest, rows, values)
    return lowest, highest, np.bincount(rows, values, owners), np.bincount(rows, minlength=owners)
