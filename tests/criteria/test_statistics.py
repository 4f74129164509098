import numpy as np
import pytest
from scipy.sparse import csr_array

from newsglass.analysis.criteria.intervals import document_margin, group_means
from newsglass.analysis.criteria.panel import alpha, consensus
from newsglass.analysis.criteria.scores import blend, inherit, measured, mix, overrule
from newsglass.analysis.criteria.validation import accuracy

pytestmark = pytest.mark.filterwarnings("error")

_ = np.nan
WEIGHTS = csr_array(np.array([[0.6, 0.2, 0.2], [0.1, 0.2, 0.7], [0, 0, 0]], np.float32))


def column(*values):
    return measured(np.array(values, np.float32))


def test_alpha_matches_krippendorffs_worked_example():
    # Four observers and twelve units, from "Computing Krippendorff's Alpha-Reliability" (2011), interval metric.
    ratings = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
    ]
    assert alpha(np.array(ratings)) == pytest.approx(0.849, abs=0.0005)


@pytest.mark.parametrize("ratings", [[[1, 0]], [[1, _], [_, 0]], [[1, 1], [1, 1]], np.empty((0, 3))])
def test_alpha_is_unknown_without_ratings_to_compare(ratings):
    assert alpha(np.array(ratings, float)) is None


def test_an_unrated_topic_is_unknown_rather_than_neutral():
    scores = inherit(WEIGHTS, consensus(np.array([[1, -1, _]])))
    assert scores.values == pytest.approx([0.5, _, _], nan_ok=True)
    assert scores.coverage == pytest.approx([0.8, 0.3, 0])


def test_a_rating_of_a_theme_is_as_uncertain_as_one_rating():
    themes = np.array([[1, 0], [0, 0.5]])
    whole = csr_array(np.array([[1, 0]], np.float32))
    spread = csr_array(np.array([[0.25] * 4 + [0] * 4], np.float32))
    rated = consensus(themes.repeat(4, axis=1), np.array([[7] * 4 + [8] * 4] * 2))
    once = document_margin(inherit(whole, consensus(themes)), whole, 0)
    assert document_margin(inherit(spread, rated), spread, 0) == pytest.approx(once)


def test_a_long_tail_of_groups_gets_the_same_intervals(monkeypatch):
    scores = inherit(WEIGHTS, consensus(np.array([[1, -1, 0], [0.5, 0, 0]])))
    members = np.array([0, 1, 0, 1, 1, 0]), np.array([0, 0, 1, 2, 4, 4]), 5
    whole = group_means(scores, WEIGHTS, *members).margins
    monkeypatch.setattr("newsglass.analysis.criteria.intervals._GROUPS_AT_ONCE", 2)
    assert group_means(scores, WEIGHTS, *members).margins == pytest.approx(whole, nan_ok=True)


def test_signals_are_averaged_where_a_document_has_them():
    assert blend([column(1, _, _), column(0, -1, _)]).values == pytest.approx([0.5, -1, _], nan_ok=True)


def test_a_mix_needs_more_than_half_of_its_weight():
    mixed = mix([column(1, 1, _), column(1, _, 1)], [3, -1])
    assert mixed.values == pytest.approx([0.5, 1, _], nan_ok=True)


def test_a_documents_interval_comes_from_the_experts_spread():
    def margin(*ratings):
        return document_margin(inherit(WEIGHTS, consensus(np.array(ratings, float))), WEIGHTS, 0)

    assert margin([1, 0, 0]) is None
    assert margin([1, 0, 0], [1, 0, 0]) == 0
    assert 0 < margin([1, 0, 0], [0.5, 0, 0]) < margin([1, 0, 0], [-1, 0, 0])
    corrected = overrule(inherit(WEIGHTS, consensus(np.eye(2, 3))), np.array([0]), np.array([1], np.float32))
    assert document_margin(corrected, WEIGHTS, 0) is None


@pytest.mark.parametrize("size", [8, 300])
def test_intervals_hold_the_truth_95_times_in_100(size):
    rng, topics, groups, held = np.random.default_rng(0), 40, 8, []
    for _trial in range(250):
        truth, tastes = rng.uniform(-1, 1, topics), rng.dirichlet([0.3] * topics, groups)
        drawn = np.concatenate([rng.choice(topics, 2 * size, p=taste) for taste in tastes])
        halves = np.full(len(drawn), 0.5, np.float32)
        weights = csr_array((halves, drawn, np.arange(0, len(drawn) + 1, 2)), shape=(groups * size, topics))
        scores, rows = inherit(weights, consensus(rng.normal(truth, 0.4, (2, topics)))), np.arange(groups * size)
        found = group_means(scores, weights, rows, rows // size, groups)
        held += list(abs(found.scores - tastes @ truth) <= found.margins)
    assert 0.93 <= np.mean(held) <= 0.97


def test_labels_of_two_values_give_an_auc_in_which_ties_count_half():
    found = accuracy(np.array([0, 1, 2, 3, 4, 4, 5, 6, 7, 8.0]), np.repeat([0, 1.0], 5))
    assert (found.measure, found.value) == ("ROC AUC", pytest.approx(24.5 / 25))
    perfect = accuracy(np.arange(40.0), np.repeat([0, 1.0], 20))
    assert 0.8 < perfect.low < perfect.value == perfect.high == 1


def test_graded_labels_give_a_rank_correlation():
    found = accuracy(np.arange(10.0) ** 3, np.array([1, 0, 2, 3, 4, 5, 6, 7, 9, 8.0]))
    assert (found.measure, found.value) == ("Rank correlation", pytest.approx(1 - 6 * 4 / 990))
    assert found.low < found.value < found.high
    assert accuracy(np.arange(10.0), np.ones(10)) is None
