"""What only a real PostgreSQL shows: a server that goes away, a database that is not the home's, writers at once."""

import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from django.db import IntegrityError, connection, transaction

import newsglass
from newsglass.collect.document import Document
from newsglass.delivery import outbox
from newsglass.store import database
from newsglass.store.accounts.audit import Action, audited, read_changes
from newsglass.store.database.interface import DatabaseUnavailableError
from newsglass.store.home import Home, opened_home
from newsglass.store.records import frontier, models
from newsglass.store.records.adding import add_documents
from newsglass.store.records.links import host_id, start_at
from newsglass.store.records.probing import rows_with
from newsglass.store.records.segments import claim_documents
from tests.corpus import articles, write_jsonl
from tests.servers.postgres import execute

URL = "NEWSGLASS_DATABASE_URL"


@pytest.fixture
def news(open_on_postgres):
    with open_on_postgres() as opened:
        yield opened


def at_once(*tasks):
    barrier = threading.Barrier(len(tasks))
    with ThreadPoolExecutor(len(tasks)) as threads:
        futures = [threads.submit(lambda task=task: (barrier.wait(), task())[1]) for task in tasks]
    return [future.result() for future in futures]


def elsewhere(task):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(task).result(30)


def corpus_of(name):
    return models.Corpus.objects.create(name=name).id


def documents(numbers):
    return [Document(title=f"Title {number}", text="Text", source=f"source {number % 7}") for number in numbers]


def test_two_imports_of_one_file_add_each_document_once(news, tmp_path):
    file = write_jsonl(tmp_path / "rows.jsonl", articles(300))
    summaries = at_once(*[lambda: news.import_files(file)] * 3)
    assert sum(summary.added for summary in summaries) == news.status().documents == 300
    assert models.Body.objects.count() == 300


def test_documents_are_claimed_once_and_in_order_while_imports_commit(news):
    corpus = corpus_of("main")

    def add(start):
        for batch in range(start, start + 200, 10):
            add_documents(corpus, documents(range(batch, batch + 10)))

    def watch():
        seen = []
        while len(seen) < 400:
            claim_documents(corpus, 1, {})
            now = list(models.Document.objects.order_by("id").values_list("id", flat=True))
            assert now[: len(seen)] == seen, "no document appears before one that was seen"
            seen = now

    at_once(lambda: add(0), lambda: add(200), watch)
    segments = claim_documents(corpus, 1, {})
    assert sum(segment.size for segment in segments) == 400
    assert all(segment.size == segment.document_set.count() for segment in segments)


def test_what_a_transaction_has_read_stays_true(news):
    host = host_id("http://example.org/")
    row = models.Host.objects.filter(id=host)

    def read_then_write():
        for _ in range(20):
            with transaction.atomic():
                row.update(failures=row.get().failures + 1)

    def write_alone():
        for _ in range(20):
            with connection.cursor() as cursor:
                cursor.execute("UPDATE records_host SET failures = failures + 1 WHERE id = %s", [host])
                assert cursor.rowcount == 1

    at_once(read_then_write, read_then_write, write_alone, write_alone)
    assert row.get().failures == 80


def test_crawlers_of_two_corpora_work_side_by_side_and_never_take_one_host(news):
    first, second = corpus_of("first"), corpus_of("second")
    for corpus, site in [(first, "shared.example"), (second, "shared.example"), (second, "own.example")]:
        source = models.Source.objects.create(corpus_id=corpus, name=site)
        start_at(models.Subscription.objects.create(corpus_id=corpus, source=source, url=f"http://{site}/", added=0))

    def offered():
        with database.atomic_in(second):
            return [link.url for link in frontier.next_links(second, time.time(), 10)]

    with database.atomic_in(first):
        assert [link.url for link in frontier.next_links(first, time.time(), 10)] == ["http://shared.example/"]
        assert elsewhere(offered) == ["http://own.example/"]
    assert offered() == ["http://shared.example/", "http://own.example/"]


