import pytest

from newsglass.jobs.tracking import fail
from newsglass.store.accounts.credentials import issue_token

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def failed(analysed):
    job = analysed.jobs.submit_analysis()
    fail(analysed.jobs.corpus.home, job, MARKUP)
    return job


def bearer(client):
    return {"Authorization": f"Bearer {issue_token(client.user, 'monitoring')}"}


def test_administrators_see_a_failure_on_every_page_until_it_is_dismissed(client, visit, analysed, failed):
    assert f"Analysis {failed}</a> failed" in client.get("/topics").text
    assert "</a> failed" not in visit(analysed, "developer").get("/jobs").text
    client.post("/jobs/failures", {"dismiss": failed})
    assert "</a> failed" not in client.get("/topics").text


def test_a_failed_job_is_found_read_and_retried(client, analysed, failed):
    history = client.get("/jobs?state=failed").text.partition('id="history"')[2]
    assert (f"Analysis {failed}" in history, "Import 1" in history) == (True, False)
    page = client.get(f"/jobs/{failed}").text
    assert ("Failed: &lt;img" in page, MARKUP in page) == (True, False)
    client.post(f"/jobs/{failed}/retry")
    assert [job.state for job in analysed.jobs.unfinished()] == ["queued"]
    assert client.get(f"/jobs/{10**30}").status_code == 404


def test_a_schedule_is_edited_on_the_page(client, analysed):
    analysed.models.set_schedule("weekly")
    address = f"/jobs/schedules/{analysed.schedules.all()[0].id}"
    client.post(address, {"action": "save", "every": "3 days", "due": ""})
    client.post(address, {"action": "pause"})
    assert client.post(address, {"action": "save", "every": "often"}).status_code == 400
    page = client.get("/jobs").text
    assert ('value="3 days"' in page, "Resume" in page) == (True, True)
    client.post(address, {"action": "run"})
    assert analysed.schedules.all()[0].last_job == analysed.jobs.unfinished()[0].id


def test_jobs_and_metrics_need_a_developers_token(visit, analysed, failed):
    developer, analyst = visit(analysed, "developer"), visit(analysed, "analyst")
    assert analyst.get("/api/metrics", headers=bearer(analyst)).status_code == 403
    headers = bearer(developer)
    assert [job["id"] for job in developer.get("/api/jobs?state=failed", headers=headers).json()["items"]] == [failed]
    assert developer.get(f"/api/jobs/{failed}/log", headers=headers).json()["items"][-1]["level"] == "error"
    again = developer.post(f"/api/jobs/{failed}/retry", headers=headers).json()["id"]
    assert developer.post(f"/api/jobs/{again}/cancel", headers=headers).json()["state"] == "cancelled"
    metrics = developer.get("/api/metrics", headers=headers).text
    assert 'newsglass_documents{corpus="main"} 120.0' in metrics
    assert 'newsglass_requests_total{route="/api/jobs",status="200"}' in metrics


def test_a_deletion_is_not_retried_and_the_retention_schedule_is_only_shown(visit, analysed):
    analysed.delete.retain(1)
    analysed.delete.documents([1], later=True)
    job, schedule = analysed.jobs.recent()[0].id, analysed.schedules.all()[0]
    analysed.jobs.cancel(job)
    admin = visit(analysed)
    assert admin.post(f"/jobs/{job}/retry").status_code == 400
    for action in ("run", "pause", "save"):
        sent = {"action": action, "every": "1 minute"}
        assert admin.post(f"/jobs/schedules/{schedule.id}", sent).status_code == 400
    assert (analysed.jobs.unfinished(), analysed.schedules.all()) == ([], [schedule])
    assert "follows from the retention period" in admin.get("/jobs").text
