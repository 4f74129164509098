"""How likely two documents are to report one event."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.stories.vectors import Floats, Vectors
from newsglass.analysis.stories.window import Window
from newsglass.compiling import subroutine

# How much of the likeness is each headline's being borne out by the other document.
_HEADLINE = 0.4
# What is taken off it. An outlet's articles resemble each other in style, and it seldom reports one event twice.
_SAME_SOURCE = 0.45
_OTHER_PLACE = 0.2
_UNDATED = 0.1
# It fades with the logarithm of the distance, counted in so many days or so many documents, whichever is less.
_FADING, _FADING_IN_ONE_SOURCE = 0.15, 0.4
_DAYS, _DOCUMENTS = 3, 300
# Each day counts as this many more documents, or in a sparse archive years would be no distance at all.
_DOCUMENTS_FOR_A_DAY = 10


class Scene(NamedTuple):
    """What the kernels know of a window beside its vectors."""

    sources: NDArray[np.int64]
    own_voice: NDArray[np.float64]
    """The factor for two documents from this one's source. Where there is only one source, it says nothing."""
    days: NDArray[np.float64]
    places_in_time: NDArray[np.int64]
    held: Floats
    """By feature, the weight and the share of the headline in the document that is being compared with others."""


def scene_of(window: Window, vectors: Vectors) -> Scene:
    sources = window.passages.sources
    _, source, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    own_voice = np.where(sources < 0, 1, 1 - _SAME_SOURCE * (1 - sizes[source] / len(sources)))
    held = np.zeros((len(vectors.documents_with), 2), np.float32)
    places = window.places_in_time + (np.nan_to_num(window.days) * _DOCUMENTS_FOR_A_DAY).astype(np.int64)
    return Scene(sources, own_voice, window.days, places, held)


@subroutine
def compare(vectors: Vectors, scene: Scene, one: np.int64, others: NDArray[np.int32], found: Floats) -> None:
    """Write into `found` the likeness of one document to each of the others, and the plain cosine beside it."""
    starts, features, weights, headline, main_place, _ = vectors
    held = scene.held
    for slot in range(starts[one], starts[one + 1]):
        held[features[slot], 0], held[features[slot], 1] = weights[slot], headline[slot]
    for at in range(len(others)):
        other = others[at]
        cosine = borne_out = 0.0
        elsewhere = main_place[one] >= 0 and main_place[other] >= 0 and held[main_place[other], 0] == 0
        for slot in range(starts[other], starts[other + 1]):
            feature = features[slot]
            if held[feature, 0] > 0:
                cosine += held[feature, 0] * weights[slot]
                borne_out += (held[feature, 1] + headline[slot]) / 2
                elsewhere &= feature != main_place[one]
        factor, fading = 1 - _OTHER_PLACE * elsewhere, _FADING
        if scene.sources[one] == scene.sources[other]:
            # Here the headlines have a veto, so that even a footer which is not yet known joins nothing.
            factor, fading = factor * scene.own_voice[one], _FADING_IN_ONE_SOURCE
        else:
            borne_out = max(borne_out, cosine / 2)
        days = abs(scene.days[one] - scene.days[other])
        if np.isnan(days):
            factor *= 1 - _UNDATED
        else:
            # A month is long where thousands of documents came in it, and short where a dozen did.
            between = abs(scene.places_in_time[one] - scene.places_in_time[other])
            factor /= 1 + fading * np.log1p(min(days / _DAYS, between / _DOCUMENTS))
        found[at, 0], found[at, 1] = factor * cosine ** (1 - _HEADLINE) * borne_out**_HEADLINE, cosine
    for slot in range(starts[one], starts[one + 1]):
        held[features[slot], 0] = 0
