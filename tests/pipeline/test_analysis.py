import shutil
from collections import Counter
from dataclasses import replace

import pytest

import newsglass
from newsglass.pipeline import plan
from newsglass.pipeline.steps.facts import FACTS
from newsglass.pipeline.topics import documents, succession
from newsglass.store.records import models, segments
from tests.corpus import articles, contents


def subjects_by_topic(news):
    found = {(d["topics"][0]["id"], d["fields"]["subject"]) for d in news.select().documents()}
    assert len(found) == len(dict(found)), "a topic mixes subjects"
    return dict(found)


def files(news):
    return {path: path.stat().st_mtime_ns for path in (news.home / "derived").rglob("*.arrow")}


def test_each_subject_becomes_a_topic(analysed):
    assert sorted(subjects_by_topic(analysed).values()) == ["banks", "floods", "football", "space"]


def test_nothing_is_done_twice(analysed):
    before = files(analysed), contents(analysed)
    assert analysed.analyze().new_documents == 0
    analysed.analyze(topics=4, retrain=True)
    assert (files(analysed), contents(analysed)) == before


def test_later_documents_are_folded_into_the_existing_topics(analysed, add):
    before, topics = files(analysed), subjects_by_topic(analysed)
    add(analysed, [*articles(20, start=120), articles(1, start=140)[0] | {"title": "Zeppelins over the river"}])
    assert (analysed.status().pending, analysed.select().count()) == (21, 120)
    assert analysed.analyze().new_documents == 21
    assert (analysed.status().pending, analysed.select("zeppelin").count()) == (0, 1)
    assert subjects_by_topic(analysed) == topics
    assert models.TopicModel.objects.count() == 1
    assert {path: time for path, time in before.items() if "segments" in path.parts}.items() <= files(analysed).items()


def test_a_doubled_corpus_is_retrained_and_keeps_its_ids_and_names(analysed, add):
    topics = subjects_by_topic(analysed)
    floods = next(topic for topic, subject in topics.items() if subject == "floods")
    analysed.rename_topic(floods, "  High\nwater ")
    add(analysed, articles(120, start=120))
    analysed.analyze()
    assert [model.documents for model in models.TopicModel.objects.order_by("id")] == [120, 240]
    assert subjects_by_topic(analysed) == topics
    assert analysed.topic(floods).name == "High water"
    analysed.rename_topic(floods, "")
    assert analysed.topic(floods).name != "High water"


def test_another_number_of_topics_retrains_and_is_remembered(analysed):
    assert analysed.analyze(topics=2).topics == 2
    assert analysed.analyze(retrain=True).topics == 2
    assert analysed.analyze(topics="auto").topics > 2


def test_each_language_gets_its_own_topics(analysed, add):
    english = contents(analysed)[0]
    french = {"text": "Le gouvernement veut construire de nouvelles écoles en province, selon le ministre. " * 6}
    add(analysed, [*articles(60, "ru"), french])
    analysed.analyze()
    assert Counter(analysed.select().topics()["language"]) == {"en": 4, "ru": 4, "fr": 1}
    documents = contents(analysed)[0]
    assert documents[:120] == english
    assert all(analysed.topic(d["topics"][0]["id"]).language == d["language"] for d in documents)


def test_a_stray_headline_in_another_language_borrows_a_topic(analysed, add):
    add(analysed, [{"id": "stray", "title": "Satellite, orbit et rocket", "language": "fr"}])
    assert analysed.analyze().topics == 4
    (stray,) = analysed.select(language="French").documents()
    assert "rocket" in analysed.topic(stray["topics"][0]["id"]).words


@pytest.mark.embedded
def test_derived_data_of_other_records_is_never_taken_for_these(analysed, add, empty_home):
    analysed.close()
    shutil.copy(empty_home / "records.sqlite3", analysed.home)
    with newsglass.open(analysed.home) as news:
        add(news, articles(120, "ru"))
        assert news.analyze().new_documents == 120
        assert (news.select("flood").count(), news.select(language="ru").count()) == (0, 120)


def test_a_removed_corpus_leaves_nothing_and_harms_no_other(analysed, add):
    twin = analysed.switch("twin")
    add(twin, articles())
    twin.analyze(topics=4)
    assert twin.remove() == 120
    assert (analysed.corpora(), analysed.check(), analysed.select().count()) == (["main"], [], 120)
    assert analysed.remove() == 120
    assert [*analysed.home.glob("derived/*"), *analysed.home.glob("models/*")] == []
    assert not models.Body.objects.exists()


