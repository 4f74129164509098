from dataclasses import replace
from datetime import timedelta

import polars as pl
import pytest
from django.utils import timezone

import newsglass
from newsglass.jobs.schedules import queue_due, read_interval
from newsglass.jobs.work import do_job
from newsglass.pipeline.topics import succession
from newsglass.store.records import models
from tests.corpus import articles, contents

MOOD = {"floods": -1, "football": 1, "banks": -0.5, "space": 0.5}


def topic_of(news, tag):
    return news.select(tag=tag).topics()["id"][0]


def scores(news):
    return {document["id"]: document["scores"]["mood"] for document in news.select().documents()}


def validate(news):
    labels = {document["id"]: MOOD[document["tags"][0]] for document in list(news.select().documents())[:40]}
    news.criteria.label("mood", labels, "validation")


@pytest.fixture
def rated(analysed):
    analysed.criteria.create("mood")
    analysed.criteria.rate("mood", {topic_of(analysed, tag): value for tag, value in MOOD.items()})
    return analysed


def test_a_new_subject_gets_a_topic_and_the_old_ones_keep_ids_and_scores_until_a_rollback(workspace, add):
    old = ["floods", "football", "banks"]
    add(workspace, articles(150, subjects=old))
    workspace.analyze(topics=3)
    topics = {tag: topic_of(workspace, tag) for tag in old}
    workspace.criteria.create("mood")
    workspace.criteria.rate("mood", {topics[tag]: MOOD[tag] for tag in old})
    validate(workspace)
    add(workspace, articles(120, start=150))
    workspace.analyze()
    before, earlier = contents(workspace), scores(workspace)

    assert "3 of 3 topics kept, 1 new" in str(workspace.analyze(topics=4))
    assert {tag: topic_of(workspace, tag) for tag in old} == topics
    assert workspace.topic(topic_of(workspace, "space")).origin == "new"
    assert workspace.criteria.queue("mood").topics == (topic_of(workspace, "space"),)
    assert [score for id_, score in scores(workspace).items() if id_ <= 150] == pytest.approx([*earlier.values()][:150])
    comparison = workspace.models.history()[0].comparison
    assert (comparison.held_out, comparison.documents, comparison.fit > 0.05) == (True, 12, True)
    assert [(check.criterion, check.worse) for check in comparison.checks] == [("mood", False)]

    workspace.models.roll_back()
    workspace.analyze()
    assert contents(workspace) == before
    assert [version.state for version in workspace.models.history()] == ["not in use", "in use"]
    with pytest.raises(newsglass.InputError, match="no earlier model"):
        workspace.models.roll_back()


def test_split_topics_inherit_each_experts_rating_provisionally_and_wait_for_review(rated):
    theme, floods = rated.topic(topic_of(rated, "floods")).parent, topic_of(rated, "floods")
    second = rated.as_expert("second").criteria
    second.rate("mood", {theme: -0.5})
    for tag in MOOD:
        rated.rename_topic(topic_of(rated, tag), tag)
    before = scores(rated)
    rated.analyze(topics=8)
    assert scores(rated) == pytest.approx(before)
    parts = rated.select(tag="floods").topics().filter(pl.col("documents") > 0)["id"].to_list()
    assert len(parts) > 1
    assert {(rated.topic(part).origin, rated.topic(part).sources) for part in parts} == {("split", (floods,))}
    assert [rated.topic(part).name for part in parts].count("floods") == 1
    own = second.queue("mood")
    assert {(own.given[part].value, own.given[part].provisional) for part in parts} == {(-0.5, True)}
    queue = rated.criteria.queue("mood")
    assert set(parts) <= set(queue.topics)
    rated.criteria.rate("mood", {parts[0]: -1})
    after = rated.criteria.queue("mood")
    assert (parts[0] in after.topics, after.provisional) == (False, queue.provisional - 1)


