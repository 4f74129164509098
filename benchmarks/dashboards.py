"""Time every page that shows figures, the exports, and the other work that is built on reports.

    python benchmarks/dashboards.py HOME [--only pages exports work] [--matching TEXT]

HOME is one that scale.py has built. A rated criterion, an ontology and two saved selections, all named after this
benchmark, are added to it if they are missing.

Pages come over HTTP from a new server once it has settled, in milliseconds. The first request of each is shown apart.
After it the page is asked for the whole corpus, and for narrow and for broad queries, of which the slowest is shown. No
address or query comes twice, and a page of one thing is of another each time, the largest among them.

An export is read and thrown away. Memory is the peak over all its processes, mapped files included.
"""

import argparse
import itertools
import time
import urllib.parse
import urllib.request
from datetime import timedelta
from pathlib import Path

import psutil
from commands import measure, milliseconds, newsglass, resident_memory, running_server, served, settle

import newsglass as library

NAME = "Benchmark"
NARROW = ["Пригожин", "метро", "virus"]
BROAD = ["в", "на OR the", "год OR said"]
FORMATS = ("jsonl", "csv", "parquet")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def set_up(news):
    if NAME not in [criterion.name for criterion in news.criteria.all()]:
        news.criteria.create(NAME)
        for shift, expert in enumerate(["first", "second"]):
            criteria = news.as_expert(expert).criteria
            criteria.rate(NAME, {id_: (id_ + shift * (id_ % 2)) % 5 / 2 - 1 for id_ in news.select().topics()["id"]})
            criteria.finish(NAME)
    if NAME not in [ontology.name for ontology in news.ontologies.all()]:
        files = sorted(Path(__file__).with_name("ontologies").glob("reported/*/*.txt"))
        news.ontologies.write(NAME, "\n".join(file.read_text(encoding="utf-8") for file in files))
    for query in ("Россия", "суд OR court"):
        if f"{NAME} {query}" not in [saved.name for saved in news.selections.all()]:
            news.selections.save(f"{NAME} {query}", news.select(query))