def test_a_held_row_is_passed_over_and_keeps_no_writer_waiting(news):
    channel = models.Channel.objects.create(name="desk", kind="webhook", address="")
    first, second = (models.Delivery.objects.create(channel=channel, title=title) for title in "ab")
    waiting = models.Delivery.objects.order_by("id")

    def other_sender():
        corpus_of("written meanwhile")
        with database.current().holding_first(waiting) as held:
            return held

    with database.current().holding_first(waiting) as held:
        assert (held, elsewhere(other_sender)) == (first, second)


def test_two_senders_send_each_message_once_even_without_a_shared_lock_file(news, tmp_path, monkeypatch):
    channel, sent = models.Channel.objects.create(name="desk", kind="webhook", address=""), []
    keys = [str(models.Delivery.objects.create(channel=channel).key) for _ in range(20)]
    monkeypatch.setattr(outbox, "transmit", lambda channel, key, *_: time.sleep(0.01) or sent.append(key) or "")
    homes = [Home(news.home, news.settings), Home(tmp_path, news.settings)]
    assert sum(done.sent for done in at_once(*(partial(outbox.send_due, home) for home in homes))) == 20
    assert sorted(sent) == sorted(keys)


def test_an_error_inside_a_transaction_undoes_only_its_own_block(news):
    with transaction.atomic():
        corpus_of("kept")
        with pytest.raises(IntegrityError), transaction.atomic():
            corpus_of("kept")
        corpus_of("kept too")
    assert news.corpora() == ["kept", "kept too"]


def test_loading_by_copy_is_audited(news):
    corpus = corpus_of("main")
    with audited(lambda: Action("ann", "command", "import", "main")):
        add_documents(corpus, documents([1]))
    assert read_changes()[0].records == ["body", "document", "source"]


def test_threads_that_end_give_their_connections_back(open_on_postgres, monkeypatch):
    monkeypatch.setenv("NEWSGLASS_DATABASE_CONNECTIONS", "2")
    with open_on_postgres() as news:
        assert [elsewhere(news.corpora) for _ in range(5)] == [[]] * 5


def test_it_says_when_the_server_is_down_and_carries_on_afterwards(news, postgres, command, add):
    add(news, articles(3))
    with ThreadPoolExecutor(1) as lasting:
        assert lasting.submit(news.corpora).result() == ["main"]
        postgres.stop()
        try:
            with pytest.raises(DatabaseUnavailableError, match=rf"PostgreSQL at 127.0.0.1:{postgres.port}/.*refused"):
                add(news, articles(5))
            failed = command("status")
            assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
            assert "Check that it is running" in failed.stderr
        finally:
            postgres.start()
        assert lasting.submit(news.corpora).result() == ["main"]
    assert add(news, articles(5)).added == 2


def test_a_transaction_that_a_restart_cuts_off_is_undone(news, postgres):
    def write():
        with transaction.atomic():
            corpus_of("lost")
            postgres.stop()
            postgres.start()
            corpus_of("lost too")

    with pytest.raises(DatabaseUnavailableError):
        write()
    corpus_of("later")
    assert news.corpora() == ["later"]


