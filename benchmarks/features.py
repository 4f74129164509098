"""Times each feature through the command line, Python, the API and its page, on a copy of an analysed home.

    python benchmarks/features.py HOME [--only PATTERN] [--cpu] [--in-place [--token TOKEN]]

A command is a whole process, in seconds. The others are milliseconds in a running process: the first time, and for
what only reads, the second. A page is timed until its HTML has arrived. `--in-place` makes no copy and runs only what
reads, without the pages, and without the API unless a token is given. Nothing is fetched or sent. Searches and
dashboards in the browser, exports and deletion have benchmarks of their own.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import commands
import psutil

import newsglass

EXAMPLES = 2_000


@dataclass(frozen=True)
class Feature:
    """Names in braces are those of `subjects`. `api` is an address, or a method, an address and a body."""

    name: str
    command: str | None = None
    python: Callable | None = None
    api: str | tuple | None = None
    page: str | None = None


READING = [
    Feature("Help", "--help"),
    Feature("Status", "status", lambda n, s: n.status(), "status", "jobs"),
    Feature("Search", "search {word}", lambda n, s: n.select(s.word).hits(), "search?q={word}"),
    Feature("Concordance", "concordance {word}", lambda n, s: n.select(s.word).concordance(20)),
    Feature("One document", None, lambda n, s: n.document(s.document), "documents/{document}"),
    Feature("Similar documents", None, lambda n, s: n.similar(s.document), "documents/{document}/similar"),
    Feature("50 whole documents", None, lambda n, s: n.documents(range(1, 51)), "documents"),
    Feature("Timeline", None, lambda n, s: n.select(s.word).timeline(), "timeline?q={word}"),
    Feature("Facet", None, lambda n, s: n.select().facet("source"), "facets/source"),
    Feature("Topics", "export topics", lambda n, s: n.select().topics(), "topics"),
    Feature("Rising topics", None, lambda n, s: n.select().rising(), "topics/rising"),
    Feature("Models' history", "topics history", lambda n, s: n.models.history(), "topics/models", "topics/models"),
    Feature("Stories", "stories", lambda n, s: n.select().stories(), "stories"),
    Feature("One story", "story {story}", lambda n, s: n.story(s.story), "stories/{story}"),
    Feature("Today", "today", lambda n, s: n.select().today(), "today"),
    Feature("Entities", "entities list", lambda n, s: n.select().entities(limit=50), "entities"),
    Feature("Entities by name", "entities list {name}", lambda n, s: n.select().entities(name=s.name, limit=50),
            "entities?name={name}"),
    Feature("One entity", "entities show {entity}", lambda n, s: n.entities.get(s.entity), "entities/{entity}"),
    Feature("Tone towards it", "entities tone {entity} --by month",
            lambda n, s: n.select().tone_towards(s.entity).by("month"), "entities/{entity}/tone?by=month"),
    Feature("Places", "export places", lambda n, s: n.select().places(), "places"),
    Feature("Look up a place", "places find Paris", lambda n, s: n.places.find("Paris")),
    Feature("Scores by source", "scores tone --by source", lambda n, s: n.select().scores("tone").by("source"),
            "criteria/{tone}/scores?by=source"),
    Feature("Criteria", "criteria list", lambda n, s: n.criteria.validation("tone"), "criteria/{tone}", "criteria"),
    Feature("Sources", "sources list", lambda n, s: n.sources(), "sources", "sources"),
    Feature("Open alerts", "alerts list", lambda n, s: n.alerts.raised(), "alerts", "alerts"),
    Feature("Replay a month's alerts", "alerts replay --since {month}", lambda n, s: n.alerts.replay(since=s.month),
            "alerts/replay?since={month}"),
    Feature("Morning digest", "report digest", lambda n, s: n.reports.edition("digest"), "reports/0", "reports/0"),
    Feature("Users", "users list", lambda n, s: n.users.all(), None, "users"),
    Feature("Metrics", "jobs metrics", lambda n, s: n.metrics(), "metrics"),
    Feature("Count what is old", None, lambda n, s: n.delete.count_older(365)),
    Feature("Extract a page", "extract {html}", lambda n, s: newsglass.extract(s.markup),
            ("POST", "extract", lambda s: {"html": s.markup})),
    Feature("Annotate a text", "annotate {one}", lambda n, s: n.annotate([s.text]),
            ("POST", "annotate", lambda s: {"texts": [s.text]})),
    Feature("Doctor", None, lambda n, s: newsglass.doctor(n.home)),
]  # fmt: skip

WRITING = [
    Feature("Add a user", "users add first", lambda n, s: n.users.invite("second")),
    Feature("Star a document", "clips set {document} --star", lambda n, s: n.clips.set(s.document, starred=False),
            ("PUT", "clips/{document}", lambda s: {"starred": True})),
    Feature("Save a selection", "selections save first {word}",
            lambda n, s: n.selections.save("second", n.select(s.word)),
            ("POST", "selections", lambda s: {"name": "third", "q": s.word})),
    Feature("Rate all topics", "rate tone {ratings}", lambda n, s: n.criteria.rate("tone", s.values),
            ("POST", "criteria/{tone}/ratings", lambda s: {"values": s.values}), "criteria/{tone}/rate"),
    Feature("Correct a score", None, lambda n, s: n.criteria.label("tone", {s.document: 1}),
            ("POST", "criteria/{tone}/labels", lambda s: {"values": {s.document: 0}})),
    Feature("Scores after that", None, lambda n, s: n.select().scores("tone").by("source"),
            "criteria/{tone}/scores?by=source"),
    Feature("Rename an entity", "entities rename {entity} First", lambda n, s: n.entities.rename(s.entity, "Second")),
    Feature("Entities after that", None, lambda n, s: n.select().entities(limit=50), "entities"),
    Feature("Correct a place", "places correct {town} --no-place",
            lambda n, s: n.places.correct(s.country, None)),
    Feature("Places after that", None, lambda n, s: n.select().places(), "places"),
    Feature("Add an ontology", "ontology add {outline}", lambda n, s: n.ontologies.add(s.outline, "second")),
    Feature("Its concepts", "ontology tree outline", lambda n, s: n.select(ontology="outline").concepts(),
            "ontologies/concepts?ontology=outline"),
    Feature("Add an alert rule", "alerts add first", lambda n, s: n.alerts.add_rule("second"),
            ("POST", "alerts/rules", lambda s: {"name": "third"})),
    Feature("Check the rules", "alerts check", lambda n, s: n.alerts.check()),
    Feature("Make a report", "reports create first", lambda n, s: n.reports.create("second"),
            ("POST", "reports", lambda s: {"name": "third"})),
    Feature("Write it as DOCX", "report first -o {folder}/first.docx",
            lambda n, s: n.reports.write("second", f"{s.folder}/second.docx")),
    Feature("Follow a feed", "sources add http://first.invalid/feed", lambda n, s: n.follow("http://second.invalid/"),
            ("POST", "sources", lambda s: {"urls": ["http://third.invalid/feed"]})),
    Feature(f"Train on {EXAMPLES:,} texts", "classify train kinds {examples} --label kind", None, None, "classifiers"),
    Feature("Classify them", "classify predict kinds {examples}",
            lambda n, s: list(n.classifiers.predict("kinds", s.examples))),
    Feature("Classify one", None, lambda n, s: n.classifiers.load("kinds").classify(s.text),
            ("POST", "classifiers/kinds/classify", lambda s: {"text": s.text})),
    Feature("Set a policy", "policy use kinds", lambda n, s: n.policy.use("kinds"), None, "policy"),
    Feature("Decide on a page", "policy check --html {html}", lambda n, s: n.policy.decide(html=s.markup),
            ("POST", "policy/decide", lambda s: {"html": s.markup})),
    Feature("Check the stores", "check"),
    Feature("Back up", "backup {folder}/backup.zip"),
]  # fmt: skip


def subjects(home, folder):
    """What the features are tried on, taken from the corpus itself."""
    news = newsglass.open(home)
    everything = news.select()
    topics, entity = everything.topics(), everything.entities("PER", limit=1).row(0, named=True)
    ids = everything.ids()
    documents = news.documents(ids[:: max(1, len(ids) // EXAMPLES)][:EXAMPLES])
    first = next(document for document in documents if len(document["text"]) > 1000)
    themes = dict(topics.select("id", "parent").iter_rows())
    examples = [{"text": d["text"], "kind": f"theme {themes[d['topics'][0]['id']]}"} for d in documents if d["topics"]]
    markup = f"<html><title>{first['title']}</title><article><h1>{first['title']}</h1><p>{first['text']}</article>"
    values = {topic: topic % 3 - 1 for topic in themes}
    files = {
        "html": ("page.html", f'<meta charset="utf-8">{markup}'),
        "one": ("one.jsonl", json.dumps({"text": first["text"]})),
        "examples": ("examples.jsonl", "\n".join(map(json.dumps, examples))),
        "ratings": ("ratings.csv", "topic,value\n" + "".join(f"{topic},{v}\n" for topic, v in values.items())),
        "outline": ("outline.txt", "".join(f"{w[0]}\n  {w[1]}\n  {w[2]}\n" for w in topics["words"][:20])),
    }
    for name, content in files.values():
        (folder / name).write_text(content, encoding="utf-8")
    return {key: str(folder / name) for key, (name, _) in files.items()} | {
        "folder": str(folder),
        "word": topics["words"][0][0],
        "document": first["id"],
        "text": first["text"],
        "markup": markup,
        "story": everything.stories(1)["id"][0],
        "entity": entity["id"],
        "name": entity["name"].split()[-1],
        "town": everything.places("town")["id"][0],
        "country": everything.places("country")["id"][0],
        "tone": news.criteria.get("tone").id,
        "values": values,
        "month": everything.days()[1].replace(day=1).isoformat(),
    }


@contextmanager
def serving(home):
    """The address of a server that does no background work."""
    line = commands.newsglass(home, "serve", "--port", 0, "--no-background")
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http\S+/", server.stdout.readline())[0].rstrip("/")
        finally:
            server.terminate()


def processor_seconds():
    """Of this process, the commands that have ended, and the server."""
    server = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return time.process_time() + sum(os.times()[2:4]) + server


def run(line):
    done = subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{shlex.join(line)} exited with {done.returncode}: {done.stderr}")


def row(feature, news, s, ask, open_page, clock):
    def seconds(work):
        start = clock()
        work()
        return clock() - start

    def filled(address):
        return address.format(**{name: quote(str(value)) for name, value in vars(s).items()})

    def milliseconds(work, repeats):
        return " / ".join(f"{1000 * seconds(work):,.0f}" for _ in range(repeats))

    cells, repeats = ["", "", "", ""], 2 if feature in READING else 1
    if feature.command:
        line = commands.newsglass(news.home, *(word.format(**vars(s)) for word in shlex.split(feature.command)))
        cells[0] = f"{seconds(partial(run, line)):.1f}"
    if feature.python:
        cells[1] = milliseconds(partial(feature.python, news, s), repeats)
    if feature.api and ask:
        method, address, body = ("GET", feature.api, None) if isinstance(feature.api, str) else feature.api
        cells[2] = milliseconds(partial(ask, method, filled(address), body and json.dumps(body(s)).encode()), repeats)
    if feature.page and open_page:
        cells[3] = milliseconds(partial(open_page, filled(feature.page)), 2)
    return f"| {feature.name} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the features' names")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    parser.add_argument("--in-place", action="store_true")
    parser.add_argument("--token")
    options = parser.parse_args()
    clock = processor_seconds if options.cpu else time.perf_counter
    browser = build_opener(HTTPCookieProcessor, ProxyHandler({}))

    def ask(method, route, body):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        browser.open(Request(f"{address}/api/{route}", body, headers, method=method)).read()

    def open_page(page):
        browser.open(f"{address}/{page}").read()

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home = options.home if options.in_place else shutil.copytree(options.home, folder / "home")
        # In another process, so that this one has loaded nothing before it is timed.
        with ProcessPoolExecutor(1) as other:
            s = SimpleNamespace(**other.submit(subjects, home, folder).result())
        news, token = stack.enter_context(newsglass.open(home)), options.token
        if token or not options.in_place:
            address = stack.enter_context(serving(home))
        if not options.in_place:
            news.users.invite("benchmark", "administrator")
            token = news.users.issue_token("benchmark")
            open_page(news.users.link("benchmark").lstrip("/"))
        print(f"| {news.status().documents:,} documents | Command, s | Python, ms | API, ms | Page, ms |")
        print("|---|---|---|---|---|")
        for feature in READING if options.in_place else READING + WRITING:
            if re.search(options.only, feature.name):
                print(row(feature, news, s, token and ask, not options.in_place and open_page, clock), flush=True)


if __name__ == "__main__":
    main()
