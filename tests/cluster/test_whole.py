"""All services together, used through Nginx."""

from datetime import UTC, datetime

import pytest

import newsglass
from newsglass.jobs.airflow import client
from newsglass.store.records.models import Schedule
from tests.corpus import articles, named_articles, placed_articles
from tests.events import events
from tests.site import rss

pytestmark = [pytest.mark.embedded, pytest.mark.server]


def test_a_day_on_the_cluster_gives_the_embedded_results(start_stack, embedded, site, hook):
    rows, feed = [*articles(60), *named_articles(), *placed_articles(), *events()], f"{site.url}/feed.xml"
    now = datetime.now(UTC)
    site["/feed.xml"] = rss(*(site.publish(number) | {"pubDate": now.isoformat()} for number in range(500, 504)))
    expected = embedded(rows, feed)
    with start_stack() as stack:
        news, airflow = stack.news, stack.airflow
        analysis = stack.upload_and_hold(rows)
        assert analysis.link in stack.read("/jobs")
        news.channels.add("Desk", hook.address)
        news.selections.save("Floods", news.select("embankment"))
        news.alerts.add_rule("Each flood", saved="Floods", kinds="match", channels=["Desk"])

        # The other worker crawls meanwhile, so the next analysis has all of the site, as the embedded one had.
        stack.submit("/sources/follow", "/sources", address=feed, confirm="1")
        stack.until(lambda: news.status().documents == len(rows) + 4)
        stack.gate.open()
        stack.settle(len(rows) + 4)
        stack.compare_with(expected)
        assert any("Server-Timing" in stack.user.get("/").headers for _ in range(3))
        assert sum(task["task_id"] == "segments_1" for task in airflow.tasks(analysis)) > 2

        news.reports.schedule(news.reports.create("Everything", days=0).id, ["Desk"], formats=[])
        Schedule.objects.filter(kind="report").update(due=now)
        stack.until(lambda: len(hook.accepted) >= 2)
        assert sorted(message["title"].partition(":")[0] for message in hook.accepted) == ["Everything", "Match"]
        stack.settle(len(rows) + 4)
        ran = {run.dag for run in airflow.client.runs(start_date_gte=now.isoformat())}
        assert ran == set(client.DAGS) - {client.RETRAIN}
        assert f"{len(rows) + 4} documents analysed" in stack.read("/jobs")
        findings = [finding.text for finding in newsglass.doctor(news.home) if finding.state != "ok"]
        # The disk is this machine's own.
        assert [text for text in findings if not text.startswith("The disk of its node")] == []
