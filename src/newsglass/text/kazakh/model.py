"""Ranks the cuts of a word by what is known of their stems and by how usual their suffixes are."""

import gzip
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import repeat

from newsglass.text import russian_dictionary
from newsglass.text.kazakh.cuts import Cut, cuts

_KAZAKH_LETTERS = frozenset("әғқңөұүһі")


@dataclass(frozen=True)
class Model:
    """`stems` maps "stem part" to its levels of evidence, and `weights` maps a feature to its weight."""

    stems: Mapping[str, Sequence[int]]
    weights: Mapping[str, float]

    def rank(self, word: str, capitalised: bool) -> list[tuple[float, Cut]]:
        """The cuts of a word in small letters, each with its probability, the likeliest first."""
        found = cuts(word)
        scores = [sum(map(self.weights.get, self.features(cut, capitalised), repeat(0.0))) for cut in found]
        odds = list(map(math.exp, scores))
        total = sum(odds)
        return sorted(zip([odd / total for odd in odds], found, strict=True), key=lambda pair: -pair[0])

    def knows(self, cut: Cut) -> bool:
        return f"{cut.stem} {cut.part}" in self.stems

    def may_be_name(self, stem: str) -> bool:
        """Whether news mostly gives the stem a capital, or has never used it."""
        return bool(self.stems.get(f"{stem} noun", [True])[-1])

    def is_adjective(self, stem: str) -> bool:
        return f"{stem} adjective" in self.stems

    def features(self, cut: Cut, capitalised: bool) -> list[str]:
        stem, part, chain, change = cut
        listed, variety, forms, bare, named = self.stems.get(f"{stem} {part}", (0, 0, 0, 0, 0))
        shape = f"{part} {'cut' if chain else 'whole'}"
        first = f"{part} {chain[0] if chain else ''}"
        return [
            f"listed {listed} {shape}",
            f"variety {variety} {shape}",
            f"forms {forms} {part}",
            f"bare {bare} {shape}",
            f"named {named} {capitalised} {shape}",
            f"russian {part == 'noun' and is_russian_noun(stem)} {capitalised} {shape}",
            f"length {min(len(stem), 8)} {part} {min(forms, 1)}",
            f"change {change} {min(listed + variety, 2)}",
            f"first {first}",
            f"first {first} {min(listed + forms, 1)}",
            f"chain {part} {' '.join(chain)}",
            *(f"suffix {part} {name}" for name in chain),
            *(f"ends {stem[-length:]} {part}" for length in (1, 2, 3, 4) if length < len(stem)),
            f"ends {stem[-2:]} {shape}",
            f"stem {stem} {part}",
        ]


def is_russian_noun(stem: str) -> bool:
    """Loans and foreign names are spelt as in Russian. A short word would be found there by chance."""
    if len(stem) < 5 or not _KAZAKH_LETTERS.isdisjoint(stem):
        return False
    return any(entry.lemma == stem and entry.kind in ("noun", "name") for entry in russian_dictionary.look_up(stem))


@cache
def shipped_model() -> Model:
    return Model(**json.loads(gzip.decompress((files(__package__) / "model.json.gz").read_bytes())))
