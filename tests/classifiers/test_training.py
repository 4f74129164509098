import io
import itertools

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array

from newsglass.analysis.classifiers import evaluation
from newsglass.analysis.classifiers.calibration import fit_blend, probabilities
from newsglass.analysis.classifiers.features import Inputs
from newsglass.analysis.classifiers.lemmas import read_lemmas
from newsglass.analysis.classifiers.model import Model
from newsglass.analysis.classifiers.perceptron import fit_perceptron
from newsglass.analysis.classifiers.svm import fit_svm
from newsglass.analysis.classifiers.training import Budget, train


def inputs(texts, language="en"):
    return Inputs(read_lemmas([""] * len(texts), texts, [language] * len(texts)))


def trained(texts, classes, seconds=1000):
    """Each look at the clock takes a second."""
    budget = Budget(seconds, itertools.count().__next__)
    return train(inputs(texts), "ab", np.eye(2, dtype=bool)[classes], ["words"], budget, lambda done: None)


def test_the_svm_reaches_the_optimum_of_its_loss(monkeypatch):
    monkeypatch.setattr("newsglass.analysis.classifiers.svm._TOLERANCE", 0)
    random = np.random.default_rng(0)
    rows = random.normal(size=(80, 5)).astype(np.float32) / 2
    truth = rows[:, :1] + random.normal(size=(80, 1)) / 2 > 0.1
    signs, extended = np.where(truth[:, 0], 1, -1), np.c_[rows, np.full(80, 0.1**0.5)]
    best = minimize(lambda w: w @ w / 2 + (np.maximum(1 - signs * (extended @ w), 0) ** 2).sum(), np.zeros(6)).x
    assert fit_svm(csr_array(rows), truth, 1).scores(csr_array(rows))[:, 0] == pytest.approx(extended @ best, abs=0.05)


def test_the_perceptron_learns_what_no_linear_model_can():
    sides = np.random.default_rng(0).integers(2, size=(400, 2))
    rows = csr_array(np.repeat(np.c_[sides, 1 - sides], 8, axis=1).astype(np.float32) / 4)
    truth = np.eye(2, dtype=bool)[sides[:, 0] ^ sides[:, 1]]
    assert (fit_perceptron(rows, truth, False).scores(rows).argmax(axis=1) == truth.argmax(axis=1)).all()


def test_calibration_recovers_the_true_probabilities_and_ignores_a_useless_candidate():
    random = np.random.default_rng(0)
    logits = 1.5 * random.normal(size=(4000, 3)) + [1, 0, -1]
    truth = np.eye(3, dtype=bool)[(logits + random.gumbel(size=logits.shape)).argmax(axis=1)]
    scores = np.stack([7 * logits + 3, random.normal(size=logits.shape)])
    found = probabilities(fit_blend(scores, truth, False).logits(scores), False)
    assert np.abs(found - probabilities(logits, False)).mean() < 0.015


def test_the_figures_are_those_counted_from_the_answers():
    chances, truth = np.array([[0.9, 0.1], [0.6, 0.4], [0.3, 0.7], [0.55, 0.45]]), np.eye(2, dtype=bool)[[0, 0, 1, 1]]
    first, second = evaluation.class_figures("ab", [2, 2], evaluation.given_labels(chances, False), truth, [[], []])
    assert (first.precision, first.recall, second.precision, second.recall) == (0.6667, 1, 1, 0.5)
    assert evaluation.confusion(chances, truth) == [[2, 0], [1, 1]]
    assert evaluation.Cutoff(0.6, 0.75, 1) in evaluation.cutoffs(chances, truth)


def test_pairs_tell_apart_texts_with_the_same_words():
    texts = [f"{'dogs chase cats' if n % 2 else 'cats chase dogs'} on day {n}" for n in range(20)]
    model, found = trained(texts, np.arange(20) % 2)
    assert model.decide(inputs(["a dog chased it", "a cat chased it"]), 0)[0].argmax(axis=1).tolist() == [1, 0]
    assert "dog chase" in found.classes[1].words


def test_random_labels_get_a_modest_evaluation_and_no_confidence():
    random = np.random.default_rng(0)
    words = ["".join(letters) for letters in random.choice(list("bdfgklmo"), (400, 6))]
    texts = [" ".join(random.choice(words, 12)) for _ in range(260)]
    model, found = trained(texts[:200], random.integers(2, size=200), seconds=0)
    assert found.score < 0.62
    assert model.decide(inputs(texts[200:]), 0)[0].max() < 0.8


def test_the_budget_decides_how_many_candidates_are_tried():
    texts = [f"{'rain flood' if n % 2 else 'goal coach'} {n}" for n in range(8)]
    hasty, patient = (trained(texts, np.arange(8) % 2, seconds)[1] for seconds in (0, 1000))
    assert [trial.score is None for trial in hasty.trials] == [False, True, True, True]
    assert [trial.name for trial in patient.trials if trial.score is not None][-2:] == ["perceptron", "ensemble"]


def test_a_saved_model_holds_no_objects_and_answers_as_before():
    texts = [f"{'rain flood' if n % 2 else 'goal coach'} {n}" for n in range(8)]
    model, file = trained(texts, np.arange(8) % 2)[0], io.BytesIO()
    model.save(file)
    assert all(array.dtype.kind in "fiu" for array in np.load(io.BytesIO(file.getvalue())).values())
    again = Model.load(io.BytesIO(file.getvalue()))
    assert again.decide(inputs(texts), 0)[0] == pytest.approx(model.decide(inputs(texts), 0)[0], abs=0.002)


@pytest.mark.parametrize(
    ("language", "text"),
    [("en", "Don't\r\nstop: U.S. C++ 3.5"), ("ru", "Мосты́ корреспондентReuters…"), ("ja", "川が氾濫した。")],
)
def test_one_text_is_read_as_it_is_among_many(language, text):
    alone, among = (inputs([text] * count, language).lemmas for count in (1, 20))
    assert alone.keys[alone.ids].tolist() * 20 == among.keys[among.ids].tolist()
