"""Runs each page's examples in order, as a reader would who copies them into one terminal."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import threading
import tomllib
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import urlsplit
from wsgiref.simple_server import make_server

import pytest
import yaml

import newsglass
from newsglass import store
from newsglass.settings import load_settings
from newsglass.web.application import create_application
from tests import terminal
from tests.corpus import write_jsonl
from tests.manual import inputs
from tests.manual.pages import PAGES, examples
from tests.receivers import Hook, Mailbox
from tests.site import Site

RUN = {page: [e for e in examples(page) if not e.why_not_run and e.language != "text"] for page in PAGES}
ADDRESS = re.compile(r"\w+://[^\s'\"]+")
# An example that succeeds and finds or loads nothing would teach nothing.
NOTHING = re.compile(r"^0$|^0 (of \d+ |added|\w+ loaded)|Wrote 0 rows|[1-9]\d* rejected", re.MULTILINE)


class Reader:
    """A reader's terminal and Python session, in which every address leads to a server on the loopback interface."""

    def __init__(self, servers, monkeypatch):
        self.servers, self.monkeypatch = servers, monkeypatch
        self.names = {}
        self.site = cache(lambda host: inputs.fill(self._closed_at_the_end(Site("127.0.0.1"))))

    def _closed_at_the_end(self, site):
        self.servers.callback(site.close)
        return site

    @cached_property
    def hook(self):
        return self.servers.enter_context(Hook())

    @cached_property
    def web_app(self):
        server = self.servers.enter_context(make_server("127.0.0.1", 0, create_application(newsglass.open())))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.servers.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    def redirected(self, match):
        address = urlsplit(match[0])
        rest = match[0].partition(address.netloc)[2]
        if address.netloc == "127.0.0.1:8000":
            return self.web_app + rest
        assert re.fullmatch(r"(\w+\.)?example\.org", address.hostname), f"{match[0]} has no stand-in"
        if address.scheme == "mailtos":
            return self.servers.enter_context(Mailbox()).address
        return self.hook.address if address.path == "/hook" else self.site(address.hostname).url + rest

    def sh(self, example):
        for line in example.lines:
            if kept := re.fullmatch(r"(\w+)=\$\((.*)\)", line):
                self.monkeypatch.setenv(kept[1], self.run(kept[2]).strip())
            else:
                self.run(line)

    def run(self, line):
        line = os.path.expandvars(ADDRESS.sub(self.redirected, line)).replace(" /var/lib/", " ")
        program, *words = shlex.split(line, comments=True)
        assert not [word for word in words if word.startswith(("/", "~"))], f"{line} leaves the working folder"
        if program == "curl":
            return subprocess.run(["curl", "--disable", "--fail", *words], capture_output=True, check=True).stdout
        assert program == "newsglass", f"{line} cannot be run: mark its example as not run"
        files = {sign: Path(words.pop(words.index(sign) + 1)) for sign in "<>" if sign in words}
        words = [word for word in words if word not in files]
        printed, shown = terminal.run(words, files["<"].read_bytes()) if "<" in files else terminal.run(words)
        assert not NOTHING.search(shown), f"{line}\n{shown}"
        if ">" in files:
            assert printed
            files[">"].write_text(printed, encoding="utf-8")
        return printed

    def python(self, example):
        exec(ADDRESS.sub(self.redirected, example.text), self.names)

    def toml(self, example):
        """Settings are only read, since some of them name servers."""
        if "project" not in tomllib.loads(example.text):
            Path("newsglass.toml").write_text(example.text, encoding="utf-8")
            load_settings(Path.cwd())

    def yaml(self, example):
        assert yaml.safe_load(example.text)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, empty_home):
    """A working folder with the files that the examples name, and an analysed home."""
    folder = tmp_path_factory.mktemp("manual")
    inputs.write_files(folder)
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.import_files(write_jsonl(folder / "corpus.jsonl", inputs.corpus()))
        news.analyze(topics=5)
        news.users.invite("admin", "administrator")
    return folder


@pytest.fixture
def reader(prepared, tmp_path, monkeypatch):
    folder = shutil.copytree(prepared, tmp_path / "work")
    monkeypatch.chdir(folder)
    settings = {"home": folder / "home", "private_networks": "127.0.0.1/32", "crawl_delay": 0, "workers": 1}
    for name, value in settings.items():
        monkeypatch.setenv(f"NEWSGLASS_{name.upper()}", str(value))
    monkeypatch.setattr("newsglass.web.server.serve", lambda *arguments, **options: None)
    monkeypatch.setattr("newsglass.cli.serving._for_serving", lambda news: news)

    def resolve(host, *arguments, real=socket.getaddrinfo, **options):
        assert host == "127.0.0.1", f"An example tried to reach {host}"
        return real(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    with ExitStack() as servers:
        yield Reader(servers, monkeypatch)
    if store.home._open:
        store.home._open.close()


def install_plugins(monkeypatch, entry_points):
    about = Path("examples/verse/plugins-1.dist-info")
    about.mkdir()
    (about / "METADATA").write_text("Name: plugins\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[newsglass.steps]\n" + "\n".join(map("=".join, entry_points.items())))
    monkeypatch.syspath_prepend(about.parent.resolve())


def rate_as_on_the_screen():
    with newsglass.open() as news:
        for expert in map(news.as_expert, ("ann", "bob")):
            expert.criteria.rate("importance", {topic: topic % 2 for topic in news.select().topics()["id"]})
            expert.criteria.finish("importance")


@pytest.mark.parametrize("page", [page for page in RUN if RUN[page]])
def test_the_examples_run(page, reader, empty_home, monkeypatch):
    text = "".join(example.text for example in RUN[page])
    if page == "tutorial":
        shutil.rmtree("home")
        inputs.write_sample(shutil.copytree(empty_home, Path("home")))
    elif "Desk" in text:
        reader.run("newsglass channels add Desk https://example.org/hook")
    for home in re.findall(r"\w+-home", text):
        shutil.copytree(empty_home, home)
    if "feeds.opml" in text:
        inputs.write_opml(Path.cwd(), reader.site("feeds.example.org"))
    if page == "plugins":
        [declared] = [tomllib.loads(example.text) for example in RUN[page] if example.language == "toml"]
        install_plugins(monkeypatch, declared["project"]["entry-points"]["newsglass.steps"])

    for example in RUN[page]:
        if page == "tutorial" and example.text.startswith("newsglass scores"):
            rate_as_on_the_screen()
        getattr(reader, example.language)(example)


def test_the_plugins_in_the_manual_do_what_it_says(reader, monkeypatch):
    written = [example.text for example in RUN["plugins"] if example.language == "python"]
    for name, text in zip(("adding", "replacing"), written, strict=True):
        Path(f"examples/verse/{name}_a_step.py").write_text(text, encoding="utf-8")
    install_plugins(monkeypatch, {name: f"{name}_a_step:STEP" for name in ("adding", "replacing")})
    with newsglass.open(corpus="poems") as news:
        news.import_files(write_jsonl(Path("poem.jsonl"), [{"text": "Белеет парус одинокой", "tags": ["Море"]}]))
        news.analyze()
        assert [document["fields"] for document in news.select().documents()] == [{"syllables": 9}]
        assert news.select().facet("tag")["value"].to_list() == ["море"]