def test_ratings_given_since_a_retraining_survive_its_rollback(analysed):
    analysed.analyze(topics=8)
    analysed.criteria.create("mood")
    parts = analysed.select(tag="floods").topics().filter(pl.col("documents") > 0)["id"]
    analysed.criteria.rate("mood", dict.fromkeys(parts, -1))
    analysed.models.roll_back()
    assert analysed.select(score="mood<0").count() == analysed.select(score="mood<0", tag="floods").count() == 30
    assert analysed.criteria.queue("mood").provisional == 1


def test_a_model_that_harms_a_validated_criterion_is_refused_but_can_be_used(rated):
    validate(rated)
    before = contents(rated)
    summary = rated.analyze(topics=1)
    assert "refused" in str(summary)
    assert "Rank correlation of “mood” fell" in str(summary)
    assert (contents(rated), rated.analyze().notes, rated.criteria.queue("mood").provisional) == (before, (), 0)
    rated.models.use(rated.models.history()[0].id)
    (merged,) = rated.select().topics()["id"]
    assert (rated.topic(merged).origin, set(scores(rated).values())) == ("merged", {0})
    rated.models.roll_back()
    assert contents(rated) == before


def test_a_model_that_fits_worse_is_refused_and_not_tried_again_at_every_analysis(analysed, add, monkeypatch):
    train = succession.train
    monkeypatch.setattr(succession, "train", lambda batches, topics, *rest: train(batches, 2, *rest))
    add(analysed, articles(120, start=120))
    summary = analysed.analyze()
    assert (summary.topics, "Fit fell by" in str(summary)) == (4, True)
    analysed.analyze()
    assert [(v.state, v.cause) for v in analysed.models.history()] == [("refused", "doubled"), ("in use", "first")]


def test_a_rollback_undoes_one_retraining_in_all_its_languages(analysed, add):
    add(analysed, articles(60, "ru"))
    analysed.analyze()
    before = contents(analysed)
    assert analysed.analyze(topics=2).topics == 4
    analysed.models.roll_back()
    assert contents(analysed) == before


def test_old_models_leave_the_history_with_their_files(analysed, monkeypatch):
    analysed.close()
    monkeypatch.setenv("NEWSGLASS_KEPT_MODELS", "1")
    with newsglass.open(analysed.home) as news:
        (news.home / "models" / "topics-left-by-a-kill.npz").touch()
        for topics in (3, 5, 6):
            news.analyze(topics=topics)
        assert [version.topics for version in news.models.history()] == [6, 5]
        assert {file.name for file in news.home.glob("models/*")} == {
            row.file for row in models.TopicModel.objects.all()
        }
        (news.home / "models" / models.TopicModel.objects.get(in_use=False).file).unlink()
        with pytest.raises(newsglass.InputError, match="missing or damaged"):
            news.models.roll_back()
        assert news.check() == []


def test_a_due_schedule_queues_one_retraining_however_many_turns_were_missed(analysed, add):
    analysed.models.set_schedule("weekly")
    queue_due(analysed._home)
    assert analysed.jobs.recent()[0].kind == "analyze"
    missed = timezone.now() - timedelta(days=15)
    models.Schedule.objects.update(due=missed)
    add(analysed, articles(20, start=120))
    queue_due(analysed._home)
    queue_due(analysed._home)
    (job,) = [job for job in analysed.jobs.recent() if job.kind == "retraining"]
    schedule = analysed.models.schedule()
    assert (schedule.due, schedule.last_job) == (missed + timedelta(days=21), job.id)
    do_job(analysed._home, job.id)
    assert next((v.cause, v.state) for v in analysed.models.history()) == ("schedule", "in use")
    analysed.models.roll_back()
    models.Schedule.objects.update(due=missed)
    queue_due(analysed._home)
    do_job(analysed._home, analysed.models.schedule().last_job)
    assert "Not retrained" in analysed.jobs.recent()[0].summary
    for every in ("week", "36 hours", "30 days"):
        assert replace(schedule, every=read_interval(every)).interval == every
    for every in ("soon", "0 days", "999999 weeks"):
        with pytest.raises(newsglass.InputError, match="interval"):
            analysed.models.set_schedule(every)
    analysed.models.set_schedule("off")
    assert analysed.models.schedule() is None


