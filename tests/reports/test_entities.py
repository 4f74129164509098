import gc
import io
import json
import time

import polars as pl
import pytest

import newsglass
from newsglass import InputError, NotFoundError
from newsglass.pipeline import purging
from newsglass.reports import entity_lookup
from tests.corpus import contents

LATER = {"title": "Коротко", "language": "ru", "text": "Губернатор Олег Седов поздравил мэра Анну Соколову."}


def people(news, **options):
    return dict(news.select().entities("PER", **options).select("name", "documents").iter_rows())


def test_entities_are_counted_in_base_form_with_namesakes_apart(named):
    assert people(named) == {"Олег Седов": 2, "Игорь Седов": 1, "Анна Ветрова": 1, "Анна Громова": 1}
    assert people(named, name="седова") == {"Олег Седов": 2, "Игорь Седов": 1}
    assert named.select(entity="Самаре").entities("LOC").select("name", "share").rows() == [("Самара", 1.0)]


def test_the_look_up_keeps_no_deleted_name_in_memory(named, monkeypatch):
    def remembered():
        gc.collect()
        return " ".join(word for table in entity_lookup._words.values() for word in table["words"])

    entity_lookup._words.clear()
    assert people(named, name="Игорь") == {"Игорь Седов": 1}
    assert "игор" in remembered()
    # A server looks a name up once the new state is published, which is before the records go.
    monkeypatch.setattr(purging, "discard_copies", lambda *_: people(named, name="Олег"))
    named.delete.documents([hit.id for hit in named.select("тренер").hits()])
    assert "игор" not in remembered()
    assert people(named, name="Седов") == {"Олег Седов": 2}
    assert "игор" not in remembered()


def test_the_filter_takes_a_name_in_any_form_or_an_id(named):
    oleg = named.entities.get("Олег Седов").id
    for wanted in ("Олегу Седову", "олег седов", "Oleg Sedov", oleg, str(oleg)):
        assert {hit.external_id for hit in named.select(entity=wanted).hits()} == {"named-1", "named-2"}, wanted
    assert named.select(entity="Седов").count() == 3
    assert named.select(entity=["Казань", "Самара"]).count() == 4
    assert named.select(entity="Самара").narrow(entity="Громова").count() == 1
    assert [named.select(entity=wanted).count() for wanted in ("Никто Такой", "%", "\0", '"')] == [0] * 4
    with pytest.raises(InputError, match=f"{oleg} for Олег Седов"):
        named.entities.get("Седов")
    for missing in (0, 10**30):
        with pytest.raises(NotFoundError):
            named.select(entity=missing)
    with pytest.raises(NotFoundError):
        named.switch("other").select(entity=oleg)


def test_a_place_is_not_taken_for_a_surname_with_the_same_stem(named, add):
    add(named, [LATER | {"text": "Об этом рассказал режиссёр Пётр Казан. Он живёт в Твери."}])
    named.analyze()
    assert [named.select(entity=name).count() for name in ("Казань", "Петра Казана")] == [2, 1]


def test_documents_carry_their_entities_and_mentions_slice_the_text(named):
    first = next(named.select().documents())
    assert [(e["name"], e["type"], e["mentions"]) for e in first["entities"]] == [
        ("Олег Седов", "PER", 2),
        ("Казань", "LOC", 1),
    ]
    assert [first[m.part][m.start : m.end] for m in named.mentions(first["id"])] == ["Олег Седов", "Казань", "Седова"]
    named.select().export("documents", file := io.BytesIO(), "parquet")
    assert pl.read_parquet(file.getvalue())["entities"][0].to_list() == first["entities"]


def test_an_updated_document_has_no_stale_mentions_and_its_corrected_entity_lasts(named):
    from newsglass.collect.document import Document
    from newsglass.store.records import models
    from newsglass.store.records.adding import rewrite_document

    oleg = named.entities.rename("Олег Седов", "Губернатор").id
    stored = models.Document.objects.get(external_id="named-1")
    rewrite_document(stored.corpus_id, stored, Document(title="", text="Олег Седов уехал.", language="ru"))
    assert named.mentions(stored.id) == []
    assert stored.id not in named.select(entity=oleg).concordance()["id"]
    named.analyze()
    assert [(m.start, m.end, m.entity, m.name) for m in named.mentions(stored.id)] == [(0, 10, oleg, "Губернатор")]


