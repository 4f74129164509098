"""Labelled text as lines of token ids, and the batches made of them."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from newsglass.text.entities.decoding import FIRST, INNER, LAST, ONLY
from newsglass.text.entities.network import REACH
from newsglass.text.entities.offsets import token_places
from newsglass.text.entities.tagger import TYPES
from newsglass.text.tokens import tokenize
from training.entities.sets import outermost

# A line's tokens, as rows of form id, label and source: 0 if people labelled it, 1 if a model did.
Line = np.ndarray

_KINDS = (*TYPES, "OTHER")
_BATCH = 800
_TITLE_CASE = {"en": 0.08, "ru": 0.005, "de": 0.005, "kk": 0.005, "ja": 0}
_RENAMED = 0.2
_CAPITALS = 0.025
_SMALL_WORDS = re.compile("a|an|and|as|at|but|by|for|in|of|on|or|s|the|to")


@dataclass
class Examples:
    """Form 0 is the line break. Every form also has a twin in Title Case and one in capitals, for making headlines."""

    language: str
    forms: list[str]
    groups: list[list[Line]]
    titled: np.ndarray
    capitals: np.ndarray

    @classmethod
    def from_rows(cls, groups: list[list[dict]], language: str) -> "Examples":
        numbers = {"\n": 0}
        lines = [list(_lines(rows, source, language, numbers)) for source, rows in enumerate(groups)]
        forms = list(numbers)
        titled = [form if _SMALL_WORDS.fullmatch(form) else form[0].upper() + form[1:] for form in forms]
        twins = [[numbers.setdefault(form, len(numbers)) for form in case] for case in (titled, map(str.upper, forms))]
        return cls(language, list(numbers), lines, *map(np.array, twins))

    def batches(self, lines: list[Line], chance: random.Random) -> Iterator[np.ndarray]:
        """Shuffled lines joined as in articles: running on, after a line break, or as a text of their own."""
        batch, size = [], 0
        for line in chance.sample(lines, len(lines)):
            line = self._renamed(line, chance) if chance.random() < _RENAMED else line
            breaks = (
                chance.choice((0, 0, 1, REACH)) if self.forms[line[-1, 0]] in ".!?。" else chance.choice((1, REACH))
            )
            is_headline = breaks and len(line) > 1 and self.forms[line[-1, 0]] in ".。" and chance.random() < 0.2
            batch += [self._recased(line[:-1] if is_headline else line, chance), np.zeros((breaks, 3), np.int64)]
            size += len(line)
            if size >= _BATCH:
                yield np.pad(np.concatenate(batch), ((REACH, REACH), (0, 0)))
                batch, size = [], 0

    @cached_property
    def _names(self) -> dict[tuple[int, int], list[Line]]:
        """The distinct names of each kind and source."""
        found = defaultdict(dict)
        for line in chain(*self.groups):
            for start, end, kind in _spans(line):
                found[kind, line[0, 2]][line[start:end, 0].tobytes()] = line[start:end]
        return {key: list(names.values()) for key, names in found.items()}

    def _renamed(self, line: Line, chance: random.Random) -> Line:
        """The line with other names of the same kinds, so that neither a name nor a context is learned by heart."""
        parts, done = [], 0
        for start, end, kind in _spans(line):
            parts += [line[done:start], chance.choice(self._names[kind, line[0, 2]])]
            done = end
        return np.concatenate([*parts, line[done:]])

    def _recased(self, line: Line, chance: random.Random) -> Line:
        draw = chance.random()
        if draw >= _CAPITALS + _TITLE_CASE[self.language]:
            return line
        return np.column_stack([(self.capitals if draw < _CAPITALS else self.titled)[line[:, 0]], line[:, 1:]])


def _spans(line: Line) -> Iterator[tuple[int, int, int]]:
    start = 0
    for at, label in enumerate(line[:, 1].tolist()):
        kind, place = divmod(label - 1, 4)
        if label and place in (FIRST, ONLY):
            start = at
        if label and place in (LAST, ONLY) and kind < len(TYPES):
            yield start, at + 1, kind


def _lines(rows: list[dict], source: int, language: str, numbers: dict[str, int]) -> Iterator[Line]:
    if not rows:
        return
    texts = [row["text"] for row in rows]
    tokens = tokenize(texts, language)
    ids = np.array([numbers.setdefault(form, len(numbers)) for form in tokens.forms])[tokens.ids]
    starts, ends = token_places(texts, tokens)
    for row, low, high in zip(rows, tokens.offsets[:-1], tokens.offsets[1:], strict=True):
        text = np.column_stack(
            [ids[low:high], _labels(row, starts[low:high], ends[low:high]), np.full(high - low, source)]
        )
        for line in np.split(text, np.flatnonzero(text[:, 0] == 0)):
            if line[:, 0].any():
                yield line[line[:, 0] != 0]


def _labels(row: dict, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    labels = np.zeros(len(starts), np.int64)
    for start, end, kind in outermost(row):
        first, last = np.searchsorted(ends, start, side="right"), np.searchsorted(starts, end)
        if first < last and not labels[first:last].any():
            places = [ONLY] if last - first == 1 else [FIRST, *[INNER] * (last - first - 2), LAST]
            labels[first:last] = 1 + 4 * _KINDS.index(kind) + np.array(places)
    return labels
