"""The linear model over a criterion's signals and the words of a document, and the test of whether it helps.

A few dozen labels cannot teach thousands of words, so the words learn twice. First they echo the plain scores of a
sample of unlabelled documents, which carries the ratings over to documents whose topics say too little. Then the
labels teach what is still wrong.

Both steps are cross-validated: the first on topics that are held out, and the second on labels. A few dozen labels
can show that a model is clearly worse, but seldom that it is a little better, so there the topics decide.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import lsqr

from newsglass.analysis.passages import Passages
from newsglass.compiling import kernel
from newsglass.errors import NewsglassError

Table = NDArray[np.floating[Any]]

VERSION = 1
# The echo's share in the score of a document that has a plain score too.
_ECHO = 0.5
_FOLDS = 10
_ECHO_PENALTY = 1.0
_LABEL_PENALTY = 2.0
_SOFTNESS = 0.02
_TOPIC_FOLDS = 5
_LEAST_TOPICS = 10
_LEAST_EXPLAINED = 0.1


@dataclass(frozen=True)
class Model:
    """Stored as JSON, in this shape."""

    version: int
    # Mean squared errors on the labels drawn at random: of the plain scores, and of the model by cross-validation.
    plain_error: float
    error: float
    labels: int
    # The share of the variance in held-out topics' scores that the words explain.
    explained: float
    helps: bool
    languages: list[str]
    # The rating of each topic id that the words echo.
    ratings: list[tuple[int, float]]
    # What is added for each unit of each signal.
    slopes: dict[str, float]
    # Each term's IDF, its weight in the echo and its weight from the labels; `rest` has the same for the intercepts.
    terms: dict[str, tuple[float, float, float]]
    rest: tuple[float, float, float]

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> Self:
        if stored["version"] > VERSION:
            raise NewsglassError("This criterion's model was made by a newer Newsglass. Upgrade to use it.")
        return cls(**stored)


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled and unlabelled documents together. What a document lacks is NaN."""

    passages: Passages
    plain: Table
    signals: Mapping[str, Table]
    labels: Table
    judges: NDArray[np.bool_]
    """The labelled documents that were drawn at random. Corrections are picked for being wrong, so they only teach."""
    least: float
    inherited: Table
    subjects: NDArray[np.integer]
    """The score from topics alone, and the strongest topic."""


def learn(examples: Examples, languages: list[str], ratings: list[tuple[int, float]]) -> Model:
    terms, bag = _terms(examples.passages)
    counts = bag.sum(axis=0)
    unknown_idf = float(np.log(len(examples.passages)))
    idf = np.where(counts > 1, unknown_idf - np.log(np.maximum(counts, 1)), unknown_idf)
    known = np.flatnonzero(counts > 1)
    words = csr_array(bag[:, known] * idf[known] / _lengths(bag, idf)[:, None])
    taught, scored = np.flatnonzero(np.isfinite(examples.labels)), np.flatnonzero(np.isfinite(examples.plain))
    echo, echo_rest = _ridge(words[scored], examples.plain[scored], _ECHO_PENALTY)
    start = _start(examples.plain, words @ echo + echo_rest)[taught]
    signals = np.nan_to_num(np.column_stack(list(examples.signals.values())))
    features = hstack([words[taught], csr_array(signals[taught])], format="csr")
    labels, judges = examples.labels[taught], np.flatnonzero(examples.judges[taught])
    weights, rest = _ridge(features, labels - start, _LABEL_PENALTY)
    plain, guessed = examples.plain[taught], start.copy()
    for fold in filter(len, (judges[first::_FOLDS] for first in range(_FOLDS))):
        others = np.setdiff1d(np.arange(len(taught)), fold)
        fitted, fitted_rest = _ridge(features[others], (labels - start)[others], _LABEL_PENALTY)
        guessed[fold] += features[fold] @ fitted + fitted_rest
        plain[fold] = np.nan_to_num(plain[fold], nan=labels[np.setdiff1d(judges, fold)].mean())
    rows = np.column_stack([idf[known], echo, weights[: len(known)]]).round(5).tolist()
    plain_error = float(np.mean((plain - labels)[judges] ** 2))
    error = float(np.mean((_within(guessed, examples.least) - labels)[judges] ** 2))
    explained = _explained(words, examples.inherited, examples.subjects)
    # A single label that is two keys off makes this much difference.
    doubt = ((1 - examples.least) / 2) ** 2 / len(judges)
    return Model(
        VERSION,
        plain_error,
        error,
        labels=len(judges),
        explained=explained,
        helps=error < plain_error + (doubt if explained > _LEAST_EXPLAINED else 0),
        languages=languages,
        ratings=ratings,
        slopes=dict(zip(examples.signals, weights[len(known) :].tolist(), strict=True)),
        terms=dict(zip(terms.gather(known), map(tuple, rows), strict=True)),
        rest=(unknown_idf, echo_rest, rest),
    )


