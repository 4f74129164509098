import io

import pytest

from newsglass.errors import NotFoundError
from tests.corpus import articles


@pytest.fixture
def experts(analysed, criteria, topics):
    """Two experts at work, who are far apart on floods alone."""
    found = analysed.as_expert("ann"), analysed.as_expert("bo")
    for expert, values in zip(found, ([-1, 1, 0, 0.5], [0, 1, 0, 1]), strict=True):
        expert.criteria.rate("mood", dict(zip(topics.values(), values, strict=True)))
    return found


def floods(news):
    return next(news.select(tag="floods").documents())["scores"]["mood"]


def exported(news):
    news.select().export("ratings", output := io.BytesIO())
    return {name for name in ("ann", "bo") if f'"{name}"'.encode() in output.getvalue()}


def test_ratings_stay_private_until_their_expert_finishes(analysed, experts):
    ann, bo = experts
    readers = ann, bo, analysed.as_expert("onlooker"), analysed
    assert [floods(news) for news in readers] == [-1, 0, None, None]
    assert [exported(news) for news in readers] == [{"ann"}, {"bo"}, set(), set()]
    ann.criteria.finish("mood")
    assert [floods(news) for news in readers] == [-1, 0, -1, -1]
    assert [exported(news) for news in readers] == [{"ann"}, {"bo"}, set(), {"ann"}]
    assert bo.criteria.agreement("mood").alpha is None
    bo.criteria.finish("mood")
    assert [floods(news) for news in readers] == [-0.5] * 4
    assert [exported(news) for news in readers] == [{"ann", "bo"}, {"ann", "bo"}, set(), {"ann", "bo"}]


def test_the_panel_names_those_who_could_see_scores_before_they_rated(analysed, experts, topics, tmp_path):
    for news in experts:
        news.criteria.finish("mood")
    late = analysed.as_expert("cy").criteria
    late.rate("mood", {topics["floods"]: -1})
    late.finish("mood")
    analysed.as_expert("onlooker").criteria.finish("mood")
    (sheet := tmp_path / "sheet.csv").write_text(f"topic,value,expert\n{topics['floods']},0,di\n")
    analysed.criteria.load_ratings("mood", sheet)
    assert analysed.criteria.agreement("mood").late == ("cy",)


def test_an_invited_expert_is_blind_from_the_start_also_to_mixes(analysed, experts, criteria):
    criteria.create("index", parts={"mood": 1})
    experts[0].criteria.finish("mood")
    assert analysed.select(score="index<0").count() == 30
    criteria.invite("mood", "cy")
    assert analysed.as_expert("cy").select(score="index<0").narrow(tag="floods").count() == 0


def test_the_panel_shows_alpha_and_its_disputes(analysed, experts, topics):
    for expert in experts:
        expert.criteria.finish("mood")
    panel = experts[0].criteria.agreement("mood")
    assert (panel.shared, panel.alpha) == (4, pytest.approx(0.6847, abs=1e-4))
    assert [(dispute.topic.id, dispute.values) for dispute in panel.disputes] == [(topics["floods"], (-1, 0))]
    assert analysed.as_expert("onlooker").criteria.agreement("mood").disputes == ()
    agreed = analysed.select(tag="football").scores("mood").overall().row(0, named=True)
    disputed = analysed.select(tag="floods").scores("mood").overall().row(0, named=True)
    assert disputed["high"] - disputed["score"] > agreed["score"] - agreed["low"] > 0


def test_a_dismissed_expert_leaves_no_trace(analysed, experts, criteria):
    for expert in experts:
        expert.criteria.finish("mood")
    assert floods(analysed) == -0.5
    criteria.dismiss("mood", "bo")
    assert (floods(analysed), exported(analysed)) == (-1, {"ann"})
    with pytest.raises(NotFoundError, match="no expert named"):
        criteria.dismiss("mood", "bo")


def test_the_queue_leads_with_the_most_unrated_documents(analysed, criteria, topics, add):

    add(analysed, articles(20, start=200, subjects=["banks"]))
    analysed.analyze()
    assert criteria.queue("mood").topics[0] == topics["banks"]
    criteria.rate("mood", {topics["banks"]: 1, topics["space"]: None})
    queue = criteria.queue("mood")
    assert (set(queue.topics), queue.rated, queue.covered) == ({topics["floods"], topics["football"]}, 1, 50 / 140)
    sample = criteria.sample(topics["space"])
    shown = {hit.id for hit in sample.strongest + sample.random}
    assert len(shown) == 11
    assert shown <= {document["id"] for document in analysed.select(tag="space").documents()}
