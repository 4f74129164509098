"""Each document as weighted words, entities and places."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.stories.window import Window
from newsglass.compiling import kernel

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

_TITLE_WEIGHT = 4.0
_LEAD_TOKENS = 100
_TAIL_WEIGHT = 0.3
_MOST_TOKENS = 700
_TOKENS_FOR_A_TITLE = 25
# Numbers tell one event from another of its kind, and each outlet has its own verbs.
_KIND_WEIGHTS = {"number": 1.4, "verb": 0.7}
_ENTITY_WEIGHT = 0.3
_PLACE_WEIGHT = 0.4
# As if there were this many more documents, so that in a handful the words that they share still count.
_UNSEEN_DOCUMENTS = 50
# Where one event fills the window, its words are common and yet say what a document is about.
_LEAST_RARITY = 1.5
# As if each document had a little more text of its own, so that two short ones need more than a word or two in common.
_UNSEEN_LENGTH = 5.0


class Vectors(NamedTuple):
    """Document i has the features `features[starts[i] : starts[i + 1]]`."""

    starts: NDArray[np.int64]
    features: Ints
    weights: Floats
    headline: Floats
    """Each feature's share of its document's headline."""
    main_place: Ints
    """The feature of the place that each document is about, or -1."""
    documents_with: Ints
    """By feature."""


def vectors_of(window: Window, own: NDArray[np.bool_]) -> Vectors:
    """`own` flags the tokens that are not boilerplate."""
    passages, size = window.passages, len(window.ids)
    term = pl.when(~pl.col("kind").is_in(["punctuation", "stop"])).then("term").rank("dense").cast(pl.Int32)
    terms = passages.lexicon.select(term.fill_null(0) - 1).to_series().to_numpy().copy()
    names = pl.concat(
        [
            window.entities.select("row", "mentions", key=-pl.col("entity").cast(pl.Int64), kind=0, main=False),
            window.places.select("row", "mentions", key="place", kind=1, main="main"),
        ]
    )
    feature = (pl.struct("kind", "key").rank("dense") + terms.max(initial=0)).cast(pl.Int32)
    weight = pl.col("mentions").log1p() * pl.when(kind=1).then(_PLACE_WEIGHT).otherwise(_ENTITY_WEIGHT)
    names = names.with_columns(feature=feature, weight=weight.cast(pl.Float32)).sort("row", "feature")
    rows, named, weights = (names[column].to_numpy().copy() for column in ("row", "feature", "weight"))
    main_place, is_main = np.full(size, -1, np.int32), names["main"].to_numpy()
    main_place[rows[is_main]] = named[is_main]
    documents_with = np.zeros(max(terms.max(initial=0), named.max(initial=0)) + 1, np.int32)
    bounds = np.searchsorted(rows, np.arange(size + 1))
    counted = _count(terms, passages.ids, own, passages.offsets, bounds, named, weights, documents_with)
    rarity = np.log((size + _UNSEEN_DOCUMENTS) / (documents_with + 0.5)).clip(_LEAST_RARITY).astype(np.float32)
    kinds = passages.lexicon["kind"].cast(pl.String).replace_strict(_KIND_WEIGHTS, default=1.0).to_numpy()
    uses = np.bincount(terms + 1)[1:]
    rarity[: len(uses)] *= np.bincount(terms + 1, kinds)[1:] / uses
    _weigh(*counted, rarity, _UNSEEN_LENGTH)
    return Vectors(*counted, main_place, documents_with)


@kernel()
def _count(
    terms: Ints,
    ids: NDArray[np.uint32],
    own: NDArray[np.bool_],
    offsets: NDArray[np.int64],
    bounds: NDArray[np.int64],
    named: Ints,
    name_weights: Floats,
    documents_with: Ints,
) -> tuple[NDArray[np.int64], Ints, Floats, Floats]:
    starts, room = np.zeros(len(bounds), np.int64), len(ids) + len(named)
    features, weights, headline = np.empty(room, np.int32), np.zeros(room, np.float32), np.zeros(room, np.float32)
    # Counted from one, so that zero can mean none.
    slot_of, end = np.zeros(len(documents_with), np.int64), 0
    for document in range(len(bounds) - 1):
        start, title, body = end, offsets[2 * document], offsets[2 * document + 1]
        read = 0
        for position in range(title, offsets[2 * document + 2]):
            if not own[position]:
                continue
            read += 1
            if read > _MOST_TOKENS:
                break
            term = terms[ids[position]]
            if term < 0:
                continue
            if slot_of[term] <= start:
                features[end] = term
                end += 1
                slot_of[term] = end
            slot = slot_of[term] - 1
            if position < body or (title == body and read <= _TOKENS_FOR_A_TITLE):
                headline[slot] = 1
            lead = _TAIL_WEIGHT + (1 - _TAIL_WEIGHT) / (1 + read / _LEAD_TOKENS)
            weights[slot] += _TITLE_WEIGHT if position < body else lead
        for slot in range(start, end):
            weights[slot] = np.log1p(weights[slot])
        for name in range(bounds[document], bounds[document + 1]):
            features[end], weights[end] = named[name], name_weights[name]
            end += 1
        for slot in range(start, end):
            documents_with[features[slot]] += 1
        starts[document + 1] = end
    return starts, features[:end], weights[:end], headline[:end]


@kernel()
def _weigh(
    starts: NDArray[np.int64], features: Ints, weights: Floats, headline: Floats, rarity: Floats, unseen: float
) -> None:
    for document in range(len(starts) - 1):
        plain = length = whole = 1e-9
        for slot in range(starts[document], starts[document + 1]):
            plain += weights[slot] ** 2
            weights[slot] *= rarity[features[slot]]
            headline[slot] *= rarity[features[slot]]
            length += weights[slot] ** 2
            whole += headline[slot]
        for slot in range(starts[document], starts[document + 1]):
            weights[slot] /= np.sqrt(length * (1 + unseen / plain))
            headline[slot] /= whole
