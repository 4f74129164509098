"""Cross-validates the candidates and their ensemble within a time budget, and trains the best on all examples."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from newsglass.analysis.classifiers import evaluation as figures
from newsglass.analysis.classifiers.bayes import fit_bayes
from newsglass.analysis.classifiers.calibration import Blend, fit_blend, held_out_chances, log_loss, stratified
from newsglass.analysis.classifiers.evaluation import Evaluation, Trial, Truth
from newsglass.analysis.classifiers.features import Features, Inputs, fit_features
from newsglass.analysis.classifiers.model import Model
from newsglass.analysis.classifiers.perceptron import fit_perceptron
from newsglass.analysis.classifiers.scorers import Floats, Linear, Perceptron
from newsglass.analysis.classifiers.svm import fit_svm
from newsglass.analysis.classifiers.telling import telling_words

ENSEMBLE = "ensemble"
_SMALL_SET = 2_000
_LEAST_HELD_OUT, _ENOUGH_HELD_OUT = 200, 10_000
# The ensemble is larger and slower, so its log loss has to be under this part of the best candidate's.
_GAIN = 0.995


@dataclass(frozen=True)
class Budget:
    seconds: float
    clock: Callable[[], float]


@dataclass
class _Candidate:
    name: str
    fit: Callable[[csr_array, Truth], Linear | Perceptron]
    columns: slice
    # By fold.
    scores: list[Floats] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


def train(
    inputs: Inputs,
    labels: Sequence[str],
    truth: Truth,
    chosen: Collection[str],
    budget: Budget,
    progress: Callable[[float], None],
) -> tuple[Model, Evaluation]:
    """However short the budget, the first candidate is tried on 200 texts, or all there are, and then trained."""
    several = bool((truth.sum(axis=1) > 1).any())
    features, rows = fit_features(inputs, chosen, len(labels))
    candidates = _candidates(features, several)
    held = truth[_cross_validate(candidates, rows, truth, budget, progress)]
    tried = [candidate for candidate in candidates if candidate.scores]
    teams = {candidate.name: [candidate] for candidate in tried} | ({ENSEMBLE: tried} if len(tried) > 1 else {})
    scores = {name: np.stack([np.concatenate(member.scores) for member in team]) for name, team in teams.items()}
    chances = {name: held_out_chances(scores[name], held, several) for name in teams}
    losses = {name: log_loss(chances[name], held, several) / len(held) for name in teams}
    winner = min(teams, key=lambda name: losses[name] / (_GAIN if name == ENSEMBLE else 1))
    progress(0.9)
    linear, perceptron = _trained(teams[winner], fit_blend(scores[winner], held, several), rows, truth)
    trials = [
        Trial(name, figures.score_of(chances[name], held, several), round(losses[name], 4), _seconds(team))
        for name, team in teams.items()
    ]
    best, words = (
        chances[winner],
        telling_words(inputs.lemmas, features.vocabulary, rows[:, features.first_word :], truth),
    )
    return Model(tuple(labels), several, features, linear, perceptron), Evaluation(
        examples=len(truth),
        held_out=len(held),
        several=several,
        chosen=winner,
        score=figures.score_of(best, held, several),
        calibration_error=figures.calibration_error(best, held),
        trials=trials + [Trial(candidate.name, None, None, 0) for candidate in candidates if not candidate.scores],
        classes=figures.class_figures(
            labels, truth.sum(axis=0).tolist(), figures.given_labels(best, several), held, words
        ),
        confusion=figures.confusion(best, held),
        cutoffs=figures.cutoffs(best, held),
    )


def _candidates(features: Features, several: bool) -> list[_Candidate]:
    """In the order in which they are given time."""
    found, counted = [], slice(features.dimensions, None)
    if features.dimensions:
        found.append(_Candidate("SVM on embeddings", partial(fit_svm, cost=1), slice(0, features.dimensions)))
    if len(features.vocabulary):
        found += [
            _Candidate("SVM, C = 0.5", partial(fit_svm, cost=0.5), counted),
            _Candidate("naive Bayes", fit_bayes, slice(features.first_word, None)),
            _Candidate("SVM, C = 8", partial(fit_svm, cost=8), counted),
        ]
    return [*found, _Candidate("perceptron", partial(fit_perceptron, several=several), slice(0, None))]


def _cross_validate(
    candidates: list[_Candidate], rows: csr_array, truth: Truth, budget: Budget, progress: Callable[[float], None]
) -> list[int]:
    """Give the candidates their scores. Returns the rows that were held out, in the order of those."""
    count = min(10 if len(truth) < _SMALL_SET else 5, len(truth))
    folds, held = stratified(truth, count), list[int]()
    planned = min(count, -(-_ENOUGH_HELD_OUT * count // len(truth)))
    for candidate in candidates:
        # The first call of a kernel loads or compiles it, which is no measure of the candidate.
        candidate.fit(rows[:2, candidate.columns], truth[:2])
    end = budget.clock() + budget.seconds
    for fold in range(planned):
        entered = [candidate for candidate in candidates if len(candidate.scores) == fold]
        # Room for this fold, and for the final training, which takes somewhat longer than a fold.
        if (
            len(held) >= _LEAST_HELD_OUT
            and budget.clock() + 2.3 * sum(candidate.seconds[-1] for candidate in entered) > end
        ):
            break
        known, unseen = rows[folds != fold], rows[folds == fold]
        for at, candidate in enumerate(entered):
            if at and not fold and budget.clock() + 2.3 * sum(other.seconds[0] for other in entered[:at]) > end:
                break
            progress(0.8 * (fold + at / len(entered)) / planned)
            start = budget.clock()
            scorer = candidate.fit(_part(known, candidate.columns), truth[folds != fold])
            candidate.scores.append(scorer.scores(_part(unseen, candidate.columns)))
            candidate.seconds.append(budget.clock() - start)
        held += np.flatnonzero(folds == fold).tolist()
    return held


def _trained(team: list[_Candidate], blend: Blend, rows: csr_array, truth: Truth) -> tuple[Linear, Perceptron | None]:
    weights, intercepts = np.zeros((rows.shape[1], truth.shape[1]), np.float32), blend.offsets.copy()
    perceptron = None
    for member, shares in zip(team, blend.weights, strict=True):
        if not shares.any():
            continue
        scorer = member.fit(_part(rows, member.columns), truth)
        if isinstance(scorer, Linear):
            weights[member.columns] += scorer.weights * shares
            intercepts += scorer.intercepts * shares
        else:
            perceptron = Perceptron(scorer.hidden, scorer.output * shares)
    return Linear(weights, intercepts), perceptron


def _part(rows: csr_array, columns: slice) -> csr_array:
    return rows if columns == slice(0, None) else rows[:, columns]


def _seconds(team: list[_Candidate]) -> float:
    return round(sum(sum(member.seconds) for member in team), 2)
