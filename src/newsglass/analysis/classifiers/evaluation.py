"""How well a classifier did on texts that it was not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.classifiers.calibration import Floats

Truth = NDArray[np.bool_]


@dataclass(frozen=True)
class Trial:
    """A candidate's `score` is its accuracy, or with several labels its F1. One that had no time has none."""

    name: str
    score: float | None
    log_loss: float | None
    seconds: float


@dataclass(frozen=True)
class ClassFigures:
    label: str
    examples: int
    precision: float | None
    recall: float | None
    words: list[str]


@dataclass(frozen=True)
class Cutoff:
    """The share of texts that a threshold leaves with an answer, and the share of those whose best label is right."""

    threshold: float
    answered: float
    right: float | None


@dataclass(frozen=True)
class Evaluation:
    examples: int
    held_out: int
    several: bool
    chosen: str
    score: float
    # The mean distance between the confidence and the share of right answers, over ten bands of confidence.
    calibration_error: float
    trials: list[Trial]
    classes: list[ClassFigures]
    # Texts by true class and best label. A text with several counts as right if its best label is one of them.
    confusion: list[list[int]]
    cutoffs: list[Cutoff]

    @property
    def measure(self) -> str:
        return "F1" if self.several else "accuracy"

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        parts = {"trials": Trial, "classes": ClassFigures, "cutoffs": Cutoff}
        lists: dict[str, Any] = {name: [kind(**row) for row in stored[name]] for name, kind in parts.items()}
        return cls(**stored | lists)


def given_labels(chances: Floats, several: bool) -> Truth:
    """The best class, and with several labels every other that is more likely than not."""
    given = (chances >= 0.5) & several
    given[np.arange(len(chances)), chances.argmax(axis=1)] = True
    return given


def score_of(chances: Floats, truth: Truth, several: bool) -> float:
    """Micro-averaged F1, which with one label a text is the accuracy."""
    given = given_labels(chances, several)
    return _share(2 * (given & truth).sum(), given.sum() + truth.sum()) or 0.0


def class_figures(
    labels: Sequence[str], examples: Sequence[int], given: Truth, truth: Truth, words: Sequence[list[str]]
) -> list[ClassFigures]:
    counts = zip((given & truth).sum(axis=0), given.sum(axis=0), truth.sum(axis=0), strict=True)
    return [
        ClassFigures(label, size, _share(hits, found), _share(hits, wanted), telling)
        for label, size, (hits, found, wanted), telling in zip(labels, examples, counts, words, strict=True)
    ]


def confusion(chances: Floats, truth: Truth) -> list[list[int]]:
    table = np.zeros((truth.shape[1], truth.shape[1]), np.int64)
    np.add.at(table, (np.where(truth, chances, -1).argmax(axis=1), chances.argmax(axis=1)), 1)
    return [row.tolist() for row in table]


def cutoffs(chances: Floats, truth: Truth) -> list[Cutoff]:
    confidence, right = _best(chances, truth)
    answered = {threshold: confidence >= threshold for threshold in (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)}
    return [Cutoff(at, round(float(m.mean()), 4), _share(right[m].sum(), m.sum())) for at, m in answered.items()]


def calibration_error(chances: Floats, truth: Truth) -> float:
    confidence, right = _best(chances, truth)
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(np.int64), confidence - right)
    return round(float(np.abs(gaps).sum() / len(right)), 4)


def _best(chances: Floats, truth: Truth) -> tuple[Floats, Truth]:
    return chances.max(axis=1), truth[np.arange(len(truth)), chances.argmax(axis=1)]


def _share(part: float, whole: float) -> float | None:
    return round(float(part / whole), 4) if whole else None
