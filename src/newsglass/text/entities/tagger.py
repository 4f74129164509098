"""The people, organisations and places among tokens."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from newsglass.text.entities.decoding import best_spans
from newsglass.text.entities.network import REACH, Network, load
from newsglass.text.tokens import Tokens

# Raise this with any change of weights or code that changes a result.
VERSION = 1
TYPES = ("PER", "ORG", "LOC")
LANGUAGES = ("de", "en", "ja", "kk", "ru")

_TOKENS_AT_ONCE = 20_000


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
    forms = [*tokens.forms.to_list(), "\n"]
    vectors = network.encode(forms)
    is_break = np.append((tokens.forms == "\n").to_numpy(), True)
    cuts = np.searchsorted(tokens.offsets, range(0, len(tokens.ids), _TOKENS_AT_ONCE))
    found = [np.empty((0, 3), np.int64)]
    for first, last in pairwise(np.unique([*cuts, len(tokens.offsets) - 1])):
        offsets = tokens.offsets[first : last + 1]
        # Line breaks between the texts, as many as the network can see past, keep each from affecting the next.
        gaps = np.repeat(offsets - offsets[0], REACH)
        ids = np.insert(tokens.ids[offsets[0] : offsets[-1]], gaps, len(forms) - 1)
        scores = network.score(vectors, ids)
        ids = ids[REACH:-REACH]
        scores[is_break[ids], 1:] = -np.inf
        spans = best_spans(scores)
        places = offsets[0] - 1 + np.cumsum(ids != len(forms) - 1)
        spans = spans[spans[:, 2] < len(TYPES)]
        found.append(np.column_stack([places[spans[:, 0]], places[spans[:, 1] - 1] + 1, spans[:, 2]]))
    return Mentions.from_rows(np.concatenate(found))
