import time
import zlib
from datetime import timedelta

import pytest
from django.utils import timezone

from newsglass.delivery.message import Message
from newsglass.delivery.outbox import enqueue
from newsglass.errors import InputError, NotFoundError
from newsglass.jobs.schedules import queue_due
from newsglass.jobs.tracking import run_here
from newsglass.jobs.work import do_job
from newsglass.reports import stories
from newsglass.reports.alerts.explaining import match_alert
from newsglass.store.accounts.audit import Action, audited
from newsglass.store.columns.superseded import SupersededError
from newsglass.store.records import models
from newsglass.store.snapshot import current_snapshot
from tests.corpus import articles
from tests.site import page, rss

SECRET = {
    "title": "Zorblatt Quuxington resigns",
    "text": "President Zorblatt Quuxington said on Monday that the xylographers had flooded the river valley. " * 3,
    "url": "https://leak.example/wibblewobble",
    "source": "leak.example",
    "authors": ["Ann Snarfblat"],
    "published": "2025-03-02",
}
TRACES = (b"zorblatt", b"quuxington", b"xylograph", b"wibblewobble", b"snarfblat")


def files_with_traces(news, traces=TRACES):
    files = [file for file in news.home.rglob("*") if file.is_file()]
    return {file.name for file in files if any(trace in file.read_bytes().lower() for trace in traces)}


@pytest.fixture
def leaked(analysed, add):
    add(analysed, [SECRET])
    analysed.analyze()
    return analysed


def quote_everywhere(news, document):
    news.clips.set(document, note="Ask Quuxington")
    news.reports.prepare(news.reports.create("All", days=0).id)
    channel = models.Channel.objects.create(name="desk", kind="webhook", address="https://example.org/hook")
    for key, text in {
        "sent": SECRET["text"],
        "waiting": f"{SECRET['title']} /?corpus=main",
        "other": "Other news",
    }.items():
        enqueue([channel.id], Message("News", text), key)
    models.Delivery.objects.filter(key="sent").update(state="sent")
    snapshot, now = current_snapshot(news._corpus), timezone.now()
    rule = models.AlertRule.objects.create(corpus_id=snapshot.corpus.id, name="All", kinds=["match"], started=now)
    row = snapshot.ids.tolist().index(document)
    for rows in ([row], [0, row]):
        content = match_alert(snapshot, rows, "All", 0).content() | {"title": SECRET["title"]}
        rule.alert_set.create(kind="match", day=now, content=content, trace={}, last_day=0, raised=now)
    # An alert that lists other documents, and a message that has no headline, may have its words all the same.
    content = match_alert(snapshot, [0], "All", 0).content() | {"words": ["flood", "xylographer"]}
    content["moved"] = [{"family": "entity", "id": 1, "name": "Zorblatt Quuxington", "documents": 1, "expected": 0}]
    trace = {"keys": {"word:xylographer": 1}, "terms": ["xylographer"]}
    rule.alert_set.create(kind="burst", day=now, content=content, trace=trace, last_day=0, raised=now)
    enqueue([channel.id], Message("Burst", "Words: xylographer\n\nhttp://127.0.0.1/alerts/3?corpus=main"), "words")

    def crash(progress):
        raise ValueError(f"cannot read {SECRET['text'][:95]!r} by {SECRET['authors']} at {SECRET['url']}")

    with pytest.raises(ValueError, match="cannot read"):
        run_here(news._corpus, "analyze", crash, None, {"selection": {"query": "Quuxington"}})
    with audited(lambda: Action("ann", "web", "POST /reports", "main", {"name": "On Quuxington"})):
        news.reports.remove(news.reports.create("Short-lived").id)
    news.uploads.add("news.csv", [SECRET["text"].encode()])
    models.Document.objects.filter(id=document).update(added=timezone.now())
    (news.home / "records-before-upgrade.sqlite3").write_text(SECRET["text"])
    (task := news.home / "airflow/logs/dag_id=newsglass_analyse/run_id=a/task_id=start").mkdir(parents=True)
    (task / "attempt=1.log").write_text(SECRET["text"])