def test_an_analysis_outlives_a_restart_and_its_records_outlive_the_folder(news, postgres, add, tmp_path):
    restarts = {"Indexing", "Linking names"}

    def restart(stage, done):
        if stage in restarts:
            restarts.remove(stage)
            postgres.stop()
            postgres.start()

    add(news, articles(40))
    news.analyze(topics=4, progress=restart)
    assert (restarts, news.select().count(), news.check()) == (set(), 40, [])
    news.close()
    (tmp_path / "bare").mkdir()
    shutil.copy(news.home / "database.id", tmp_path / "bare")
    with newsglass.open(tmp_path / "bare") as bare:
        bare.rebuild()
        assert (bare.select().count(), len(bare.select().topics()), bare.check()) == (40, 4, [])


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("newsglass:SECRET@127.0.0.1:{}/absent", "does not exist"),
        ("newsglass:SECRET@127.0.0.1:{}/postgres?sslmode=require", "does not support SSL"),
        ("newsglass:SECRET@127.0.0.1:{}/postgres?colour=red", "write it like"),
        ("newsglass:SECRET@127.0.0.1:{}", "write it like"),
        ("newsglass:SECRET%zz@127.0.0.1:{}/postgres", "write it like"),
        ("newsglass:a@SECRET@127.0.0.1:{}/postgres", "write it like"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(postgres, command, monkeypatch, address, message):
    monkeypatch.setenv(URL, f"postgresql://{address.format(postgres.port)}")
    failed = command("status")
    assert failed.returncode
    assert message in failed.stderr
    assert "SECRET" not in failed.stderr


def test_a_folder_and_a_database_are_never_mixed_up(news, postgres, tmp_path, monkeypatch):
    own = news.settings.database_url
    news.close()
    with pytest.raises(newsglass.NewsglassError, match="belongs to another home folder") as refused:
        newsglass.open(tmp_path / "other")
    monkeypatch.setenv(URL, postgres.new_database())
    with pytest.raises(newsglass.NewsglassError, match="is empty, but the home"):
        newsglass.open(news.home)
    monkeypatch.delenv(URL)
    with pytest.raises(newsglass.NewsglassError, match="keeps its records in PostgreSQL"):
        newsglass.open(news.home)
    monkeypatch.setenv(URL, own)
    (tmp_path / "other" / "database.id").write_text(str(refused.value).split(" write ")[1].split()[0] + "\n")
    newsglass.open(tmp_path / "other").close()


def test_documents_in_sqlite_are_not_left_behind(postgres, tmp_path, monkeypatch, add):
    with newsglass.open(tmp_path / "home") as embedded:
        add(embedded, articles(1))
    monkeypatch.setenv(URL, postgres.new_database())
    with pytest.raises(newsglass.NewsglassError, match="newsglass backup FILE"):
        newsglass.open(tmp_path / "home")


def test_the_database_of_another_program_is_left_alone(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv(URL, url := postgres.new_database())
    execute(url, "CREATE TABLE alembic_version ()")
    with pytest.raises(newsglass.NewsglassError, match="Another program"):
        newsglass.open(tmp_path / "home")


def test_a_newer_schema_is_refused(news):
    news.close()
    execute(news.settings.database_url, "INSERT INTO django_migrations VALUES (999, 'records', '9999_future', now())")
    with pytest.raises(newsglass.NewsglassError, match="newer Newsglass"):
        newsglass.open(news.home)


def test_two_machines_migrate_once_and_after_a_copy(news, add, tmp_path):
    add(news, articles(3))
    news.close()
    url = news.settings.database_url
    execute(url, "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    # Two folders, so that no lock file helps.
    homes = [news.home, shutil.copytree(news.home, tmp_path / "second")]
    processes = [subprocess.Popen([sys.executable, "-m", "newsglass", "--home", home, "status"]) for home in homes]
    assert [process.wait(120) for process in processes] == [0, 0]
    assert execute(url, "SELECT count(*) FROM django_migrations WHERE app = 'sessions'") == [(1,)]
    (copy,) = tmp_path.glob("*/records-before-upgrade.sqlite3")
    with closing(sqlite3.connect(copy)) as before:
        assert before.execute("SELECT count(*) FROM records_document").fetchall() == [(3,)]
        assert not before.execute("SELECT * FROM sqlite_master WHERE name = 'django_session'").fetchall()


def test_a_backup_is_of_one_moment_while_documents_arrive(news, tmp_path):
    corpus, saved = corpus_of("main"), threading.Event()
    add_documents(corpus, documents([0]))

    def write():
        number = 0
        while not saved.wait(0.001):
            add_documents(corpus, documents([number := number + 1]))

    def save():
        try:
            database.current().save(tmp_path / "copy.sqlite3")
        finally:
            saved.set()

    at_once(write, save)
    with closing(sqlite3.connect(tmp_path / "copy.sqlite3")) as copy:
        rows, bodies = (copy.execute(f"SELECT count(*) FROM records_{t}").fetchone()[0] for t in ("document", "body"))
        assert 0 < rows == bodies < news.status().documents
        assert not copy.execute("PRAGMA foreign_key_check").fetchall()


def test_a_missing_table_is_a_fault(news):
    assert database.faults() == []
    execute(news.settings.database_url, "DROP TABLE records_tombstone")
    assert database.faults() == ["the table records_tombstone is missing"]


def test_slow_channels_leave_connections_and_the_turn_to_others(open_on_postgres, monkeypatch):
    def hang(*_):
        hanging.release()
        return "" if ending.wait(60) else "never"

    hanging, ending = threading.Semaphore(0), threading.Event()
    monkeypatch.setenv("NEWSGLASS_DATABASE_CONNECTIONS", "4")
    monkeypatch.setattr(outbox, "transmit", hang)
    with open_on_postgres() as news, ThreadPoolExecutor(8) as threads:
        channels = [models.Channel.objects.create(name=name, kind="webhook", address="").id for name in "abcdef"]
        models.Delivery.objects.bulk_create(models.Delivery(channel_id=channel) for channel in channels)
        connection.close()
        try:
            sending = [threads.submit(outbox.send_to, opened_home(), channels[0], lambda: False)]
            hanging.acquire()
            sending += [threads.submit(outbox.send_to, opened_home(), id_, lambda: False) for id_ in channels[1:]]
            hanging.acquire()
            removing = threads.submit(news.channels.remove, channels[0])
            time.sleep(0.5)
            assert threads.submit(corpus_of, "written meanwhile").result(10)
        finally:
            ending.set()
            # Unlike a server's threads, these would keep their connections.
            threads.shutdown()
        assert ([future.result() for future in sending], removing.result()) == ([1] * 6, None)


def test_a_writer_that_has_waited_too_long_is_told_why(news):
    def impatient():
        connection.cursor().execute("SET lock_timeout = 50")
        corpus_of("late")

    with transaction.atomic(), pytest.raises(DatabaseUnavailableError, match="kept busy"):
        elsewhere(impatient)


def test_statistics_do_not_quote_a_table_that_was_emptied(news, add):
    quoting = "SELECT count(*) FROM pg_stats s WHERE s::text LIKE '%quokka%'"
    add(news, [{"title": f"A quokka {number}", "text": "The quokka.", "source": "quokka"} for number in range(5)])
    execute(news.settings.database_url, "ANALYZE")
    assert execute(news.settings.database_url, quoting) != [(0,)]
    news.remove()
    assert execute(news.settings.database_url, quoting) == [(0,)]
    assert (add(news, articles(3)).added, news.check()) == (3, [])


def test_rows_are_found_by_the_index_in_a_corpus_that_the_statistics_lack(news):
    def rows_read(corpus):
        with transaction.atomic(), connection.cursor() as cursor:
            keys = [f"key {number}" for number in range(20_000)]
            columns = "corpus_id", "key", "family", "name", "support"
            database.insert("records_entity", columns, [(corpus, key, key, "", 1) for key in keys])
            asking = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = %s"
            (before,) = cursor.execute(asking, ["records_entity"]).fetchone()
            for by in ("key", "family"):
                assert len(list(rows_with("records_entity", ["id"], corpus, by, keys[:50] * 2))) == 50
            (after,) = cursor.execute(asking, ["records_entity"]).fetchone()
            cursor.execute("ANALYZE records_entity")
        return after - before

    assert rows_read(corpus_of("first")) == rows_read(corpus_of("second")) == 100
