import io

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from newsglass.analysis.topics import kernels
from newsglass.analysis.topics.heldout import compare_fit
from newsglass.analysis.topics.inference import infer
from newsglass.analysis.topics.lineage import trace
from newsglass.analysis.topics.training import default_topic_count, train
from newsglass.analysis.topics.warming import Start
from newsglass.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")


def saved(model):
    file = io.BytesIO()
    model.save(file)
    return file.getvalue()


def assert_sound(model, passages):
    weights = infer(model, passages).toarray()
    assert set(weights[weights.any(axis=1)].argmax(axis=1)) == set(range(len(model.topics)))
    assert set(model.parents) == set(range(len(model.themes)))
    for labels in (model.topics, model.themes):
        assert len({label.name for label in labels}) == len(labels)
        for label in labels:
            assert label.name
            assert len(set(label.words)) == len(label.weights) >= min(10, np.count_nonzero(model.idf))
            assert list(label.weights) == sorted(label.weights, reverse=True)


def test_each_planted_subject_becomes_one_topic(newsroom, model):
    found = {newsroom.subject_of(topic): {word.lower() for word in topic.words[:10]} for topic in model.topics}
    assert found.keys() == newsroom.subjects.keys()
    assert all(words <= set(newsroom.subjects[subject]) for subject, words in found.items())


def test_the_model_is_the_same_however_documents_are_batched_or_threads_share_the_work(newsroom, monkeypatch):
    articles = newsroom.articles(newsroom.subjects, 40)
    whole = train([newsroom.passages(articles)], 7, 3)
    monkeypatch.setattr(kernels, "_ENTRIES_PER_TASK", 97)
    batches = [newsroom.passages(part) for part in (articles[:1], [], articles[1:133], articles[133:])]
    assert saved(train(batches, 7, 3)) == saved(whole)
    assert saved(train(batches, 7, 4)) != saved(whole)


@pytest.mark.parametrize("topics", [1, 2, 5, 12])
def test_there_are_as_many_topics_as_were_asked_for(newsroom, topics):
    passages = newsroom.passages(newsroom.articles(newsroom.subjects, 6))
    model = train([passages], topics, 0)
    assert len(model.topics) == topics
    assert_sound(model, passages)


@pytest.mark.parametrize("copies", [1, 3, 300])
def test_copies_of_one_document_make_one_topic(newsroom, copies):
    model = newsroom.train([("Harbour strike", "Dockers closed the harbour over unpaid wages again.")] * copies, 10)
    assert len(model.topics) == 1
    assert "harbour" in model.topics[0].name.lower()


def test_a_flood_of_reprints_does_not_crowd_out_other_subjects(newsroom):
    articles = newsroom.articles(["sport"], 1) * 500 + newsroom.articles(["flood", "money"], 10)
    assert {newsroom.subject_of(topic) for topic in newsroom.train(articles, 3).topics} == {"sport", "flood", "money"}


def test_headlines_alone_are_enough(newsroom):
    headlines = [(title, "") for title, _ in newsroom.articles(["sport", "space"], 40)]
    assert {newsroom.subject_of(topic) for topic in newsroom.train(headlines, 2).topics} == {"sport", "space"}


def test_topics_of_one_subject_share_a_theme(newsroom):
    model = newsroom.train(newsroom.articles(newsroom.subjects, 40), 10)
    pairs = {(newsroom.subject_of(topic), theme) for topic, theme in zip(model.topics, model.parents, strict=True)}
    assert len(pairs) == len(model.themes) == 5


@pytest.mark.parametrize("articles", [[], [("", "")], [("?!", "and the 12 of")]])
def test_no_usable_word_gives_no_model(newsroom, articles):
    assert newsroom.train(articles, 3) is None


def test_a_senseless_request_is_refused(newsroom):
    with pytest.raises(InputError, match="at least 1"):
        newsroom.train([("River", "")], 0)


def test_progress_rises_to_one(newsroom):
    shares = []
    train([newsroom.passages(newsroom.articles(["sport", "space"], 5))], 2, 0, shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_the_default_number_of_topics_grows_slowly_and_is_bounded():
    assert [default_topic_count(n) for n in (0, 1, 10, 1000, 50_000, 10**7)] == [1, 1, 3, 20, 101, 200]


TEXTS = st.lists(st.sampled_from(["river", "dam", "bank", "loan", "orbit", "jury", "the", "7", "-", ".", "\n"])).map(
    " ".join
)


ARTICLES = st.lists(st.tuples(TEXTS, TEXTS), max_size=12)


@settings(max_examples=10)
@example([("", "river"), ("", "river river river dam")], 3, [], 3)
@given(ARTICLES, st.integers(1, 15), ARTICLES, st.integers(1, 15))
def test_any_small_corpus_gives_sound_topics(newsroom, articles, topics, added, later_topics):
    passages = newsroom.passages([*articles, ("Comet", "")])
    model = train([passages], topics, 0)
    assert 1 <= len(model.topics) <= topics
    assert_sound(model, passages)

    grown = newsroom.passages([*articles, ("Comet", ""), *added])
    retrained = train([grown], later_topics, 0, start=Start(model, len(passages)))
    assert 1 <= len(retrained.topics) <= later_topics
    assert_sound(retrained, grown)
    for descent in trace(model, retrained, passages):
        assert sum(descent.sources.values()) == pytest.approx(0 if descent.kind == "new" else 1)
    assert np.isfinite(compare_fit(model, retrained, grown).change)
