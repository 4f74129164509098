import io
import json

import pytest

from newsglass.errors import InputError, NotFoundError
from tests.corpus import articles


@pytest.fixture
def rated(criteria, topics):
    criteria.rate("mood", {topics["floods"]: -1, topics["football"]: 1, topics["banks"]: 0})
    return criteria


def test_documents_inherit_their_topics_ratings(rated, first):
    assert [first(tag)["scores"] for tag in ("floods", "football", "space")] == [{"mood": v} for v in (-1, 1, None)]


def test_a_changed_rating_shows_in_a_selection_made_before_it(analysed, rated, topics):
    floods = analysed.select(tag="floods").scores("mood")
    assert floods.overall()["score"][0] == -1
    rated.rate("mood", {topics["floods"]: 0.5})
    assert floods.overall()["score"][0] == 0.5
    assert rated.undo("mood") == topics["floods"]
    assert floods.overall()["score"][0] == -1


def test_a_themes_rating_is_the_default_for_its_topics(analysed, criteria, topics, first):
    criteria.rate("mood", {analysed.topic(topics["space"]).parent: 0.5})
    assert first("space")["scores"]["mood"] == 0.5
    criteria.rate("mood", {topics["space"]: -0.5})
    assert first("space")["scores"]["mood"] == -0.5


def test_scores_filter_and_sort(analysed, rated):
    assert analysed.select(score="mood<0").facet("tag").rows() == [("floods", 30, 1.0)]
    assert analysed.select(score=["Mood >= 0", "mood<=0.5"]).facet("tag")["value"].to_list() == ["banks"]
    for sort, best in (("highest:mood", 1), ("lowest:mood", -1)):
        scores = [hit.score for hit in analysed.select().hits(120, sort=sort)]
        assert (scores[0], scores[90:]) == (best, [None] * 30)
    with pytest.raises(InputError, match="tone<0"):
        analysed.select(score="mood")
    with pytest.raises(NotFoundError, match="This corpus has mood"):
        analysed.select(score="tone<0").count()


def test_reports_count_only_the_documents_that_have_a_score(analysed, rated):
    reports = analysed.select().scores("mood")
    overall = reports.overall().row(0, named=True)
    assert (overall["documents"], overall["coverage"], overall["score"]) == (90, 0.75, 0)
    assert overall["low"] == -overall["high"] == pytest.approx(-0.172, abs=0.002)
    assert reports.by("tag").select("value", "score").rows() == [
        ("football", 1),
        ("banks", 0),
        ("floods", -1),
        ("space", None),
    ]
    assert reports.timeline("day")["score"][:2].to_list() == [0, 0]
    assert reports.distribution().filter(documents=30)["low"].to_list() == [-1, 0, 0.9]
    for source, theme, documents in reports.source_by_theme().select("source", "id", "documents").rows():
        assert analysed.select(source=source, topic=theme, score="mood>=-1").count() == documents


def test_entities_and_places_have_the_scores_of_their_documents(named):
    named.criteria.create("mood")
    named.criteria.label("mood", {1: 1, 2: 0.5, 3: -1})
    reports = named.select().scores("mood")
    people = reports.entities("PER")
    assert people.select("name", "documents", "score").row(0) == ("Олег Седов", 2, 0.75)
    assert people["low"][0] < 0.75 < people["high"][0]
    assert reports.by("about", kind="town").select("score", "coverage").rows() == [(0.75, 1), (-1, 0.5)]
    assert reports.places("country").select("country", "documents").rows() == [("RU", 3)]
    assert reports.place_timeline("town", "day")["score"].to_list() == [1, 0.5, -1, None]
    named.entities.hide("Олег Седов")
    assert "Олег Седов" not in reports.by("entity")["name"]
    assert named.select(since="2024-03-03").scores("mood").places("town", 1)["score"].to_list() == [-1]


@pytest.mark.filterwarnings("error")
def test_reports_on_nothing_are_empty(analysed, rated):
    reports = analysed.select("zeppelin").scores("mood")
    assert reports.overall().row(0) == (0, None, None, None, None)
    assert reports.by("theme").height == reports.source_by_theme().height == reports.timeline()["documents"].sum() == 0
    assert reports.entities().height == reports.places().height == reports.place_timeline().height == 0