def test_no_file_of_the_home_keeps_a_word_of_a_deleted_document(leaked):
    before, (id_,) = leaked.select().count(), leaked.select("xylographers").ids()
    topics = leaked.select().topics()["id"].sort().to_list()
    quote_everywhere(leaked, id_)
    assert models.Entity.objects.filter(name__contains="Quuxington")
    assert len(files_with_traces(leaked)) > 5

    assert leaked.delete.documents(leaked.select("xylographers")).documents == 1
    assert files_with_traces(leaked) == set()
    assert (leaked.select().count(), leaked.select("xylographers").count()) == (before - 1, 0)
    assert leaked.select("flood").count() > 0
    assert leaked.select().topics()["id"].sort().to_list() == topics
    assert dict(models.Delivery.objects.values_list("key", "text")) == {"sent": "", "other": "Other news"}
    assert [(len(a.content["top"]), a.content["words"]) for a in models.Alert.objects.order_by("id")] == [
        (1, []),
        (1, ["flood"]),
    ]
    [failed] = leaked.jobs.recent(state="failed")
    assert failed.error.startswith("cannot read '…")
    assert "river" not in failed.error
    assert not failed.can_retry
    assert leaked.users.audit("ann")[0].given == {"name": "On …"}
    assert (leaked.status().pending, leaked.check()) == (0, [])
    with pytest.raises(NotFoundError):
        leaked.document(id_)


@pytest.mark.parametrize("line", [["delete", "source", "leak.example"], ["corpora", "remove", "main"]])
def test_nor_of_a_deleted_source_or_corpus(leaked, command, line):
    quote_everywhere(leaked, *leaked.select("xylographers").ids())
    assert command(*line, "--yes").returncode == 0
    assert files_with_traces(leaked, (*TRACES, b"leak.example")) == set()


def test_deletion_spares_the_uploads_in_use_and_what_is_on_record_of_users(workspace, add):
    queued = workspace.uploads.add("queued.csv", [b"text\nRain"])
    workspace.jobs.submit_import(queued)
    add(workspace, [SECRET, *articles(2)])
    # A file's time comes from a clock that lags by some milliseconds.
    time.sleep(0.05)
    previewed = workspace.uploads.add("previewed.csv", [b"text\nRain"])
    with audited(lambda: Action("ann", "web", "POST /users", "main", {"name": "zorblatt"})):
        workspace.users.invite("zorblatt")
    summaries = [job.summary for job in workspace.jobs.recent()]
    workspace.delete.source("leak.example")
    assert all(workspace.uploads.path(key).exists() for key in (queued, previewed))
    assert workspace.users.audit("ann")[0].given == {"name": "zorblatt"}
    assert [job.summary for job in workspace.jobs.recent()[1:]] == summaries


def test_a_deletion_that_is_stopped_again_and_again_leaves_readers_whole_and_an_analysis_finishes_it(leaked):
    def stop(now, done):
        if now == stage:
            raise KeyboardInterrupt

    for stage in ("Indexing", "Deleting documents", "Erasing freed space"):
        with pytest.raises(KeyboardInterrupt):
            leaked.delete.source("leak.example", progress=stop) if stage == "Indexing" else leaked.analyze(
                progress=stop
            )
        everything = leaked.select()
        assert len(everything.hits(limit=1000)) == everything.count() == everything.facet("source")["documents"].sum()
        assert (leaked.status().pending, leaked.check()) == (1, [])
    leaked.analyze()
    assert files_with_traces(leaked) == set()
    assert "leak.example" not in [source.name for source in leaked.sources()]
    assert leaked.status().pending == 0


def test_a_story_outlives_its_first_document_and_the_original_of_its_reprints(eventful):
    reprint = next(found for found in eventful.select().documents() if found["reprint_of"])
    story = eventful.story(reprint["story"])
    gone = {reprint["reprint_of"], reprint["story"]} - {reprint["id"]}
    eventful.delete.documents(list(gone))
    assert eventful.story(story["id"])["documents"] == story["documents"] - len(gone)
    assert eventful.document(reprint["id"])["reprint_of"] not in gone