def test_finer_topics_count_once_rated_take_in_new_documents_and_outlast_a_lost_file(rated, add):
    rated.models.refine("Water", rated.select(since="2024-03").narrow(tag="floods"), topics=2)
    before, (first, second) = scores(rated), rated.select().finer_topics()["id"]
    assert (set(before.values()), rated.status().topics) == (set(MOOD.values()), 4)
    assert set(rated.criteria.queue("mood").finer) == {first, second}
    rated.criteria.rate("mood", {first: 1})
    strongest = rated.select(topic=first).hits(1, sort="topic")[0]
    assert scores(rated)[strongest.id] == pytest.approx(strongest.score - (1 - strongest.score), abs=1e-3)
    shares = rated.criteria.explain("mood", strongest.id).topics
    assert (shares[0].topic.id, sum(share.weight for share in shares)) == (first, pytest.approx(1, abs=1e-3))

    rated.criteria.rate("mood", {second: 1})
    add(rated, articles(20, start=120))
    rated.analyze(retrain=True)
    expected = MOOD | {"floods": 1}
    assert dict(rated.select().scores("mood").by("tag").select("value", "score").rows()) == pytest.approx(expected)
    assert len(rated.select().scores("mood").by("theme")) == len(rated.select().themes())
    assert rated.select().scores("mood").by("finer")["score"].to_list() == [1, 1]
    assert rated.select(topic=[first, second]).count() == 35

    refined = contents(rated)
    rated.models.remove("Water")
    assert {scores(rated)[id_] for id_, score in before.items() if score == -1} == {-1}
    rated.models.use("Water")
    assert contents(rated) == refined
    (rated.home / "models" / models.Refinement.objects.get().model.file).unlink()
    assert "missing or damaged" in rated.check()[0]
    rated.analyze()
    assert (contents(rated), rated.check()) == (refined, [])


def test_saved_selections_and_finer_models_follow_a_split_topic_and_a_renamed_criterion(rated, add):
    floods = topic_of(rated, "floods")
    rated.selections.save("Floods", rated.select(topic=floods, score="MOOD<0"))
    rated.models.refine("Water", rated.select(saved="Floods"), topics=2)
    rated.criteria.change("mood", name="spirit")
    rated.analyze(topics=8)
    with pytest.raises(newsglass.NotFoundError, match="Retraining replaced it with"):
        rated.topic(floods)
    add(rated, articles(4, start=120))
    rated.analyze()
    assert rated.select(saved="Floods").count() == rated.select(saved="Floods", tag="floods").count() == 31
    assert rated.select(topic=rated.select().finer_topics()["id"]).count() == 31
    rated.selections.save("Part", rated.select(topic=topic_of(rated, "floods")))
    rated.models.roll_back()
    assert rated.select(saved="Floods").count() == 31
    assert rated.select(saved="Part", tag="floods").count() == rated.select(saved="Part").count() > 0


def test_a_finer_model_whose_topic_has_gone_keeps_its_members_and_says_so(analysed, add):
    analysed.models.refine("Water", analysed.select(topic=topic_of(analysed, "floods")), topics=2)
    add(analysed, articles(4, start=120))
    analysed.analyze(topics=1)
    assert analysed.select(topic=analysed.select().finer_topics()["id"]).count() == 30
    assert "no longer work" in analysed.models.finer()[0].problem


def test_impossible_requests_are_refused_before_any_job(analysed):
    jobs, everything = analysed.jobs.recent(), analysed.select()
    for request, message in [
        (lambda: analysed.models.refine(" ", everything), "needs a name"),
        (lambda: analysed.models.refine("Few", analysed.select("zeppelin")), "0 are selected"),
        (lambda: analysed.models.refine("Many", everything, 5000), "must be from"),
        (lambda: analysed.models.use(10**30), "no model"),
        (lambda: analysed.models.remove(analysed.models.history()[0].id), "Only a finer"),
    ]:
        with pytest.raises(newsglass.InputError, match=message):
            request()
    assert analysed.jobs.recent() == jobs
