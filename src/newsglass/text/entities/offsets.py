"""Between places among tokens and places among characters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel
from newsglass.text.entities.characters import code_points
from newsglass.text.entities.tagger import TYPES, Mentions
from newsglass.text.tokens import Tokens

_Places = NDArray[np.int64]
_LINE_BREAK = ord("\n")


@dataclass(frozen=True)
class Mention:
    """A name and its place in a text, in code points."""

    start: int
    end: int
    type: str
    name: str


def in_characters(mentions: Mentions, texts: Sequence[str], tokens: Tokens) -> list[list[Mention]]:
    """The mentions of each text, given the tokens of these texts."""
    starts, ends = token_places(texts, tokens)
    owners = np.searchsorted(tokens.offsets, mentions.starts, side="right") - 1
    columns = owners, starts[mentions.starts], ends[mentions.ends - 1], mentions.types
    found: list[list[Mention]] = [[] for _ in texts]
    for owner, start, end, kind in zip(*(column.tolist() for column in columns), strict=True):
        found[owner].append(Mention(start, end, TYPES[kind], texts[owner][start:end]))
    return found


def in_tokens(found: Sequence[Sequence[Mention]], texts: Sequence[str], tokens: Tokens) -> Mentions:
    """The mentions of each text, in order, widened to whole tokens. Of two that then share a token, the first stays."""
    starts, ends = token_places(texts, tokens)
    rows: list[tuple[int, int, int]] = []
    for mentions, low, high in zip(found, tokens.offsets[:-1], tokens.offsets[1:], strict=True):
        firsts = low + np.searchsorted(ends[low:high], [mention.start for mention in mentions], side="right")
        lasts = low + np.searchsorted(starts[low:high], [mention.end for mention in mentions])
        for first, last, mention in zip(firsts, lasts, mentions, strict=True):
            if first < last and (not rows or rows[-1][1] <= first):
                rows.append((first, last, TYPES.index(mention.type)))
    return Mentions.from_rows(np.array(rows, np.int64).reshape(-1, 3))


def token_places(texts: Sequence[str], tokens: Tokens) -> tuple[_Places, _Places]:
    """Where each token starts and ends in its own text. A line break is given no width."""
    points, bounds = code_points(tokens.forms.to_list())
    return _locate(*code_points(texts), points[bounds[:-1]], np.diff(bounds), tokens.ids, tokens.offsets)


@kernel()
def _locate(
    text: NDArray[np.uint32],
    bounds: _Places,
    initials: NDArray[np.uint32],
    lengths: _Places,
    ids: NDArray[np.uint32],
    offsets: _Places,
) -> tuple[_Places, _Places]:
    starts, ends = np.empty(len(ids), np.int64), np.empty(len(ids), np.int64)
    for number in range(len(bounds) - 1):
        characters, at = text[bounds[number] : bounds[number + 1]], 0
        for token in range(offsets[number], offsets[number + 1]):
            initial, length = initials[ids[token]], 0
            if initial != _LINE_BREAK:
                # What lies between tokens never begins one, so the first character is enough to find the next.
                while at < len(characters) and characters[at] != initial:
                    at += 1
                length = lengths[ids[token]]
            starts[token], ends[token] = at, at + length
            at += length
    return starts, ends
