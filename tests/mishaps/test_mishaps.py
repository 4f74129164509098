"""Kills, a full disk and other processes leave a home that opens and has all that was acknowledged.

`KILLS=100` and `FULL_DISKS=40` set the number of rounds; `KILLS` also races every course.
With `SMALL_DISK`, the folder of an empty file system of
about 64 MB, that is really filled; otherwise writes fail by a limit on the process.
"""

import itertools
import os
import random
import shutil
import tarfile
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest import mock

import pytest

import newsglass
from tests.corpus import contents
from tests.mishaps import victim
from tests.mishaps.courses import COURSES, before_each_write, holdings, work, write_files
from tests.mishaps.forking import fork
from tests.site import Site, rss

pytestmark = pytest.mark.embedded

SETTINGS = {"NEWSGLASS_PRIVATE_NETWORKS": "127.0.0.0/8", "NEWSGLASS_CRAWL_DELAY": "0"}
SMALL_DISK = os.environ.get("SMALL_DISK")


def rounds(variable, default):
    return list(enumerate(itertools.islice(itertools.cycle(COURSES), int(os.environ.get(variable, default)))))


@dataclass
class Trial:
    """A course, and how it goes when nothing happens."""

    course: str
    template: Path
    given: dict
    writes: int
    # Before the first act, and after each.
    stages: list
    result: object = None

    def home(self, folder):
        return shutil.copytree(self.template, folder / "home")

    def start(self, home, mishap=None, moment=None):
        process, pipe = fork(victim.suffer, home, self.course, self.given, mishap, moment)
        assert pipe.recv() == "ready"
        return process, pipe

    def outcome(self, news):
        # A crawl numbers its documents as they come, and exporting the others is slow.
        return holdings(news), contents(news) if self.course not in ("crawl", "import", "migration") else None

    def recover(self, home, acknowledged):
        """The act that was under way may have happened wholly, partly or not at all."""
        before, after = self.stages[acknowledged], self.stages[min(acknowledged + 1, len(self.stages) - 1)]
        with newsglass.open(home) as news:
            assert news.check() == []
            found = holdings(news)
            assert not (before & after) - found
            assert not found - (before | after)
            assert "running" not in [job.state for job in news.jobs.recent()]
        work(home, self.course, self.given, lambda _: None, start=acknowledged)
        with newsglass.open(home) as news:
            assert news.check() == []
            assert self.outcome(news) == self.result


@pytest.fixture(scope="module")
def trials(tmp_path_factory, empty_home, analysed_home):
    folder, site = tmp_path_factory.mktemp("given"), Site("127.0.0.1")
    write_files(folder)
    site["/first"], site["/second"] = (rss(*map(site.publish, range(start, start + 5))) for start in (0, 3))
    with tarfile.open(min(Path(__file__).parents[1].glob("homes/*.tar.xz"))) as archive:
        archive.extractall(folder, filter="data")
    homes = {"empty": empty_home, "analysed": analysed_home, "released": folder / "home"}
    homes["none"] = tmp_path_factory.mktemp("none")

    @cache
    def undisturbed(course):
        # Lanes need two workers. With two, a crawl would start processes.
        settings = SETTINGS | {"NEWSGLASS_WORKERS": "1" if course == "crawl" else "2"}
        trial = Trial(
            course, homes[COURSES[course][0]], {"folder": folder, "site": site.url, "settings": settings}, 0, []
        )
        os.environ.update(settings)
        home, writes = trial.home(tmp_path_factory.mktemp("undisturbed")), itertools.count()
        with before_each_write(writes.__next__):
            with newsglass.open(home) as news:
                trial.stages.append(holdings(news))
            work(home, course, trial.given, lambda news: trial.stages.append(holdings(news)))
        with newsglass.open(home) as news:
            trial.writes, trial.result = next(writes), trial.outcome(news)
        return trial

    def trial_of(course):
        trial = undisturbed(course)
        os.environ.update(trial.given["settings"])
        return trial

    with mock.patch.dict(os.environ):
        yield trial_of
    site.close()


def hear_out(process, pipe, delay=0):
    """All that it sends until it is gone."""
    heard = []
    try:
        while pipe.poll(300):
            heard.append(pipe.recv())
            if heard[-1] == "kill me":
                time.sleep(delay)
                process.kill()
        pytest.fail("The work hangs.")
    except EOFError:
        return heard
    finally:
        process.kill()
        process.join()


@pytest.mark.parametrize(("seed", "course"), rounds("KILLS", 5))
def test_a_kill_loses_nothing(trials, tmp_path, seed, course):
    trial, rng = trials(course), random.Random(seed)
    # A moment so late that the work ends first is drawn again.
    for attempt in range(10):
        home = trial.home(tmp_path / str(attempt))
        process, pipe = trial.start(
            home, rng.choice([victim.die, victim.ask_to_be_killed]), rng.randrange(trial.writes)
        )
        pipe.send("start")
        heard = hear_out(process, pipe, rng.uniform(0, 0.02))
        if "ended" not in heard:
            break
    assert process.exitcode == -9
    assert set(heard) <= {"done", "kill me"}
    trial.recover(home, heard.count("done"))


@pytest.mark.parametrize(("seed", "course"), rounds("FULL_DISKS", 7))
def test_a_full_disk_is_named_and_loses_nothing(trials, tmp_path, seed, course):
    trial, mishap = trials(course), victim.fill_the_disk if SMALL_DISK else victim.forbid_writing
    with tempfile.TemporaryDirectory(dir=SMALL_DISK or tmp_path) as folder:
        home = trial.home(Path(folder))
        process, pipe = trial.start(home, mishap, random.Random(f"disk {seed}").randrange(trial.writes * 3 // 4))
        pipe.send("start")
        *acknowledged, message = hear_out(process, pipe)
        # On a real disk, what is left to write may fit into what the work itself frees.
        assert "room" in message or "No space" in message or (SMALL_DISK and message == "ended")
        (home.parent / "filler").unlink(missing_ok=True)
        trial.recover(home, len(acknowledged))


@pytest.mark.parametrize("course", COURSES if "KILLS" in os.environ else ["migration"])
def test_the_same_work_started_twice_at_once_is_done_once(trials, tmp_path, course):
    trial = trials(course)
    home = trial.home(tmp_path)
    both = [trial.start(home) for _ in range(2)]
    for _, pipe in both:
        pipe.send("start")
    assert [hear_out(*each)[-1] for each in both] == ["ended", "ended"]
    with newsglass.open(home) as news:
        assert news.check() == []
        # One may have gone back to the first model before the other asks for a new one.
        assert holdings(news) - {("model", 3)} == trial.stages[-1] - {("model", 3)}


@pytest.mark.parametrize("course", COURSES if "KILLS" in os.environ else ["import"])
def test_a_backup_is_whole_while_another_process_writes(trials, tmp_path, empty_home, course):
    trial = trials(course)
    home, backups = trial.home(tmp_path), []
    process, pipe = trial.start(home)
    pipe.send("start")
    with newsglass.open(home) as news:
        acknowledged, message = 0, None
        while message != "ended":
            backups.append((tmp_path / f"{len(backups)}.zip", acknowledged))
            news.backup(backups[-1][0])
            if pipe.poll(0.2):
                message = pipe.recv()
                assert message in ("done", "ended")
                acknowledged += message == "done"
    process.join()
    backup, acknowledged = backups[len(backups) * 2 // 3]
    with newsglass.open(shutil.copytree(empty_home, tmp_path / "restored")) as news:
        news.restore(backup)
        assert news.check() == []
        assert not set.intersection(*trial.stages[acknowledged:]) - holdings(news)
