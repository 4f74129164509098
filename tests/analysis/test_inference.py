from dataclasses import replace

import numpy as np
import pytest

from newsglass.analysis.topics.inference import infer, strongest

pytestmark = pytest.mark.filterwarnings("error")


def main_subjects(newsroom, model, articles):
    return [newsroom.subject_of(model.topics[i]) for i in infer(model, newsroom.passages(articles)).argmax(axis=1)]


def test_new_documents_get_the_topic_of_their_subject(newsroom, model):
    articles = newsroom.articles(newsroom.subjects, 2, seed=9)
    assert main_subjects(newsroom, model, articles) == [*newsroom.subjects] * 2


def test_a_document_on_two_subjects_gets_both(newsroom, model):
    weights = infer(model, newsroom.passages([("", "The river and the dam; a bank and its loan.")]))
    assert weights.dtype == np.float32
    assert {newsroom.subject_of(model.topics[i]) for i in weights.indices} == {"flood", "money"}
    assert weights.data == pytest.approx([0.5, 0.5], abs=0.2)


def test_a_row_does_not_depend_on_the_rest_of_the_batch(newsroom, model):
    articles = [(a[0], b[1]) for a, b in zip(*(newsroom.articles(s, 4) for s in (["sport"], ["court"])), strict=True)]
    passages = newsroom.passages(articles)
    together = infer(model, passages).toarray()
    alone = np.vstack([infer(model, newsroom.passages([article])).toarray() for article in articles])
    middle = infer(model, replace(passages, offsets=passages.offsets[2:7], sources=passages.sources[1:3]))
    assert np.array_equal(together, alone)
    assert np.array_equal(together[1:3], middle.toarray())


def test_only_a_document_without_words_has_no_topics(newsroom, model):
    articles = [("Zeppelins", ""), ("", "It is what it is"), ("", ""), ("…", "?!"), ("", "rocket")]
    assert infer(model, newsroom.passages(articles)).sum(axis=1) == pytest.approx([1, 1, 0, 0, 1])


def test_an_empty_batch_has_no_rows(newsroom, model):
    assert infer(model, newsroom.passages([])).shape == (0, 5)


def test_a_word_too_rare_to_be_modelled_still_points_to_its_topic(newsroom):
    model = newsroom.train([*newsroom.articles(newsroom.subjects, 20), ("Quasar", "A telescope and a galaxy.")], 5)
    assert main_subjects(newsroom, model, [("Quasars", "")]) == ["space"]


def test_only_the_few_strongest_weights_are_kept():
    theta = np.zeros((3, 40), np.float32)
    theta[0, :3], theta[1, :12], theta[2] = [0.72, 0.24, 0.04], 1 / 12, 1 / 40
    kept = strongest(theta, most=8, least=0.05)
    assert kept[[0]].data == pytest.approx([0.75, 0.25])
    assert np.diff(kept.indptr).tolist() == [2, 8, 8]
    assert kept.sum(axis=1) == pytest.approx(1)
