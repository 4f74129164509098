import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack

import pytest
from hypothesis import settings
from typer.testing import CliRunner

import newsglass
from newsglass import store
from newsglass.cli import main
from tests.corpus import articles, named_articles, placed_articles, toned_articles, write_jsonl
from tests.events import events, notices
from tests.receivers import Hook, Mailbox
from tests.servers.airflow import Airflow
from tests.servers.cluster import Cluster
from tests.servers.opensearch import OpenSearch
from tests.servers.postgres import Postgres, create_database
from tests.servers.redis import Redis
from tests.site import Site

pytest_plugins = ["tests.savings"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# The developer's own home and settings stay out of the tests.
for name in [name for name in os.environ if name.startswith("NEWSGLASS_") or name.lower().endswith("_proxy")]:
    del os.environ[name]


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--cluster", action="store_true", help="keep every home in PostgreSQL and OpenSearch")
    parser.addoption("--postgres", action="store_true", help="keep every home's records in PostgreSQL")
    parser.addoption("--search-url", help="with --cluster, use this OpenSearch instead of starting one")


def pytest_configure(config):
    config.addinivalue_line("markers", "embedded: about SQLite or Tantivy themselves, so --cluster leaves it out")
    if config.getoption("--cluster") or config.getoption("--postgres"):
        config.pluginmanager.register(Cluster(config), "cluster")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"skipped, with --no-skips: {report.longrepr}"
    return report


def pytest_sessionstart(session):
    # Test modules import the records' models, which needs Django to have been configured.
    with tempfile.TemporaryDirectory() as folder:
        newsglass.open(folder).close()


@pytest.fixture(autouse=True)
def same_environment_afterwards(monkeypatch):
    """Starting a server withdraws this allowance, and Playwright's event loop needs it."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")


@pytest.fixture(scope="session")
def postgres():
    """`postgres.new_database()` is the address of an empty database. A test that stops a server starts it again."""
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_template(postgres, tmp_path_factory):
    """The folder and the database of an empty home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEWSGLASS_DATABASE_URL", url := postgres.new_database())
        with newsglass.open(tmp_path_factory.mktemp("on-postgres")) as news:
            return news.home, url.rpartition("/")[2]


@pytest.fixture
def open_on_postgres(postgres, postgres_template, tmp_path, monkeypatch):
    """`open_on_postgres()` opens an empty home on the server `postgres`."""
    folder, template = postgres_template

    def open_home(name="home"):
        monkeypatch.setenv("NEWSGLASS_DATABASE_URL", create_database(postgres.url(), template))
        return newsglass.open(shutil.copytree(folder, tmp_path / name))

    return open_home


@pytest.fixture(scope="session")
def opensearch():
    with OpenSearch() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def airflow(postgres, redis, opensearch, pytestconfig):
    """With two workers. `with airflow.open(**settings) as news` is an empty home that it works for."""
    with Airflow(postgres, redis, opensearch.url(), dags=pytestconfig.rootpath / "examples" / "dags") as stack:
        yield stack


@pytest.fixture(scope="session")
def empty_home(tmp_path_factory):
    """A home to copy, which is quicker than migrating a new one."""
    with newsglass.open(tmp_path_factory.mktemp("empty")) as news:
        return news.home


@pytest.fixture(scope="session")
def analysed_home(tmp_path_factory, empty_home):
    folder = tmp_path_factory.mktemp("analysed")
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.import_files(write_jsonl(folder / "articles.jsonl", articles()))
        news.analyze(topics=4)
        news.criteria.delete("tone")
        return news.home


@pytest.fixture
def workspace(tmp_path, empty_home):
    """An empty home."""
    with newsglass.open(shutil.copytree(empty_home, tmp_path / "home")) as news:
        yield news


@pytest.fixture
def analysed(tmp_path, analysed_home):
    """A home with `articles()` in four topics, and no criterion."""
    with newsglass.open(shutil.copytree(analysed_home, tmp_path / "home")) as news:
        yield news


@pytest.fixture(scope="session")
def named_home(tmp_path_factory, empty_home):
    folder = tmp_path_factory.mktemp("named")
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.import_files(write_jsonl(folder / "articles.jsonl", named_articles()))
        news.analyze()
        return news.home


@pytest.fixture
def named(tmp_path, named_home):
    """A home with `named_articles()`."""
    with newsglass.open(shutil.copytree(named_home, tmp_path / "home")) as news:
        yield news


@pytest.fixture(scope="session")
def placed_home(tmp_path_factory, empty_home):
    folder = tmp_path_factory.mktemp("placed")
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.import_files(write_jsonl(folder / "articles.jsonl", placed_articles()))
        news.analyze()
        return news.home


@pytest.fixture
def placed(tmp_path, placed_home):
    """A home with `placed_articles()`."""
    with newsglass.open(shutil.copytree(placed_home, tmp_path / "home")) as news:
        yield news


@pytest.fixture(scope="session")
def toned_home(tmp_path_factory, empty_home):
    folder = tmp_path_factory.mktemp("toned")
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.import_files(write_jsonl(folder / "articles.jsonl", toned_articles()))
        news.analyze()
        return news.home


@pytest.fixture
def toned(tmp_path, toned_home):
    """A home with `toned_articles()`."""
    with newsglass.open(shutil.copytree(toned_home, tmp_path / "home")) as news:
        yield news


@pytest.fixture
def add(tmp_path):
    """`add(news, rows)` imports rows."""
    numbers = itertools.count()
    return lambda news, rows: news.import_files(write_jsonl(tmp_path / f"rows-{next(numbers)}.jsonl", rows))


@pytest.fixture
def command(tmp_path, monkeypatch):
    """`command(*arguments)` is `program` run in this process, where the models are already loaded."""

    def run(*arguments, home=tmp_path / "home", input=None):
        line = ["newsglass", "--home", str(home), *map(str, arguments)]
        monkeypatch.setattr(sys, "argv", line)
        was_open = store.home._open
        with CliRunner().isolation(input) as (output, errors, _):
            with pytest.raises(SystemExit) as ended:
                main()
            sys.stdout.flush()
            sys.stderr.flush()
            printed = output.getvalue().decode(), errors.getvalue().decode()
        if store.home._open and not was_open:
            store.home._open.close()
        return subprocess.CompletedProcess(line, ended.value.code, *printed)

    return run


@pytest.fixture
def printed(command):
    """`printed(*arguments)` is the output of a `command` that succeeds."""

    def run(*arguments, **options):
        done = command(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def program(tmp_path, pytestconfig):
    """`program(*arguments)` runs the real command line on the same home as the fixtures above."""

    def run(*arguments, home=tmp_path / "home", **options):
        if cluster := pytestconfig.pluginmanager.get_plugin("cluster"):
            cluster.point_at(home)
        line = [sys.executable, "-m", "newsglass", "--home", home, *map(str, arguments)]
        return subprocess.run(line, capture_output=True, encoding="utf-8", timeout=120, check=False, **options)

    return run


@pytest.fixture
def serve_site():
    """`serve_site(address)` starts a news site on a loopback address."""
    sites = []

    def start(address="127.0.0.1", tls=None):
        sites.append(Site(address, tls))
        return sites[-1]

    yield start
    for started in sites:
        started.close()


@pytest.fixture
def site(serve_site):
    return serve_site()


@pytest.fixture
def mailbox():
    with Mailbox() as started:
        yield started


@pytest.fixture
def hook():
    with Hook() as started:
        yield started


@pytest.fixture
def open_crawling(tmp_path, empty_home, monkeypatch):
    """`open_crawling(**settings)` opens a home that may crawl loopback sites without delay."""
    with ExitStack() as stack:

        def open_home(template=empty_home, **settings):
            for name, value in ({"private_networks": "127.0.0.0/8", "crawl_delay": 0, "workers": 1} | settings).items():
                monkeypatch.setenv(f"NEWSGLASS_{name.upper()}", str(value))
            return stack.enter_context(newsglass.open(shutil.copytree(template, tmp_path / "home")))

        yield open_home


@pytest.fixture
def crawling(open_crawling):
    return open_crawling()


@pytest.fixture(scope="session")
def eventful_home(tmp_path_factory, empty_home):
    folder = tmp_path_factory.mktemp("eventful")
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.import_files(write_jsonl(folder / "articles.jsonl", events() + notices()))
        news.analyze()
        return news.home


@pytest.fixture
def eventful(tmp_path, eventful_home):
    """A home with `events()` and `notices()`."""
    with newsglass.open(shutil.copytree(eventful_home, tmp_path / "home")) as news:
        yield news


@pytest.fixture(scope="session")
def policed_home(tmp_path_factory, empty_home):
    folder = tmp_path_factory.mktemp("policed")
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.classifiers.train("subjects", write_jsonl(folder / "rows.jsonl", articles(80)), label="subject", seconds=1)
        news.policy.use("subjects")
        news.policy.set_group("pupils", ["ann", "10.1.0.0/16"], {"football": "deny", "banks": "warn"})
        news.policy.set_group("staff", ["bob", "10.1.2.3"])
        return news.home


@pytest.fixture
def policed(open_crawling, policed_home, site):
    """A home whose pupils are denied football and warned of banks. `site` has a page at `/SUBJECT`."""
    for number, row in enumerate(articles(4, start=200), 200):
        site.publish(number, f"/{row['subject']}")
    return open_crawling(policed_home)


def pytest_collection_modifyitems(items):
    for item in items:
        if {"open_app", "postgres", "opensearch", "redis"} & set(item.fixturenames):
            item.add_marker("server")