def test_corrections_show_at_once_and_outlast_analysis_rebuild_and_restore(named, add, tmp_path):
    entities = named.entities
    gromova = entities.get("Громова").id
    anna = entities.merge("Анна Ветрова", gromova).id
    entities.add_alias(anna, "Анна Соколова")
    entities.rename(anna, "The mayor")
    entities.hide("Игорь Седов")
    assert people(named) == {"Олег Седов": 2, "The mayor": 2}
    assert people(named, hidden=True) == {"Игорь Седов": 1}
    assert {entities.get(wanted).id for wanted in (gromova, "the mayor", "Анне Соколовой")} == {anna}
    before = named.select().entities().select("id", "name").rows()

    add(named, [LATER])
    named.analyze(retrain=True)
    assert people(named) == {"Олег Седов": 3, "The mayor": 3}
    assert set(named.select().entities().select("id", "name").rows()) == set(before)
    expected = contents(named)
    assert "Игорь" not in str([document["entities"] for document in expected[0]])
    named.rebuild()
    assert contents(named) == expected
    named.backup(tmp_path / "backup.zip")
    named.close()
    with newsglass.open(tmp_path / "restored") as restored:
        restored.restore(tmp_path / "backup.zip")
        assert contents(restored) == expected
        assert restored.check() == []
        assert restored.entities.split(anna, "Анна Громова").id == gromova


def test_a_split_is_not_linked_again(named, add):
    add(named, [LATER | {"text": "Об этом журналистам заявила Ветрова."}])
    named.analyze()
    assert people(named)["Анна Ветрова"] == 2
    with pytest.raises(InputError, match="own name"):
        named.entities.split("Анна Ветрова", "Анна Ветрова")
    named.entities.split("Анна Ветрова", "Ветрова")
    named.rebuild()
    assert (people(named)["Анна Ветрова"], people(named)["Ветрова"]) == (1, 1)


def test_a_given_name_alone_is_hidden_until_a_user_shows_it(named, add):
    add(named, [LATER | {"text": "Как рассказала журналистам Наталья, воду уже дали."}])
    named.analyze()
    assert people(named, hidden=True) == {"Наталья": 1}
    named.entities.hide("Наталья", hidden=False)
    assert people(named)["Наталья"] == 1


def test_merging_both_ways_makes_one_entity(named):
    first, second = (named.entities.get(name).id for name in ("Казань", "Самара"))
    named.entities.merge(first, second)
    assert named.entities.merge(second, first).id == first
    assert named.select().entities("LOC")["documents"].to_list() == [4]


def test_a_home_from_before_entities_works_and_is_analysed_when_served(named):
    from newsglass.jobs.runner import _needs_analysis

    assert not _needs_analysis(named._corpus, set())
    file = next(named.home.glob("*/*/manifest.json"))
    manifest = json.loads(file.read_text())
    for segment in manifest["segments"]:
        segment["outputs"] = {k: v for k, v in segment["outputs"].items() if k not in ("mentions", "names", "entities")}
    time.sleep(0.02)
    file.write_text(json.dumps(manifest))
    assert (people(named), named.mentions(1), named.document(1)["entities"]) == ({}, [], [])
    assert (named.select("мост").count(), named.select(entity="Седов").count()) == (2, 0)
    assert _needs_analysis(named._corpus, set())
    named.analyze()
    assert people(named)["Олег Седов"] == 2


def test_choosing_a_spacy_pipeline_tags_again(named, monkeypatch):
    from newsglass.pipeline.steps import mentions
    from newsglass.text.entities.offsets import Mention

    def titles(texts, model):
        return [[Mention(0, 7, "ORG", text)] if text == "Коротко" else [] for text in texts]

    monkeypatch.setattr(mentions, "find_with_spacy", titles)
    monkeypatch.setenv("NEWSGLASS_ENTITY_MODELS", "ru=some_pipeline")
    named.close()
    with newsglass.open(named.home) as news:
        news.analyze()
        assert news.select().entities().select("type", "documents").rows() == [("ORG", 4)]


def test_the_concordance_has_a_line_for_each_match_or_mention(named):
    lines = named.select("мосты").concordance(sort="oldest", width=12)
    assert lines.select("left", "match", "right").rows() == [
        ("Седова, ", "мост", " откроют"),
        ("Громова, ", "мост", " тоже будет."),
    ]
    assert named.select(entity="Олег Седов").concordance()["match"].to_list() == [
        "Олегом Седовым",
        "Олег Седов",
        "Седова",
    ]
    assert named.select("title:коротко").export("concordance", io.BytesIO(), "csv") == 4
    assert named.select("небывалый").concordance().is_empty()
    with pytest.raises(InputError, match="query"):
        named.select("NOT мост").concordance()


def test_annotate_gives_the_base_form_and_the_full_name():
    found = newsglass.annotate(
        "В Казани встретили губернатора Олега Седова. По словам Седова, всё готово.", "ru", "entities"
    )
    assert [mention["name"] for mention in found["entities"]] == ["Казань", "Олег Седов", "Олег Седов"]


def test_the_commands_list_correct_and_filter(named, printed):
    assert "Анна Громова" in printed("entities", "merge", "Ветрова", "Громова")
    assert printed("search", "--entity", "Анны Ветровой", "--count") == "2\n"
    assert "Мэр" in printed("entities", "alias", "Ветрова", "Мэр")
    assert "hidden" in printed("entities", "hide", "Казань")
    assert json.loads(printed("entities", "list", "--type", "LOC", "--json"))["name"] == "Самара"
    assert "По словам Седова, мост" in printed("concordance", "--entity", "Олег Седов")
