"""The people, organisations and places among tokens."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from newsglass.text.entities.decoding import ONLY, best_spans
from newsglass.text.entities.dense import Matrix
from newsglass.text.entities.network import REACH, Network, load
from newsglass.text.tokens import Tokens

# Raise this with any change of weights or code that changes a result.
VERSION = 3
TYPES = ("PER", "ORG", "LOC")
LANGUAGES = ("de", "en", "ja", "kk", "ru")

_TOKENS_AT_ONCE = 20_000
_PERSON = TYPES.index("PER")
_SURNAME_BONUS = 5.0
_PLACE = TYPES.index("LOC")
_PLACE_LABELS = slice(1 + 4 * _PLACE, 5 + 4 * _PLACE)
# The Russian weights read «Петербург и Ленобласть» as one place. Only after these does «и» carry a place's name on.
_BEFORE_AND = "(?i)^(?:антигуа|босни|винсент|китс|пьер|т[её]ркс|томе|тринидад|уоллис)"


@dataclass(frozen=True)
class Mentions:
    """Mention `i` is `tokens.ids[starts[i] : ends[i]]`, of type `TYPES[types[i]]`. They are in order and disjoint."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    types: NDArray[np.uint8]

    @classmethod
    def from_rows(cls, rows: NDArray[np.int64]) -> "Mentions":
        return cls(rows[:, 0].copy(), rows[:, 1].copy(), rows[:, 2].astype(np.uint8))


def tag(tokens: Tokens, language: str | None) -> Mentions:
    """The mentions in each text, none across a line break; none at all in a language without weights."""
    if language not in LANGUAGES or not len(tokens.ids):
        return Mentions.from_rows(np.empty((0, 3), np.int64))
    return tag_with(load(language), tokens)


def tag_with(network: Network, tokens: Tokens) -> Mentions:
    gap = len(tokens.forms)
    vectors = network.encode([*tokens.forms.to_list(), "\n"])
    is_break = np.append((tokens.forms == "\n").to_numpy(), True)
    is_and = np.append((tokens.forms == "и").to_numpy(), False)
    runs_on = np.append(tokens.forms.str.contains(_BEFORE_AND).to_numpy(), False)
    cuts = np.searchsorted(tokens.offsets, range(0, len(tokens.ids), _TOKENS_AT_ONCE))
    found = [np.empty((0, 3), np.int64)]
    for first, last in pairwise(np.unique([*cuts, len(tokens.offsets) - 1])):
        bounds = tokens.offsets[first : last + 1]
        # Line breaks between the texts, as many as the network can see past, keep each from affecting the next.
        padded = np.insert(tokens.ids[bounds[0] : bounds[-1]], np.repeat(bounds - bounds[0], REACH), gap)
        ids, scores = padded[REACH:-REACH], network.score(vectors, padded)
        scores[is_break[ids], 1:] = -np.inf
        scores[is_and[ids] & ~runs_on[np.roll(ids, 1)], _PLACE_LABELS] = -np.inf
        gaps_before = np.cumsum(ids == gap)
        spans = _decode(scores, gaps_before * gap + ids)
        spans = spans[spans[:, 2] < len(TYPES)]
        spans[:, :2] += bounds[0] - gaps_before[spans[:, :1]]
        found.append(spans)
    return Mentions.from_rows(np.concatenate(found))


def _decode(scores: Matrix, words: NDArray[np.int64]) -> NDArray[np.int64]:
    """The best spans, given that a lone "Bolton" is likely the person whom its text also calls "John Bolton".

    Tokens have the same number in `words` if they have the same form and are in the same text.
    """
    starts, ends, kinds = best_spans(scores).T
    is_long = ends - starts > 1
    depth = np.bincount(starts[is_long], minlength=len(words) + 1) - np.bincount(
        ends[is_long], minlength=len(words) + 1
    )
    surnames = words[ends[is_long & (kinds == _PERSON)] - 1]
    # A table of their last bits rules out nearly every token, far sooner than a search would.
    maybe = np.flatnonzero(np.isin(words & 0xFFFF, surnames & 0xFFFF, kind="table") & (np.cumsum(depth[:-1]) == 0))
    scores[maybe[np.isin(words[maybe], surnames, kind="sort")], 1 + 4 * _PERSON + ONLY] += _SURNAME_BONUS
    return best_spans(scores)