def addresses(news):
    """For each page, eight addresses. The second is for the whole corpus."""
    everything = news.select()

    def each(pattern, ids):
        """The largest for the whole corpus, and the next for the broad queries."""
        largest, *others = itertools.islice(itertools.cycle(ids), 8)
        return [pattern.format(urllib.parse.quote(str(id_))) for id_ in (others[-1], largest, *others[-2::-1])]

    criterion, ontology = news.criteria.get(NAME).id, news.ontologies.get(NAME).id
    saved = "&".join(f"compare={saved.id}" for saved in news.selections.all() if saved.name.startswith(NAME))
    last, topics = everything.days()[1], everything.topics()["id"]
    same = {
        "Overview": "/",
        "Topics": "/topics",
        "Stories": "/stories",
        "Stories, widest first": "/stories?sort=widest&least=1",
        "Stories, newest first": "/stories?sort=newest&least=1",
        "Entities": "/entities",
        "Map": "/map",
        "Map of all mentions": "/map?counted=place",
        "Map of countries by week": "/map?level=country&by=week",
        "Map of scores": f"/map?measure=score&criterion={criterion}",
        "Criteria": "/criteria",
        "A criterion": f"/criteria/{criterion}",
        "Its names and places": f"/criteria/{criterion}/names",
        "Its experts": f"/criteria/{criterion}/panel",
        "Labelling": f"/criteria/{criterion}/label/validation",
        "Comparison": f"/compare?{saved}",
        "Saved selections": "/selections",
        "An ontology": f"/ontologies/{ontology}?ontology={NAME}",
        "Overview of an ontology": f"/?ontology={NAME}",
        "Keyword in context": "/concordance",
        "Sources": "/sources",
        "Topic models": "/topics/models",
        "Alerts": "/alerts",
        "Jobs": "/jobs",
    }
    # The server works out the last day ahead.
    days = [last - timedelta(30 * months) for months in range(1, 9)]
    return {name: [address] * 8 for name, address in same.items()} | {
        "Today": each("/today?day={}", days),
        "Digest": each("/reports/0?until={}", days),
        "One topic": each("/topics/{}", topics),
        "One theme": each("/topics/{}", everything.themes()["id"]),
        "Rating a topic": each(f"/criteria/{criterion}/rate?item={{}}", topics),
        "One story": each("/stories/{}", everything.stories(8)["id"]),
        "One entity": each("/entities/{}", everything.entities(limit=8)["id"]),
        "Entities by name": each("/entities?name={}", ["ов", "банк", "Путин", "суд", "Trump", "ин", "son", "Иван"]),
        "One place": each("/?place={}", everything.places(mentioned=True)["id"]),
        "A document": each("/documents/{}", everything.ids()[:: 1 + everything.count() // 8]),
    }


def requests(news):
    """An exclusion that matches nothing makes each query a new one."""
    numbers = itertools.count()

    def asked(address, query):
        unique = urllib.parse.urlencode({"q": f"({query}) -unheard{next(numbers)}"})
        return f"{address}{'&' if '?' in address else '?'}{unique}" if query else address

    return {name: list(map(asked, own, ["суд", "", *NARROW, *BROAD])) for name, own in addresses(news).items()}


def pages(news, matching):
    wanted = {name: own for name, own in requests(news).items() if matching in name}
    with served(news.home) as get:
        print("\n| Page | First | Whole corpus | Narrow | Broad |\n|---|---|---|---|---|")
        for name, own in wanted.items():
            first, whole, *times = (milliseconds(get, address) for address in own)
            narrow, broad = max(times[: len(NARROW)]), max(times[len(NARROW) :])
            print(f"| {name} | {first:.0f} | {whole:.0f} | {narrow:.0f} | {broad:.0f} |", flush=True)


def exports(news, matching):
    print("\n| Export | First byte s | Wall s | Peak GB | Of which before it |\n|---|---|---|---|---|")
    for what, ending in [*(("documents", ending) for ending in FORMATS), ("stories", "jsonl")]:
        if matching in (name := f"{what}.{ending}, command"):
            wall, peak = measure(newsglass(news.home, "export", what, "--format", ending))
            print(f"| {name} | | {wall:.1f} | {peak:.2f} | |", flush=True)
    if matching in (name := "documents.jsonl, API"):
        from newsglass.store.accounts.credentials import issue_token, revoke_token
        from newsglass.store.accounts.users import first_administrator

        token = issue_token(user := first_administrator(), NAME)
        try:
            with running_server(news.home, "--no-background") as (server, address):
                download(name, psutil.Process(server.pid), f"{address}/api/export/documents", token)
        finally:
            revoke_token(user, NAME)


def download(name, server, address, token):
    settle(server)
    start, memory = time.perf_counter(), [resident_memory(server)]
    with DIRECT.open(urllib.request.Request(address, headers={"Authorization": f"Bearer {token}"})) as response:
        first = time.perf_counter() - start
        while response.read(2**24):
            memory.append(resident_memory(server))
    wall = time.perf_counter() - start
    print(f"| {name} | {first:.1f} | {wall:.1f} | {max(memory) / 1e9:.2f} | {memory[0] / 1e9:.2f} |", flush=True)


def work(news, matching):
    """In this process, twice. Nothing is sent: a replay has no channels."""
    from newsglass.reports.composed.output.files import as_file

    everything, expert = news.select(), news.as_expert("first")
    last, topic = everything.days()[1], everything.topics()["id"][0]
    values = itertools.cycle([1, topic % 5 / 2 - 1])

    def rescore():
        expert.criteria.rate(NAME, {topic: next(values)})
        news.select().scores(NAME).timeline("week")

    tasks = {
        "Digest as DOCX": lambda: as_file(news.reports.edition("digest"), "docx"),
        "Digest as XLSX": lambda: as_file(news.reports.edition("digest"), "xlsx"),
        "Rating a topic, and the scores by week": rescore,
        "Validation": lambda: news.criteria.validation(NAME),
        "Keyword in context, 100 documents": lambda: news.select(BROAD[0]).concordance(),
        "Search by an ontology": lambda: news.select(ontology=NAME).hits(),
        "Terms for an ontology": lambda: news.select(ontology=NAME).suggestions(),
        "Replaying alerts, 30 days": lambda: news.alerts.replay(since=last - timedelta(29)),
        "Search by an ontology, by cosine": lambda: news.select(ontology=NAME).hits(sort="cosine"),
    }
    print("\n| Work | First s | Again s |\n|---|---|---|")
    for name, task in tasks.items():
        if matching in name:
            first, again = (milliseconds(lambda _, task=task: task(), None) / 1000 for _ in range(2))
            print(f"| {name} | {first:.2f} | {again:.2f} |", flush=True)


def main():
    parts = {part.__name__: part for part in (pages, exports, work)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--matching", default="", help="only the lines whose name has this text")
    options = parser.parse_args()
    with library.open(options.home) as news:
        set_up(news)
        print(f"## {news.status().documents:,} documents")
        for name in options.only:
            parts[name](news, options.matching)


if __name__ == "__main__":
    main()
