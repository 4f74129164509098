"""One language's shipped weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("weights")
# Raise this with any change of weights or code that changes a result.
VERSION = 1
LANGUAGES = ("en", "ru")
KEY = pl.coalesce("term", "form")

_COLUMNS = ("valence", "change", "wanted")


@dataclass(frozen=True, eq=False)
class ToneModel:
    """`words` has a `key` for each known word or punctuation mark. Row 0 stands for all others, names among them.

    `valence` runs from -3 to 3. `change` is 1 for a word such as "rise" and -1 for "fall". `wanted` is 1 for an
    amount of which more is good news and -1 for one of which more is bad. `vectors` has a row for each word.
    """

    words: pl.DataFrame
    vectors: NDArray[np.int8]
    shapes: pl.Series
    layers: Mapping[str, Floats]

    def rows(self, lexicon: pl.DataFrame) -> NDArray[np.int64]:
        """The row of each form."""
        return positions(lexicon.select(KEY).to_series(), self.words["key"])

    def save(self, path: Path) -> None:
        columns = {name: self.words[name].to_numpy().astype(np.float16) for name in _COLUMNS}
        arrays = {"keys": _packed(self.words["key"]), "shapes": _packed(self.shapes), "vectors": self.vectors}
        np.savez_compressed(path, allow_pickle=False, **columns, **arrays, **self.layers)


@cache
def load(language: str) -> ToneModel:
    with np.load(WEIGHTS / f"{language}.npz") as stored:
        arrays = dict(stored)
    columns = {name: arrays.pop(name).astype(np.float32) for name in _COLUMNS}
    words = pl.DataFrame({"key": _unpacked(arrays.pop("keys")), **columns})
    return ToneModel(words, arrays.pop("vectors"), _unpacked(arrays.pop("shapes")), arrays)


def positions(values: pl.Series, known: pl.Series) -> NDArray[np.int64]:
    """Where each value is among the known ones, or 0."""
    return values.replace_strict(known, np.arange(len(known)), default=0, return_dtype=pl.Int64).to_numpy()


def _packed(strings: pl.Series) -> NDArray[np.uint8]:
    return np.frombuffer(" ".join(strings).encode(), np.uint8)


def _unpacked(content: NDArray[np.uint8]) -> pl.Series:
    return pl.Series(content.tobytes().decode().split(" "))
