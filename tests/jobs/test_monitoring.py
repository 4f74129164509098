import json
import logging
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

import newsglass
from newsglass.jobs.logs import JsonLines
from newsglass.jobs.schedules import queue_due
from newsglass.jobs.tracking import forget_old_jobs
from newsglass.jobs.work import do_job
from newsglass.store.accounts.roles import Role
from newsglass.store.accounts.users import add_user, find_user
from newsglass.store.records.models import Delivery, Job, Schedule


def failed_import(news):
    job = news.jobs.submit_import(news.uploads.add("empty.csv", [b""]))
    with pytest.raises(newsglass.InputError):
        do_job(news.jobs.corpus.home, job)
    return job


def test_a_job_keeps_its_stages_and_its_throughput(analysed, printed):
    analysis, _ = analysed.jobs.recent()
    texts = [line.text for line in analysed.jobs.log(analysis.id)]
    assert (texts[0], "Indexing" in texts, texts[-1]) == ("Started", True, f"Done: {analysis.summary}")
    assert analysis.rate == pytest.approx(120 / (analysis.finished - analysis.started).total_seconds())
    days = analysed.jobs.throughput(2)
    assert [sum(getattr(day, name) for day in days) for name in ("imported", "analysed", "done")] == [120, 120, 2]
    assert "Indexing" in printed("jobs", "log", analysis.id)
    with pytest.raises(newsglass.NotFoundError):
        analysed.switch("other").jobs.log(analysis.id)


def test_a_crash_leaves_its_traceback_and_is_retried_with_the_same_request(analysed, monkeypatch, printed):
    with monkeypatch.context() as broken:
        broken.setattr("newsglass.pipeline.analysis.publish", lambda draft: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            analysed.analyze(topics=4)
    job = analysed.jobs.recent()[0].id
    assert any("Traceback" in line.text and line.level == "error" for line in analysed.jobs.log(job))
    assert [failure.job for failure in analysed.failures.unseen()] == [job]
    assert "120 documents analysed" in printed("jobs", "retry", job)
    assert analysed.failures.unseen() == []
    assert Job.objects.get(id=analysed.jobs.retry(job)).request == {"topics": 4}
    with pytest.raises(newsglass.InputError, match="Only a failed"):
        analysed.jobs.retry(job + 1)


def test_a_failure_is_sent_once_a_day_to_the_chosen_channels(crawling, hook, printed):
    crawling.channels.add("duty", hook.address)
    crawling.channels.add("clients", hook.address)
    assert "sent to duty." in printed("jobs", "notify", "duty")
    first, _ = failed_import(crawling), failed_import(crawling)
    assert crawling.channels.send().sent == 1
    assert Delivery.objects.get().data["link"].endswith(f"/jobs/{first}?corpus=main")
    crawling.failures.dismiss(first)
    assert len(crawling.failures.unseen()) == 1


def test_only_administrators_choose_and_hear(crawling, hook):
    add_user("dev", Role.DEVELOPER)
    add_user("boss", Role.ADMINISTRATOR)
    with pytest.raises(newsglass.InputError):
        crawling.as_expert("dev").failures.send_to([])
    boss = crawling.as_expert("boss")
    boss.failures.send_to([boss.channels.add("mine", hook.address).id])
    find_user("boss").groups.set(find_user("dev").groups.all())
    failed_import(crawling)
    assert not Delivery.objects.exists()


def test_a_commands_wrong_input_alarms_nobody(workspace, tmp_path):
    (tmp_path / "empty.csv").touch()
    with pytest.raises(newsglass.InputError):
        workspace.import_files(tmp_path / "empty.csv")
    assert workspace.failures.unseen() == []
    assert not workspace.jobs.recent()[0].can_retry


def test_a_schedule_is_changed_paused_and_resumed(analysed, printed):
    analysed.models.set_schedule("monthly")
    schedule, home = analysed.schedules.all()[0].id, analysed.jobs.corpus.home
    assert analysed.schedules.change(schedule, every="2 hours").due <= timezone.now() + timedelta(hours=2)
    yesterday = timezone.localdate() - timedelta(days=1)
    assert "every 2 hours\tpaused" in printed("jobs", "schedule", schedule, "--pause", "--next", yesterday)
    queue_due(home)
    assert analysed.jobs.unfinished() == []
    analysed.schedules.change(schedule, paused=False)
    queue_due(home)
    assert [job.kind for job in analysed.jobs.unfinished()] == ["retraining"]
    for wrong in ({"every": "often"}, {"due": "soon"}, {"due": "9999-01-01"}):
        with pytest.raises(newsglass.InputError):
            analysed.schedules.change(schedule, **wrong)
    assert Schedule.objects.get().every == timedelta(hours=2)


def test_old_jobs_are_forgotten(analysed):
    Job.objects.filter(kind="import").update(finished=timezone.now() - timedelta(days=91))
    forget_old_jobs(analysed.jobs.corpus.home)
    assert [job.kind for job in analysed.jobs.recent()] == ["analyze"]


def test_metrics_and_json_logs_tell_of_a_failure(analysed, caplog, printed):
    with caplog.at_level(logging.INFO, "newsglass"):
        job = failed_import(analysed)
    line = json.loads(JsonLines().format(caplog.records[-1]))
    assert [line[name] for name in ("level", "job", "corpus", "state")] == ["error", job, "main", "failed"]
    families = text_string_to_metric_families(printed("jobs", "metrics"))
    found = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert found["newsglass_documents", "main"] == found["newsglass_job_last_documents", "main", "analyze"] == 120
    assert found["newsglass_jobs", "main", "import", "failed"] == 1
