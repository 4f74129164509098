"""The shipped weights. `training/pages/train.py` makes them."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from newsglass.pages.alphabet import Floats, Ints
from newsglass.pages.features import Features, Leanings
from newsglass.pages.forest import Forest

WEIGHTS = Path(__file__).with_name("model.npz")


@dataclass(frozen=True, slots=True)
class Model:
    leanings: Leanings
    first: Forest
    second: Forest
    listing: Forest

    def chances(self, features: Features) -> Floats:
        """For each block, that it is content."""
        chances = self.first.chances(features.own)
        rows = worth_a_second_look(chances)
        chances[rows] = self.second.chances(features.in_context(chances, rows))
        return chances

    def save(self, path: Path) -> None:
        parts = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = {
            f"{name}.{field.name}": getattr(part, field.name) for name, part in parts.items() for field in fields(part)
        }
        np.savez_compressed(path, **arrays)


def worth_a_second_look(chances: Floats) -> Ints:
    """Blocks that may be content, and two on each side of them."""
    return np.flatnonzero(np.convolve(chances > 0.03, [1, 1, 1, 1, 1])[2:-2])


@cache
def shipped_model() -> Model:
    with np.load(WEIGHTS) as arrays:
        forests = (
            Forest(*(arrays[f"{name}.{field.name}"] for field in fields(Forest)))
            for name in ("first", "second", "listing")
        )
        return Model(Leanings(arrays["leanings.markup"], arrays["leanings.text"]), *forests)
