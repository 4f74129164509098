"""Time `import` and `analyze` from an empty home against a plain script, then the commands and pages on the result.

    python benchmarks/main_job.py DATA

Both get the same JSON Lines file, without its language column. A page is timed over HTTP from a freshly started
server, the first time that it is asked for, each with a query or id that nothing has cached.
"""

import argparse
import gzip
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path

from commands import measure, newsglass

QUERIES = ["Пригожин", "метро", '"уборка снега"', "ДТП OR авария", "в", "суд -арест", "мобилиз*", "title:Зенит"]


def compare(file, folder, topics):
    def ours(home, env=None):
        return measure(newsglass(home, "import", file), newsglass(home, "analyze", "--topics", topics), env=env)

    (folder / "index").mkdir()
    peer = [sys.executable, Path(__file__).with_name("main_job_peer.py"), file, folder / "index", str(topics)]
    fresh = os.environ | {"NUMBA_CACHE_DIR": str(folder / "compiled")}
    figures = {
        "Newsglass, first run after installing": ours(folder / "first", fresh),
        "Newsglass": ours(folder / "home", fresh),
        "pymorphy3, Tantivy and NMF": measure(peer),
    }
    print("| | Wall s | Times ours | Peak GB |\n|---|---|---|---|")
    for name, (seconds, memory) in figures.items():
        print(f"| {name} | {seconds:.1f} | {seconds / figures['Newsglass'][0]:.1f} | {memory:.2f} |")


def time_commands(home):
    print("\n| Command | Median s |\n|---|---|")
    for arguments in (["--help"], ["status"], ["search", QUERIES[0]], ["export", "documents"]):
        seconds = statistics.median(measure(newsglass(home, *arguments))[0] for _ in range(5))
        print(f"| `{' '.join(arguments)}` | {seconds:.2f} |")


def time_pages(home):
    topics = subprocess.run(newsglass(home, "export", "topics"), capture_output=True, check=True).stdout.splitlines()
    queries = ["", *(urllib.parse.urlencode({"q": query}) for query in QUERIES)]
    pages = {
        "Overview": [f"/?{query}" for query in queries],
        "Search": [f"/search?{query}&since=2022-02-01" for query in queries],
        "Topics": [f"/topics?{query}" for query in queries],
        "One topic": [f"/topics/{json.loads(topic)['id']}" for topic in topics[::10]],
        "Document": [f"/documents/{number}" for number in range(1, 1000, 100)],
        "Import, jobs": ["/import", "/jobs"],
    }
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor, urllib.request.ProxyHandler({}))
    with subprocess.Popen(newsglass(home, "serve", "--port", 0), stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(found[0] for line in server.stdout if (found := re.search(r"http\S+/sign-in/\S+", line)))
            browser.open(link).read()
            print("\n| Page | Median ms | Slowest ms |\n|---|---|---|")
            for name, addresses in pages.items():
                times = [milliseconds(browser, urllib.parse.urljoin(link, address)) for address in addresses]
                print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} |")
        finally:
            server.terminate()


def milliseconds(browser, address):
    start = time.perf_counter()
    browser.open(address).read()
    return 1000 * (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds news/ru_fontanka.jsonl.gz")
    parser.add_argument("--topics", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, gzip.open(options.data / "news/ru_fontanka.jsonl.gz") as lines:
        folder = Path(scratch)
        with (folder / "news.jsonl").open("w", encoding="utf-8") as file:
            for row in map(json.loads, lines):
                del row["language"]
                print(json.dumps(row, ensure_ascii=False), file=file)
        compare(folder / "news.jsonl", folder, options.topics)
        time_commands(folder / "home")
        time_pages(folder / "home")


if __name__ == "__main__":
    main()
