import json

import pytest

from newsglass import InputError, NotFoundError
from tests.corpus import toned_articles


def by_source(reports):
    return dict(reports.by("source").select("value", "score").rows())


def tones(news):
    return [document["scores"]["tone"] for document in news.select().documents()]


@pytest.fixture
def analysed(analysed):
    analysed.criteria.use_ready_tone(analysed.criteria.create("tone").id)
    return analysed


def test_tone_is_ready_without_ratings_and_unknown_in_other_languages(toned):
    scores = by_source(toned.select().scores("tone"))
    assert scores["north"] < -0.25 < 0.25 < scores["south"]
    assert scores["west"] is None
    assert toned.select(score="tone<0").count() == 12


def test_ratings_words_and_corrections_build_on_it(analysed):
    document = next(analysed.select(tag="floods").documents())
    ready, criteria = document["scores"]["tone"], analysed.criteria

    def score():
        return analysed.document(document["id"])["scores"]["tone"]

    criteria.rate("tone", dict.fromkeys(analysed.select().topics()["id"], 1))
    assert score() == pytest.approx((ready + 1) / 2, abs=1e-3)
    assert criteria.explain("tone", document["id"]).signals == {"topics": 1, "ready tone": ready}
    criteria.use_ready_tone("tone", False)
    assert score() == 1
    criteria.use_ready_tone("tone")
    criteria.label("tone", {document["id"]: -1})
    assert score() == -1


def test_a_first_sheet_replaces_the_shipped_tone_and_later_ones_are_averaged_on_request(toned, tmp_path):
    ready, sheet = tones(toned), tmp_path / "sheet.csv"
    sheet.write_text("topic,value\n999999,1\n")
    with pytest.raises(InputError, match="no row that can be used"):
        toned.criteria.load_ratings("tone", sheet)
    assert tones(toned) == ready
    sheet.write_text("topic,value\n" + "".join(f"{topic},1\n" for topic in toned.select().topics()["id"]))
    assert "replace the ready tone" in toned.criteria.load_ratings("Tone", sheet).note
    assert set(tones(toned)) - {None} == {1}
    toned.criteria.use_ready_tone("tone")
    assert "averaged" in toned.criteria.load_ratings("tone", sheet).note
    assert min(tone for tone in tones(toned) if tone is not None) < 0.5


def test_labels_teach_a_model_on_top_of_it(analysed):
    truth = {d["id"]: 1 if d["tags"] == ["floods"] else -0.5 for d in analysed.select().documents()}
    analysed.criteria.label("tone", dict(list(truth.items())[:60]), "training")
    unlabelled = analysed.select(tag="floods", since="2024-03-25")
    assert unlabelled.scores("tone").overall()["score"][0] < 0
    analysed.criteria.train("tone")
    assert unlabelled.scores("tone").overall()["score"][0] > 0.5


def test_a_deleted_tone_stays_deleted_until_it_is_asked_for(toned):
    before = tones(toned)
    toned.criteria.delete("tone")
    toned.rebuild()
    assert toned.criteria.all() == []
    toned.criteria.use_ready_tone(toned.criteria.create("tone").id)
    assert tones(toned) == before
    with pytest.raises(InputError, match="two-sided"):
        toned.criteria.use_ready_tone(toned.criteria.create("weight", scale="one-sided").id)


def test_it_is_not_offered_without_its_languages_nor_over_a_users_own(workspace, add):
    german, *others = toned_articles()
    add(workspace, [german])
    workspace.analyze()
    assert workspace.criteria.all() == []
    workspace.criteria.create("Tone")
    add(workspace, others[:1])
    workspace.analyze()
    assert [(c.name, c.ready_tone) for c in workspace.criteria.all()] == [("Tone", False)]


def test_tone_towards_a_name_by_outlet_and_over_time(toned):
    reports = toned.select().tone_towards("Олега Седова")
    south, north = reports.by("source").to_dicts()
    assert (north["value"], north["documents"], south["documents"]) == ("north", 6, 6)
    assert north["high"] < 0 < south["low"]
    days = reports.timeline("day")
    assert days["documents"].to_list() == [2] * 6
    assert (days["low"] < days["score"]).all()
    assert by_source(toned.select(source="south").tone_towards("Олег Седов")) == {"south": south["score"]}
    assert toned.select().tone_towards("Angela Merkel").overall().row(0) == (0, 0, None, None, None)
    with pytest.raises(NotFoundError):
        toned.select().tone_towards("Nobody Known")


def test_the_strongest_sentences_follow_merges_and_filters(toned):
    worst, best = toned.select().tone_towards("Олег Седов").sentences(1).to_dicts()
    assert worst["source"] == "north"
    assert "|".join(best[part] for part in ("left", "match", "right")) == (
        "Талантливый губернатор |Олег Седов| получил награду за успехи."
    )
    toned.entities.merge("Олег Седов", "Mary Stone")
    english = toned.select(language="en").tone_towards("Олег Седов")
    assert english.sentences(2)["match"].to_list() == ["Mary Stone"] * 2
    assert english.overall()["score"][0] == english.sentences(1)["tone"][0]


def test_a_rewritten_document_is_not_quoted_until_it_is_read_again(toned, monkeypatch):
    monkeypatch.setattr("newsglass.reports.mentions.is_revised", lambda document: True)
    assert toned.select().tone_towards("Олег Седов").sentences().is_empty()


def test_the_commands(toned, command):
    lines = command("entities", "tone", "Седов", "--by", "source", "--json").stdout.splitlines()
    assert [json.loads(line)["value"] for line in lines] == ["south", "north"]
    assert "Critics accused Mary Stone of" in command("entities", "tone", "Mary Stone", "--sentences", "1").stdout
    assert "Other languages have no tone" in command("entities", "tone", "Angela Merkel").stderr
    command("criteria", "ready-tone", "tone", "--off")
    assert command("scores", "tone").stdout.split()[0] == "?"
