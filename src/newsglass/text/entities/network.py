"""One language's weights, and the scores that they give each label of each token."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel
from newsglass.text.entities.dense import Matrix, product
from newsglass.text.entities.features import Hashes, bins_of, describe, find

WEIGHTS = Path(__file__).with_name("weights")
DILATIONS = (1, 2, 3, 1)
REACH = sum(DILATIONS)
# Few enough rows for a layer's input and output to stay in the processor's cache.
_ROWS = 512


@dataclass(frozen=True)
class Network:
    """Row 0 of `feature_vectors` and of `word_codes` is for what the sorted hashes lack.

    A known word's vector is one row of each of the `codebooks`, end to end. The last row of a layer is its bias.
    """

    features: Hashes
    feature_vectors: NDArray[np.int8]
    words: Hashes
    word_codes: NDArray[np.uint8]
    codebooks: Matrix
    form_hidden: Matrix
    form_output: Matrix
    context: Matrix
    labels: Matrix

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{field.name: getattr(self, field.name) for field in fields(self)})

    def encode(self, forms: Sequence[str]) -> Matrix:
        """A vector for each form, whatever its context."""
        hashes, rows = describe(forms, self.words)
        bins = bins_of(self.features, hashes.size)
        vectors = np.empty((len(forms), self.form_output.shape[1]), np.float32)
        for at in range(0, len(forms), _ROWS):
            part = slice(at, at + _ROWS)
            spelling = _summed(hashes[part], self.features, bins, self.feature_vectors)
            inputs = np.hstack([spelling, word_vectors(rows[part], self.word_codes, self.codebooks)])
            vectors[part] = _apply(self.form_output, np.maximum(_apply(self.form_hidden, inputs), 0))
        return vectors

    def score(self, vectors: Matrix, ids: NDArray[np.uint32]) -> Matrix:
        """The scores of all tokens but the first and the last `REACH`, which are only context."""
        scores = np.empty((len(ids) - 2 * REACH, self.labels.shape[1]), np.float32)
        for at in range(0, len(scores), _ROWS):
            states = vectors.take(ids[at : at + _ROWS + 2 * REACH], axis=0)
            for layer, step in zip(self.context, DILATIONS, strict=True):
                states = _with_neighbours(states, product(states, layer[:-1]), layer[-1], step)
            scores[at : at + _ROWS] = _apply(self.labels, states)
        return scores


@cache
def load(language: str) -> Network:
    with np.load(WEIGHTS / f"{language}.npz") as arrays:
        return Network(**arrays)


def word_vectors(rows: NDArray[np.int64], codes: NDArray[np.uint8], codebooks: Matrix) -> Matrix:
    books, entries, width = codebooks.shape
    chosen: Matrix = codebooks.reshape(-1, width).take(codes[rows] + entries * np.arange(books), axis=0)
    chosen[rows == 0] = 0
    return chosen.reshape(len(rows), books * width)


def _apply(layer: Matrix, inputs: Matrix) -> Matrix:
    outputs: Matrix = product(inputs, layer[:-1]) + layer[-1]
    return outputs


@kernel()
def _summed(hashes: Hashes, features: Hashes, bins: NDArray[np.int64], vectors: NDArray[np.int8]) -> Matrix:
    sums = np.zeros((len(hashes), vectors.shape[1]), np.float32)
    for form in range(len(hashes)):
        for key in hashes[form]:
            row = find(features, bins, int(key)) if key else 0
            for column in range(vectors.shape[1]):
                sums[form, column] += vectors[row, column]
    return sums


@kernel()
def _with_neighbours(states: Matrix, messages: Matrix, bias: Matrix, step: int) -> Matrix:
    """Add to each state what it hears from `step` tokens to its left, from itself and from as far to its right."""
    width = states.shape[1]
    updated = np.empty((len(states) - 2 * step, width), np.float32)
    for at in range(len(updated)):
        left, own, right = messages[at], messages[at + step, width:], messages[at + 2 * step, 2 * width :]
        old, new = states[at + step], updated[at]
        for column in range(width):
            new[column] = old[column] + max(left[column] + own[column] + right[column] + bias[column], np.float32(0))
    return updated
