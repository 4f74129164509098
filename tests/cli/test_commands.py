import json
import os
import re
import subprocess
import sys

import pytest

from tests.corpus import articles, write_jsonl


def rows(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def test_from_a_file_to_search_and_export(command, tmp_path):
    imported = command("import", write_jsonl(tmp_path / "новости.jsonl", articles(40, "ru")))
    assert "text=text" in imported.stdout
    assert "40 added, 0 already known, 0 rejected" in imported.stdout
    assert rows(command("status", "--json"))[0].items() >= {"documents": 40, "pending": 40, "sources": 3}.items()
    assert "40 documents analysed (40 new), 4 topics" in command("analyze", "--topics", 4).stdout
    hits = rows(command("search", "паводками", "--json", "--limit", 3, "--tag", "floods"))
    assert [hit.keys() >= {"id", "external_id", "title", "url", "score"} for hit in hits] == [True] * 3
    (first, *_) = rows(command("export", "documents", "--query", "паводок", "--since", "2024-03-01"))
    assert list(first) == [
        *["id", "external_id", "title", "text", "url", "source", "authors", "tags", "published", "language"],
        *["fields", "topics", "story", "reprint_of", "scores", "entities", "places", "categories"],
    ]
    topics = {topic["id"]: topic for topic in rows(command("export", "topics"))}
    topic = topics[first["topics"][0]["id"]]
    assert (topic["level"], topics[topic["parent"]]["level"]) == ("topic", "theme")
    assert "паводок" in topic["words"]
    assert command("search", "--count", "--topic", topic["id"]).stdout == f"{topic['documents']}\n"


def test_backup_restore_check_and_rebuild(analysed, command, tmp_path):
    assert command("backup", tmp_path / "backup.zip").returncode == 0
    analysed.close()
    new = tmp_path / "new"
    assert command("restore", tmp_path / "backup.zip", home=new).returncode == 0
    next(new.glob("derived/*/index-*/meta.json")).unlink()
    assert command("check", home=new).returncode == 1
    assert command("rebuild", home=new).returncode == 0
    assert command("check", home=new).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "missing.csv"], "missing.csv"),
        (["import", ".", "--column", "body"], "ROLE=NAME"),
        (["search", "--since", "soon"], "not a date"),
        (["export", "documents", "--output", "no/such/folder.csv"], "folder does not exist"),
        (["export", "everything"], "everything"),
    ],
)
def test_bad_usage_exits_2_with_a_message(workspace, command, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    done = command(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_slip_does_not_empty_an_earlier_export(workspace, add, command, tmp_path):
    add(workspace, articles(3))
    file = tmp_path / "earlier.jsonl"
    file.write_text("precious")
    assert command("--corpus", "typo", "export", "documents", "--output", file).returncode == 2
    assert command("export", "documents", "--since", "2000", "--output", file).returncode == 2
    assert file.read_text() == "precious"


def test_a_dry_run_shows_the_mapping_and_stores_nothing(workspace, command, tmp_path):
    file = tmp_path / "news.csv"
    file.write_text("a,b\n" + f"The river has flooded three villages in the north,{'It rained all week. ' * 20}\n" * 3)
    assert "title=a, text=b" in command("import", file, "--dry-run").stdout
    assert workspace.corpora() == []


def test_a_documents_text_cannot_command_the_terminal(workspace, add, command):
    add(workspace, [{"title": "Alarm \x1b]0;owned\x07 [bold]", "text": "alarm \x9b2J"}])
    workspace.analyze()
    shown = command("search", "alarm").stdout
    assert "[bold]" in shown
    assert not re.search("[\x1b\x07\x9b]", shown)


def test_a_closed_pipe_ends_an_export_quietly(analysed):
    line = [sys.executable, "-m", "newsglass", "--home", analysed.home, "export", "documents"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_help_loads_nothing_heavy_and_creates_no_home(tmp_path):
    line = [sys.executable, "-X", "importtime", "-m", "newsglass", "--home", tmp_path / "home", "--help"]
    loaded = set(re.findall(r"\| +(\w+)", subprocess.run(line, capture_output=True, text=True, check=True).stderr))
    assert "typer" in loaded
    assert not loaded & {"django", "numpy", "polars", "pydantic", "rich"}
    assert not (tmp_path / "home").exists()


def test_times_are_printed_in_the_zone_of_the_home(analysed, command, monkeypatch):
    analysed.models.set_schedule("weekly")
    analysed.close()
    monkeypatch.setenv("NEWSGLASS_TIME_ZONE", "Asia/Tokyo")
    for arguments in ("jobs list", "jobs log 1", "jobs schedules", "topics history", "topics schedule"):
        assert " JST" in command(*arguments.split()).stdout


def test_status_loads_no_library_for_tables(workspace, program):
    imported = program("status", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "newsglass.jobs.status" in imported
    assert not re.findall(r"\| +(polars|pyarrow|numpy|loky)$", imported, re.MULTILINE)
