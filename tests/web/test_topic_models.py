import json

from newsglass.jobs.work import do_job
from newsglass.store.accounts.credentials import issue_token


def do_queued(news):
    (job,) = [job for job in news.jobs.recent() if job.state == "queued"]
    do_job(news._home, job.id)


def test_retraining_rolling_back_and_scheduling(client, analysed):
    assert "Roll back" not in client.get("/topics/models").text
    assert "Waiting to start" in client.post("/jobs/analyse", {"topics": 1, "retrain": ""}, follow=True).text
    do_queued(analysed)
    assert "0 of 4 topics kept, 1 merged" in client.get("/topics/models").text
    assert "Merged from “" in client.get(f"/topics/{analysed.select().topics()['id'][0]}").text
    client.post("/topics/models/roll-back")
    do_queued(analysed)
    assert analysed.status().topics == 4
    assert 'value="week" selected' in client.post("/topics/models/schedule", {"every": "week"}, follow=True).text
    assert client.post("/topics/models/schedule", {"every": "often"}).status_code == 400


def test_a_developer_trains_rates_and_removes_a_finer_model(visit, analysed):
    client, criterion = visit(analysed, "developer"), analysed.criteria.create("mood")
    analysed.criteria.invite("mood", "developer")
    assert client.post("/topics/models/refine?q=zeppelin", {"name": "None"}).status_code == 400
    client.post("/topics/models/refine?tag=floods&q=river+OR+dam", {"name": "<b>Water", "topics": 2})
    do_queued(analysed)
    (model,), topic = analysed.models.finer(), analysed.select().finer_topics()["id"][0]
    for address in ("/topics", "/topics/models", f"/topics/models/{model.id}", f"/topics/{topic}"):
        assert "&lt;b&gt;Water" in client.get(address).text
    assert "2 finer topics to see" in client.get(f"/criteria/{criterion.id}/rate?level=finer").text
    assert client.post("/topics/models/refine", {"name": "<b>Water"}).status_code == 400
    client.post(f"/topics/models/{model.id}/remove")
    do_queued(analysed)
    assert client.get(f"/topics/models/{model.id}").status_code == client.get(f"/topics/{topic}").status_code == 404


def test_the_commands_do_the_same(analysed, printed):
    assert "2 topics from 30 documents" in printed("topics", "refine", "Water", "--tag", "floods", "--topics", "2")
    assert printed("export", "topics").count('"finer"') == 2
    assert "not in use" in printed("topics", "remove", "Water")
    assert "merged" in printed("analyze", "--topics", "1")
    assert "in use: 4 topics" in printed("topics", "rollback")
    newest = json.loads(printed("topics", "history", "--json").splitlines()[0])
    assert "in use: 1 topic" in printed("topics", "use", str(newest["id"]))
    assert "every 3 days" in printed("topics", "schedule", "3", "days")


def test_a_viewer_is_not_shown_the_filters_of_a_finer_model(visit, analysed):
    analysed.models.refine("Water", analysed.select("river OR zeppelin"), topics=2)
    addresses = "/topics", f"/topics/models/{analysed.models.get('Water').id}", "/api/topics"
    for role in ("viewer", "analyst"):
        client = visit(analysed, role)
        headers = {"Authorization": f"Bearer {issue_token(client.user, 'test')}"}
        pages = [client.get(address, headers=headers).text for address in addresses]
        assert "Water" in pages[1]
        assert any("zeppelin" in page for page in pages) == (role == "analyst")