def read_words(model: Model, passages: Passages) -> Table:
    """Two columns: each document's echo, and what the labels add to it. NaN for one without any word."""
    terms, bag = _terms(passages)
    places = terms.replace_strict(list(model.terms), range(len(model.terms)), default=-1, return_dtype=pl.Int64)
    table = np.array([*model.terms.values(), (model.rest[0], 0, 0)])[places.to_numpy()]
    idf = table[:, 0]
    sums: Table = bag @ (table[:, 1:] * idf[:, None]) / _lengths(bag, idf)[:, None] + model.rest[1:]
    sums[np.diff(bag.indptr) == 0] = np.nan
    return sums


def predict(model: Model, words: Table, plain: Table, signals: Mapping[str, Table], least: float) -> Table:
    values = _start(plain, words[:, 0]) + words[:, 1]
    for name, signal in signals.items():
        values += model.slopes.get(name, 0) * np.nan_to_num(signal)
    return _within(values, least)


def _explained(words: csr_array, scores: Table, subjects: NDArray[np.integer]) -> float:
    """How well words that have learnt from other topics' documents predict a topic's scores, against their mean."""
    rows = np.flatnonzero(np.isfinite(scores))
    topics, positions = np.unique(subjects[rows], return_inverse=True)
    if len(topics) < _LEAST_TOPICS or not np.ptp(scores[rows]):
        return 0
    error = spread = 0.0
    for fold in range(_TOPIC_FOLDS):
        held, others = rows[positions % _TOPIC_FOLDS == fold], rows[positions % _TOPIC_FOLDS != fold]
        weights, rest = _ridge(words[others], scores[others], _ECHO_PENALTY)
        error += np.sum((words[held] @ weights + rest - scores[held]) ** 2)
        spread += np.sum((rest - scores[held]) ** 2)
    return max(0, float(1 - error / spread))


def _start(plain: Table, echo: Table) -> Table:
    return np.where(np.isnan(plain), echo, _ECHO * echo + (1 - _ECHO) * plain)


def _within(values: Table, least: float) -> Table:
    """Bent into the scale rather than cut off at its ends, where documents would tie."""
    below, above = (np.log1p(np.exp(-np.abs(values - end) / _SOFTNESS)) for end in (least, 1))
    bent: Table = np.clip(values, least, 1) + _SOFTNESS * (below - above)
    return bent


def _ridge(features: csr_array, targets: Table, penalty: float) -> tuple[Table, float]:
    if not len(targets) or not features.shape[1]:
        return np.zeros(features.shape[1]), float(targets.mean()) if len(targets) else 0
    return lsqr(features, targets - targets.mean(), damp=penalty**0.5, iter_lim=40)[0], float(targets.mean())


def _lengths(bag: csr_array, idf: Table) -> Table:
    lengths: Table = np.sqrt(bag @ idf**2) + 1e-9
    return lengths


def _terms(passages: Passages) -> tuple[pl.Series, csr_array]:
    """The distinct terms, and which of them each document has."""
    term = pl.when(~pl.col("kind").is_in(["punctuation", "number"])).then("term")
    of_form = passages.lexicon.select(term).to_series()
    terms = of_form.drop_nulls().unique().sort()
    codes = (of_form.rank("dense").cast(pl.Int64).fill_null(0) - 1).to_numpy(writable=True)
    indices, indptr = _distinct(codes[passages.ids], passages.offsets[::2].copy(), len(terms))
    return terms, csr_array((np.ones(len(indices)), indices, indptr), shape=(len(passages), len(terms)))


@kernel()
def _distinct(codes: NDArray[np.int64], bounds: NDArray[np.int64], count: int) -> tuple[Any, Any]:
    last_seen, indptr, kept = np.full(count, -1), np.zeros(len(bounds), np.int64), 0
    for document in range(len(bounds) - 1):
        for place in range(bounds[document], bounds[document + 1]):
            code = codes[place]
            if code >= 0 and last_seen[code] != document:
                last_seen[code], codes[kept] = document, code
                kept += 1
        indptr[document + 1] = kept
    return codes[:kept], indptr
