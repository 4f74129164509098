"""Time a generated corpus of any size: its analysis, 3,000 new documents on top, and searching it.

    python benchmarks/scale.py DATA 1500000 FOLDER [--days 1095] [--only build add pages]

The corpus and the home stay in FOLDER, about 18 KB a document, and a later run goes on with them: it builds nothing
again, and adds the next 3,000 documents. Memory is the sum over all processes, mapped files included. Searches go over
HTTP to a server that has settled, as the whole page with its chart and facets, and through the API. No query is asked
twice. Half of them have a filter, and a third are sorted by date. dashboards.py times the other pages.
"""

import argparse
import re
import subprocess
import sys
import time
import urllib.parse
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from commands import analysis_by_step, measure, milliseconds, newsglass, served

from newsglass import open as open_home

PARTS = ("build", "add", "pages")
# From a rare name to a word that most documents have.
WORDS = """
    Пригожин метро суд Петербург Россия полиция школа цена Путин Зенит аэропорт больница губернатор банк пожар
    Казахстан нефть выборы Москва дорога Trump court oil China bank election virus police market company
    в на что год который the said of не по
"""
SHAPES = ["{0}", "{0} OR {1}", "{0} {1}", "{0} -{1}", "title:{0}"]
PHRASES = ['"уборка снега"', '"White House"', '"в том числе"', '"уголовное дело"', "мобилиз*", "econom*"]
PAIRS = """
    в году, по данным, уголовное дело, губернатор Петербурга, цены нефть, Путин заявил, суд приговорил, не будет,
    said the, of the, Trump election, oil prices, на улице, police said, рост цен, пожар доме
"""
LONGER = """
    в том числе, на территории России, по словам губернатора, возбуждено уголовное дело, the White House, в этом году,
    one of the, суд арестовал мужчину, Trump said China, как сообщили в
"""
PREFIXES = "мобилиз econom пол при гос elect нефт петерб про com рос школ inter суд бан mark"
REQUESTS = 20


def generate(options, name, batch=0):
    """In a process of its own, which gives its memory back."""
    file, unfinished = options.folder / name, options.folder / "partial"
    if not file.exists():
        script = [
            sys.executable,
            Path(__file__).with_name("generating.py"),
            options.data,
            str(options.size),
            unfinished,
        ]
        subprocess.run([*script, "--days", str(options.days), "--batch", str(batch)], check=True)
        unfinished.rename(file)
    return file


def load(title, home, file, documents, *arguments):
    print(f"\n## {title}\n", flush=True)
    figures = {"import": measure(newsglass(home, "import", file))}
    figures["analyze"] = measure(analysis_by_step(home, *arguments), stdout=None)
    walls, peaks = zip(*figures.values(), strict=True)
    print("| | Wall s | ms a document | Peak GB |\n|---|---|---|---|")
    for name, (wall, peak) in [*figures.items(), ("both", (sum(walls), max(peaks)))]:
        print(f"| {name} | {wall:.1f} | {1000 * wall / documents:.2f} | {peak:.2f} |", flush=True)


def build(options, home):
    if not (done := options.folder / "built").exists():
        title = f"{options.size:,} documents" + ", going on from an earlier run" * home.exists()
        load(title, home, generate(options, "corpus.jsonl"), options.size, "--topics", options.topics)
        done.touch()


def add(options, home):
    batch = 1 + len(list(options.folder.glob("batch-*.jsonl")))
    load(f"3,000 new documents, batch {batch}", home, generate(options, f"batch-{batch}.jsonl", batch), 3000)


def queries():
    """No two the same."""
    words, random = WORDS.split(), np.random.default_rng(0)
    drawn = (random.choice(SHAPES).format(*random.choice(words, 2, replace=False)) for _ in range(5000))
    return iter(dict.fromkeys([next(drawn), *PHRASES, *drawn]))


def searches():
    """For each kind, enough different queries for the page and the API."""
    random, words = np.random.default_rng(1), WORDS.split()
    pairs, longer = ([" ".join(one.split()) for one in listed.split(",")] for listed in (PAIRS, LONGER))

    def drawn(*shapes):
        return [random.choice(shapes).format(*random.choice(words, 3, replace=False)) for _ in range(4 * REQUESTS)]

    kinds = {
        "One word": words,
        "AND": drawn("{0} {1}", "{0} ({1} OR {2})", "title:{0} {1}"),
        "OR": drawn("{0} OR {1}", "{0} OR {1} OR {2}"),
        "NOT": drawn("{0} -{1}", "{0} -{1} -{2}", "NOT {0}"),
        "Prefix": [f"{prefix}*" for prefix in PREFIXES.split()],
        "Phrase": [f'"{phrase}"' for phrase in pairs + longer],
        "Near": [f'"{phrase}"~5' for phrase in pairs + longer],
    }
    return {kind: random.permutation(list(dict.fromkeys(own)))[: 2 * REQUESTS] for kind, own in kinds.items()}


def filters(get):
    """For the page and the API alike, with values from the corpus."""
    page = get("/search").decode()
    found = {name: re.findall(rf'[?;]{name}=([^&"#]+)', page) for name in ("source", "topic", "entity", "since")}
    random = np.random.default_rng(2)
    while True:
        some = ["language=ru", "originals=1", *(f"{name}={random.choice(own)}" for name, own in found.items())]
        yield (f"&{random.choice(some)}" if random.random() < 0.5 else "") + "&sort=newest" * (random.random() < 1 / 3)


def pages(options, home):
    print(f"\n`newsglass search` takes {measure(newsglass(home, 'search', 'метро'))[0]:.1f} s")
    with served(home) as get, api_token(home) as token:
        print("\n| Search | Queries | Median ms | 95% ms | Slowest |\n|---|---|---|---|---|")
        ways = {"/search": get, "/api/search": partial(get, Authorization=f"Bearer {token}")}
        narrowing = filters(get)
        for half, (path, ask) in enumerate(ways.items()):
            every = {}
            for kind, own in searches().items():
                addresses = [f"{path}?q={urllib.parse.quote(query)}{next(narrowing)}" for query in own[half::2]]
                times = {address: milliseconds(ask, address) for address in addresses}
                every |= times
                print_times(f"{path}: {kind}", times)
            print_times(f"{path}: all", every)


@contextmanager
def api_token(home):
    with open_home(home):
        from newsglass.store.accounts.credentials import issue_token, revoke_token
        from newsglass.store.accounts.users import first_administrator

        name = f"benchmark {time.time()}"
        try:
            yield issue_token(first_administrator(), name)
        finally:
            revoke_token(first_administrator(), name)


def print_times(name, times):
    median, most = np.percentile(list(times.values()), [50, 95])
    slowest = max(times, key=times.get)
    query = urllib.parse.unquote(slowest.partition("q=")[2])
    print(f"| {name} | {len(times)} | {median:.0f} | {most:.0f} | {times[slowest]:.0f}: `{query}` |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds news/")
    parser.add_argument("size", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--days", type=float, default=1095)
    parser.add_argument("--topics", type=int, default=100)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    options.folder /= f"{options.size}-{options.days:g}"
    options.folder.mkdir(parents=True, exist_ok=True)
    for part in (build, add, pages):
        if part is build or part.__name__ in options.only:
            part(options, options.folder / "home")


if __name__ == "__main__":
    main()