def test_a_composite_follows_its_parts(rated, topics, first):
    rated.create("weight", scale="one-sided")
    rated.create("index", parts={"mood": 1, "weight": 3})
    assert first("floods")["scores"]["index"] is None
    rated.rate("weight", {topics["floods"]: 1})
    assert first("floods")["scores"]["index"] == 0.5
    for refused in (
        lambda: rated.rate("index", {topics["floods"]: 1}),
        lambda: rated.create("nested", parts={"index": 1}),
        lambda: rated.delete("mood"),
        lambda: rated.create("MOOD"),
        lambda: rated.rate("weight", {topics["floods"]: -1}),
        lambda: rated.rate("mood", {topics["floods"]: float("nan")}),
    ):
        with pytest.raises(InputError):
            refused()
    assert [criterion.name for criterion in rated.all()] == ["mood", "weight", "index"]


def test_a_word_list_joins_the_topics_and_a_correction_beats_both(rated, first):
    document = first("floods")
    word = document["title"].split()[0]
    rated.set_words("mood", {word: 1})
    why = rated.explain("mood", document["id"])
    assert why.score == pytest.approx((why.signals["word list"] - 1) / 2, abs=1e-3)
    assert (why.words[0].text, why.topics[0].rating) == (word, -1)
    rated.label("mood", {document["id"]: 0.5})
    assert (first("floods")["scores"]["mood"], rated.explain("mood", document["id"]).basis) == (0.5, "expert")
    rated.label("mood", {document["id"]: None})
    assert first("floods")["scores"]["mood"] == why.score


def test_a_word_list_follows_new_documents_and_new_words(analysed, criteria, add):
    criteria.set_words("mood", {"zeppelin": 1})
    assert analysed.select(score="mood>0").count() == 0
    add(analysed, [row | {"title": "Zeppelins land"} for row in articles(2, start=120)])
    analysed.analyze()
    assert analysed.select(score="mood>0").count() == 2
    criteria.set_words("mood", {"zeppelin": -1})
    assert analysed.select(score="mood<0").count() == 2


def test_the_model_is_used_only_when_it_helps(analysed, rated, topics, first):
    documents = list(analysed.select().documents())[40:]
    with pytest.raises(InputError, match="20 documents"):
        rated.train("mood")
    truth = {"floods": -1, "football": 1, "banks": 0, "space": 1}
    rated.label("mood", {d["id"]: truth[d["tags"][0]] for d in documents}, "training")
    assert rated.train("mood").in_use
    assert first("space")["scores"]["mood"] > 0.7
    before = first("banks")["scores"]["mood"]
    rated.rate("mood", {topics["banks"]: 0.5})
    assert first("banks")["scores"]["mood"] == pytest.approx(before + 0.5, abs=0.02)

    rated.rate("mood", {topics["space"]: 1, topics["banks"]: 0})
    assert not rated.train("mood").in_use
    assert first("space")["scores"]["mood"] == 1


def test_validation_labels_judge_the_scores_and_change_none(analysed, rated):
    before = list(analysed.select().documents())
    for _ in range(30):
        document = analysed.document(rated.draw("mood", "validation").document)
        rated.label("mood", {document["id"]: float(document["tags"] == ["football"])}, "validation")
    found = rated.validation("mood")
    assert (found.labelled, found.accuracy.measure, found.accuracy.value) == (30, "ROC AUC", 1)
    assert 10 < found.scored < 30
    assert list(analysed.select().documents()) == before
    rated.label("mood", {document["id"]: 0})
    assert rated.validation("mood").labelled == 29


def test_ratings_survive_new_documents_a_rebuild_and_a_restore(analysed, rated, add, first, tmp_path):
    add(analysed, articles(4, start=120))
    assert list(analysed.select().documents())[-1]["scores"] == {"mood": None}
    analysed.rebuild()
    rated.create("index", parts={"mood": 1})
    analysed.backup(tmp_path / "backup.zip")
    analysed.remove()
    analysed.restore(tmp_path / "backup.zip", replace=True)
    analysed.select(score="mood<0").export("documents", output := io.BytesIO())
    assert [json.loads(line)["scores"] for line in output.getvalue().splitlines()] == [{"mood": -1, "index": -1}] * 31
    assert analysed.check() == []
