"""The tone towards a name: a small network pools the words of its sentence by where they stand from it."""

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages
from newsglass.analysis.tone.context import REACH, Places, pauses, shapes, windows
from newsglass.analysis.tone.model import Floats, ToneModel, positions
from newsglass.compiling import kernel
from newsglass.text.entities.tagger import Mentions

CLASSES = ("negative", "neutral", "positive")
# More commas than this between a word and the name count as this many.
PAUSES = 3
# A segment's mentions all at once could take a gigabyte.
_AT_ONCE = 1000


def name_tone(passages: Passages, language: str, model: ToneModel, mentions: Mentions) -> Floats:
    """For each mention, the probability of each of the `CLASSES`."""
    layers, lexicon, starts, ends = model.layers, passages.lexicon, mentions.starts, mentions.ends
    shape = positions(shapes(lexicon, language), model.shapes)
    vectors = model.vectors[model.rows(lexicon)] * layers["scale"]
    vectors += layers["endings"][shape]
    cases, is_pause = shape[passages.ids[ends - 1]], pauses(lexicon)
    spans = np.column_stack([starts, ends, *windows(passages, starts, ends)])
    placed = [layers[name] for name in ("neighbours", "shifts", "gates", "pause_gates")]
    logits = np.empty((len(spans), len(CLASSES)), np.float32)
    for some in (slice(first, first + _AT_ONCE) for first in range(0, len(spans), _AT_ONCE)):
        names = layers["names"][cases[some]] + layers["types"][mentions.types[some]]
        pooled = _pool(passages.ids, spans[some], vectors, is_pause, names, *placed)
        logits[some] = pooled @ layers["output"] + layers["bias"]
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


@kernel(fastmath=True)
def _pool(
    ids: NDArray[np.uint32],
    spans: Places,
    vectors: Floats,
    is_pause: NDArray[np.bool_],
    names: Floats,
    neighbours: Floats,
    shifts: Floats,
    gates: Floats,
    pause_gates: Floats,
) -> Floats:
    """Going outwards on each side, a token's state is what it, its neighbours, its place and the name's case and type
    add up to. The gated states' sum, shrunk for a long sentence, and their maximum stand for the mention."""
    width = vectors.shape[1]
    pooled, nothing = np.zeros((len(spans), 2 * width), np.float32), np.zeros(width, np.float32)
    for mention in range(len(spans)):
        start, end, low, high = spans[mention]
        total, peak = pooled[mention, :width], pooled[mention, width:]
        for side, first, step, count in ((0, start - 1, -1, start - low), (1, end, 1, high - end)):
            inward, outward, name, passed = neighbours[side, 0], neighbours[side, 1], names[mention, side], 0
            for distance in range(count):
                at = first + step * distance
                own = vectors[ids[at]]
                inner = vectors[ids[at - step]] if distance else nothing
                outer = vectors[ids[at + step]] if distance + 1 < count else nothing
                shift, gate, damping = shifts[side, distance], gates[side, distance], pause_gates[side, passed]
                for unit in range(width):
                    state = own[unit] + inward[unit] * inner[unit] + outward[unit] * outer[unit]
                    state = max(state + shift[unit] + name[unit], np.float32(0)) * gate[unit] * damping[unit]
                    total[unit] += state
                    peak[unit] = max(peak[unit], state)
                passed = min(passed + int(is_pause[ids[at]]), PAUSES)
        total /= np.float32(np.sqrt(start - low + high - end + REACH / 3))
    return pooled
