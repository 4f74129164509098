"""A trained classifier, and its file: arrays and JSON, with no pickle."""

import json
from dataclasses import dataclass
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.classifiers.calibration import probabilities
from newsglass.analysis.classifiers.evaluation import given_labels
from newsglass.analysis.classifiers.features import Features, Inputs
from newsglass.analysis.classifiers.scorers import Floats, Linear, Perceptron
from newsglass.analysis.classifiers.vocabulary import Vocabulary
from newsglass.errors import NewsglassError

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Model:
    """The linear candidates and the calibration are folded into `linear`, and the perceptron's scores add to it."""

    labels: tuple[str, ...]
    several: bool
    features: Features
    linear: Linear
    perceptron: Perceptron | None

    def decide(self, inputs: Inputs, threshold: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Each text's probability of each class, and which classes it is given: none, if it is unknown."""
        rows = self.features.rows(inputs)
        logits = self.linear.scores(rows) + (self.perceptron.scores(rows) if self.perceptron else 0)
        chances = probabilities(logits, self.several)
        is_sure = (chances >= threshold) & ~self.features.strange(inputs)[:, None]
        return chances, given_labels(chances, self.several) & is_sure

    def save(self, file: IO[bytes]) -> None:
        features = {name: value for name, value in vars(self.features).items() if name != "vocabulary"}
        header = {"format": FORMAT, "labels": self.labels, "several": self.several, "features": features}
        arrays: dict[str, Any] = vars(self.features.vocabulary) | vars(self.linear)
        arrays |= vars(self.perceptron) if self.perceptron else {}
        arrays |= {name: arrays[name].astype(np.float16) for name in ("weights", "hidden") if name in arrays}
        np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)

    @classmethod
    def load(cls, file: IO[bytes]) -> Self:
        with np.load(file, allow_pickle=False) as stored:
            header = json.loads(stored["header"].tobytes())
            if header["format"] > FORMAT:
                raise NewsglassError("This classifier was trained by a newer Newsglass. Upgrade Newsglass to use it.")
            vocabulary = Vocabulary(*(stored[name] for name in ("keys", "columns", "kinds", "idf", "lengths")))
            linear = Linear(stored["weights"].astype(np.float32), stored["intercepts"])
            network = Perceptron(stored["hidden"].astype(np.float32), stored["output"]) if "hidden" in stored else None
        features = Features(vocabulary, **header["features"])
        return cls(tuple(header["labels"]), header["several"], features, linear, network)
