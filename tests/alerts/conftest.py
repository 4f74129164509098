import shutil

import pytest

import newsglass
from tests.corpus import write_jsonl
from tests.quiet_weeks import quiet_weeks
from tests.web.conftest import visit  # noqa: F401


@pytest.fixture(scope="session")
def quiet_home(tmp_path_factory, empty_home):
    folder = tmp_path_factory.mktemp("quiet")
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.import_files(write_jsonl(folder / "articles.jsonl", quiet_weeks()))
        news.analyze(topics=4)
        return news.home


@pytest.fixture
def quiet(open_crawling, quiet_home):
    """Three weeks up to yesterday in which nothing happens. It may send to loopback addresses."""
    return open_crawling(quiet_home)


@pytest.fixture
def arrive(quiet, add):
    def import_and_analyse(rows):
        add(quiet, rows)
        quiet.analyze()

    return import_and_analyse
