"""One row of numbers for each text: its embedding, its page's structure and its words, in this order."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from newsglass.analysis.classifiers.lemmas import Lemmas
from newsglass.analysis.classifiers.vocabulary import Vocabulary, fit_vocabulary
from newsglass.errors import InputError

Floats = NDArray[np.float32]
Structures = Sequence[Mapping[str, float]]

_MAX_FEATURES, _MAX_WEIGHTS = 300_000, 20_000_000
_STRUCTURE_LENGTH = 0.5
# A text is strange if it has under this part of the usual share of known words.
_STRANGE = 1 / 3


@dataclass(frozen=True, eq=False)
class Inputs:
    """`structures` is empty, or has a page's counts for each text, with none for a text that is not from a page."""

    lemmas: Lemmas
    structures: Structures = ()
    embeddings: Floats | None = None


@dataclass(frozen=True, eq=False)
class Features:
    vocabulary: Vocabulary
    # The mean and the deviation of the logarithm of each structural count.
    structure: Mapping[str, tuple[float, float]]
    dimensions: int
    usually_known: float

    @property
    def first_word(self) -> int:
        return self.dimensions + len(self.structure)

    def rows(self, inputs: Inputs, words: csr_array | None = None) -> csr_array:
        words = self.vocabulary.features(inputs.lemmas) if words is None else words
        if not self.first_word:
            return words
        dense = np.zeros((len(inputs.lemmas), self.first_word), np.float32)
        if self.dimensions:
            dense[:, : self.dimensions] = inputs.embeddings
        if self.structure and inputs.structures:
            means, deviations = np.array(list(self.structure.values())).T
            scores = np.nan_to_num((_logarithms(inputs.structures, self.structure) - means) / deviations)
            dense[:, self.dimensions :] = scores.clip(-3, 3) * _STRUCTURE_LENGTH / len(means) ** 0.5
        return hstack([csr_array(dense), words], "csr")

    def strange(self, inputs: Inputs) -> NDArray[np.bool_]:
        """Which texts give nothing to go by: empty ones, and those in a language that only an embedding could read."""
        if inputs.embeddings is not None:
            return np.asarray(~inputs.embeddings.any(axis=1))
        return self.vocabulary.familiar(inputs.lemmas) <= _STRANGE * self.usually_known


def fit_features(inputs: Inputs, chosen: Collection[str], classes: int) -> tuple[Features, csr_array]:
    size = min(_MAX_FEATURES, _MAX_WEIGHTS // classes) if "words" in chosen else 0
    vocabulary, words, known = fit_vocabulary(inputs.lemmas, "title" in chosen, size)
    structure = {}
    if "structure" in chosen:
        if not (names := list(next(filter(None, inputs.structures), ()))):
            raise InputError("Only HTML pages have a structure, and there are none among the examples.")
        values = _logarithms(inputs.structures, names)
        spreads = zip(np.nanmean(values, axis=0).tolist(), (np.nanstd(values, axis=0) + 0.05).tolist(), strict=True)
        structure = dict(zip(names, spreads, strict=True))
    features = Features(vocabulary, structure, 0 if inputs.embeddings is None else inputs.embeddings.shape[1], known)
    return features, features.rows(inputs, words)


def _logarithms(structures: Structures, names: Collection[str]) -> NDArray[np.float64]:
    return np.log1p([[counts.get(name, np.nan) for name in names] for counts in structures])