def test_an_export_that_a_deletion_overtakes_says_so(named, monkeypatch):
    monkeypatch.setattr(stories, "_READ_AT_ONCE", 1)
    selected = named.select()
    selected.entities(limit=1)
    pieces = selected.stream("stories", "jsonl")
    next(pieces)
    named.delete.documents([hit.id for hit in selected.hits()])
    with pytest.raises(SupersededError):
        list(pieces)
    with pytest.raises(SupersededError):
        list(selected.stream("entities", "jsonl"))


def test_a_corpus_can_be_emptied_and_filled_again_and_another_is_left_alone(analysed, add):
    other = analysed.switch("other")
    add(other, articles(3))
    foreign = [found["id"] for found in other.select().documents()]
    assert analysed.delete.documents(analysed.select().ids() + foreign).documents == len(articles())
    assert (analysed.select().count(), analysed.status().pending, other.status().documents) == (0, 0, 3)
    assert analysed.check() == []
    add(analysed, articles(5))
    assert analysed.analyze().documents == 5


def test_the_crawler_does_not_bring_a_deleted_article_back(crawling, site, command):
    site["/wibblewobble"] = page(SECRET["title"], SECRET["text"])
    item = {"title": SECRET["title"], "link": f"{site.url}/wibblewobble", "description": SECRET["text"]}
    note = {"title": "Quuxington in brief", "description": "No page.", "guid": "note"}
    site["/feed"] = rss(site.publish(1), item, note)
    crawling.follow(f"{site.url}/feed", name="Site")
    crawling.crawl()
    crawling.delete.documents([d["id"] for d in crawling.select().documents() if "Quuxington" in d["title"]])
    site["/feed"] = rss(site.publish(2), item | {"title": "Quuxington: an update"}, note)
    crawling.crawl()
    assert (crawling.status().documents, site.paths.count("/wibblewobble")) == (2, 1)
    assert files_with_traces(crawling) == set()
    assert not any(b"Zorblatt" in zlib.decompress(kept.html) for kept in models.Original.objects.all())

    assert command("delete", "source", "site", "--yes").stdout == "Deleted 2 documents\n"
    assert crawling.sources() == []
    crawling.delete.forget_addresses()
    crawling.follow(f"{site.url}/feed")
    crawling.crawl()
    assert crawling.status().documents == 3


def test_retention_deletes_by_date_on_its_schedule(workspace, add, command):
    today = timezone.localdate()
    dates = [str(today - timedelta(days=age)) for age in (30, 31)] + [None]
    add(workspace, [row | {"published": day} for row, day in zip(articles(3), dates, strict=True)])
    assert command("delete", "retention", "30", input="n\n").returncode == 1
    assert command("delete", "retention", "30", "--yes").stdout == "Documents are kept for 30 days.\n"
    models.Schedule.objects.update(due=timezone.now())
    queue_due(workspace._home)
    do_job(workspace._home, workspace.jobs.recent(1)[0].id)
    assert [found["published"] for found in workspace.select().documents()] == [dates[0], None]
    models.Document.objects.update(added=timezone.now() - timedelta(days=31))
    assert workspace.delete.expired().documents == 1
    with pytest.raises(InputError):
        workspace.delete.retain(0)
    assert command("delete", "retention", "off").stdout == "Documents are kept for ever.\n"


def test_a_slip_on_the_command_line_deletes_nothing(analysed, command):
    for arguments in (["--yes"], [" ", "--yes"], ["flood"], ["*", "--yes"], ["--source", "", "--yes"]):
        command("delete", "documents", *arguments, input="n\n")
        assert analysed.status().documents == len(articles())


def test_ids_may_be_a_column_or_one_alone(analysed):
    for ids, listed in ((analysed.select().stories(2, least=1)["document"], 2), (7, 1), (range(3, 6), 3)):
        job = analysed.delete.documents(ids, later=True)
        assert len(models.Job.objects.get(id=job).request["documents"]) == listed
