"""A process is ended without warning at one point after another, and the work is then run again."""

import shutil
import subprocess
import sys

import pytest

import newsglass
from tests.corpus import articles, contents, write_jsonl

# Ends the process just before its n-th lasting change: a rename or a commit.
DYING = """
import itertools, os, sys
import newsglass
from django.db.backends.base.base import BaseDatabaseWrapper

home, file, fatal = sys.argv[1:]
changes = itertools.count(1)

def change():
    if next(changes) == int(fatal):
        os._exit(9)

news = newsglass.open(home)
commit = BaseDatabaseWrapper._commit
BaseDatabaseWrapper._commit = lambda self: change() or commit(self)
sys.addaudithook(lambda event, names: change() if event == "os.rename" and str(names[0]).startswith(home) else None)
news.import_files(file)
news.analyze(topics=4)
"""


def finish(home, file):
    with newsglass.open(home) as news:
        assert news.check() == []
        news.import_files(file)
        news.analyze(topics=4)
        assert news.check() == []
        assert "running" not in [job.state for job in news.jobs.recent()]
        return contents(news), [(hit.id, hit.score) for hit in news.select("flood OR паводок").hits()]


@pytest.mark.parametrize("first", [1, 2])
def test_a_kill_at_any_point_leads_to_the_same_corpus(tmp_path, empty_home, first):
    file = write_jsonl(tmp_path / "articles.jsonl", articles(40) + articles(40, "ru"))
    undisturbed = finish(shutil.copytree(empty_home, tmp_path / "undisturbed"), file)
    for fatal in range(first, 100, 2):
        home = shutil.copytree(empty_home, tmp_path / f"killed-{fatal}")
        status = subprocess.run([sys.executable, "-c", DYING, home, file, str(fatal)], check=False).returncode
        if status == 0:
            break
        assert status == 9
        assert finish(home, file) == undisturbed, f"killed at change {fatal}"
    assert 10 < fatal < 98


def test_a_kill_while_the_home_is_created_leaves_one_that_opens(tmp_path):
    dying = """if True:
        import os, sys, newsglass
        from django.db.migrations.recorder import MigrationRecorder
        record = MigrationRecorder.record_applied
        MigrationRecorder.record_applied = lambda *called: os._exit(9) if "records" in called else record(*called)
        newsglass.open(sys.argv[1])
    """
    assert subprocess.run([sys.executable, "-c", dying, tmp_path], check=False).returncode == 9
    with newsglass.open(tmp_path) as news:
        assert news.status().documents == 0
