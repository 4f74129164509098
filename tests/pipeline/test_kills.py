"""Work that was ended without warning is run again."""

import os
import shutil
import subprocess
import sys

import psutil

import newsglass
from tests.corpus import articles, contents, write_jsonl

# Copies the home just before each lasting change, a rename or a commit. Each copy is what a kill would leave there.
COPYING = """
import itertools, shutil, sys
import newsglass
from django.db.backends.base.base import BaseDatabaseWrapper

home, file, copies = sys.argv[1:]
numbers = itertools.count()

def copy():
    shutil.copytree(home, f"{copies}/{next(numbers):03}", ignore=shutil.ignore_patterns("locks", "*-shm"))

news = newsglass.open(home)
commit = BaseDatabaseWrapper._commit
BaseDatabaseWrapper._commit = lambda self: copy() or commit(self)
sys.addaudithook(lambda event, names: copy() if event == "os.rename" and str(names[0]).startswith(home) else None)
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


def test_a_kill_at_any_point_leads_to_the_same_corpus(tmp_path, empty_home):
    file = write_jsonl(tmp_path / "articles.jsonl", articles(40) + articles(40, "ru"))
    home = shutil.copytree(empty_home, tmp_path / "home")
    subprocess.run([sys.executable, "-c", COPYING, home, file, tmp_path / "killed"], check=True)
    undisturbed = finish(home, file)
    killed = sorted((tmp_path / "killed").iterdir())
    assert len(killed) > 10
    for left in killed:
        assert finish(left, file) == undisturbed, f"killed before change {left.name}"


def test_no_worker_outlives_a_killed_analysis(workspace, add):
    add(workspace, articles(400))
    script = "import sys, newsglass; news = newsglass.open(sys.argv[1]); import newsglass.store.records.segments as s; "
    script += "s.MAX_CHARACTERS = 50_000; news.analyze(progress=lambda stage, done: done and (print(), input()))"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"NEWSGLASS_WORKERS": "2"}
    with psutil.Popen([sys.executable, "-uc", script, workspace.home], env=environment, **pipes) as analysis:
        analysis.stdout.readline()
        assert len(analysis.children()) >= 2
        analysis.kill()
        # The pipe ends only when every process that inherited it has.
        assert analysis.communicate(timeout=30)[0] == b""
    assert workspace.analyze().documents == 400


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