@pytest.mark.parametrize("titles", [[], ["Alone"], ["123", "?!"], ["the", "and the"], ["Тест", "雨", "Rain", "…"]])
def test_tiny_corpora_can_be_analysed_and_reported_on(workspace, add, titles):
    if titles:
        add(workspace, [{"title": title} for title in titles])
    assert workspace.analyze().documents == len(titles)
    everything = workspace.select()
    assert len(everything.hits()) == len(titles)
    assert everything.timeline().is_empty()
    assert everything.rising().is_empty()
    assert everything.topic_timeline(everything.topics()["id"].to_list()).is_empty()
    assert workspace.select("nothing").hits() == []
    assert all(len(workspace.similar(hit.id)) < len(titles) for hit in everything.hits())
    assert workspace.check() == []


def test_many_small_imports_leave_few_segments_and_every_document_once(analysed, add):
    for start in range(120, 136):
        add(analysed, [articles(1, start=start)[0] | {"title": f"Marker{start} bulletin"}])
        analysed.analyze()
    assert models.Segment.objects.count() <= 3
    assert analysed.select("bulletins").count() == analysed.select("marker*").count() == 16
    assert len(list((analysed.home / "derived").glob("*/segments/*"))) <= 8
    assert analysed.check() == []


def test_a_new_version_of_a_step_recomputes_that_step_and_its_dependants_alone(analysed, monkeypatch):
    before = files(analysed)
    newer = replace(FACTS, version=99)
    monkeypatch.setattr(plan, "PLAN", [replace(p, step=newer) if p.step is FACTS else p for p in plan.PLAN])
    analysed.analyze()
    made = {path.parent.name.split("-")[0] for path in files(analysed).keys() - before.keys()}
    assert "facts" in made
    assert not made & {"tokens", "words", "mentions", "topics"}


def test_a_large_corpus_trains_on_a_sample_and_all_of_it_gets_topics(workspace, add, monkeypatch):
    monkeypatch.setattr(documents, "MAX_DOCUMENTS", 60)
    sizes, train = [], succession.train
    monkeypatch.setattr(
        succession, "train", lambda read, *rest: sizes.append(sum(map(len, read))) or train(read, *rest)
    )
    add(workspace, articles(200))
    workspace.analyze(topics=4)
    assert sizes == [60]
    assert len(subjects_by_topic(workspace)) == 4


def test_worker_processes_give_the_same_corpus(analysed, add, empty_home, tmp_path, monkeypatch):
    def unnumbered(news):
        """Entities are numbered segment by segment."""
        documents, *topics = contents(news)
        return [d | {"entities": [e | {"id": 0} for e in d["entities"]]} for d in documents], topics

    analysed.criteria.use_ready_tone(analysed.criteria.create("tone").id)
    expected = unnumbered(analysed)
    analysed.close()
    monkeypatch.setenv("NEWSGLASS_WORKERS", "2")
    monkeypatch.setattr("newsglass.store.records.segments.MAX_CHARACTERS", 10_000)
    monkeypatch.setattr("newsglass.pipeline.step.SHARED_FROM_DOCUMENTS", 0)
    monkeypatch.setattr("newsglass.pipeline.analysis._IN_LANES_FROM_DOCUMENTS", 0)
    with newsglass.open(shutil.copytree(empty_home, tmp_path / "shared")) as news:
        add(news, articles())
        news.analyze(topics=4)
        assert models.Segment.objects.count() > 2
        assert unnumbered(news) == expected


@pytest.mark.parametrize("options", [{"topics": 0}, {"topics": 5000}, {"seed": -1}])
def test_an_impossible_request_is_refused(workspace, options):
    with pytest.raises(newsglass.InputError, match="must be from"):
        workspace.analyze(**options)


def test_merged_segments_are_not_shared_out_again(workspace, add, monkeypatch):
    monkeypatch.setattr(segments, "SHARED_FROM_CHARACTERS", 1)
    for batch in articles()[:10], articles()[10:20]:
        add(workspace, batch)
        claimed = segments.claim_documents(workspace.jobs.corpus.id, 2, {})
    assert [segment.size for segment in claimed] == [20]


def test_retraining_joins_the_small_segments_of_a_corpus_that_grew_by_them(analysed, monkeypatch):
    monkeypatch.setattr(segments, "COMPACTED_FROM", 2)
    found = analysed.select().count()
    segments.halve(models.Segment.objects.get().id)
    assert len(segments.claim_documents(analysed.jobs.corpus.id, 2, {})) == 2
    analysed.analyze(retrain=True)
    assert (models.Segment.objects.count(), analysed.select().count()) == (1, found)
