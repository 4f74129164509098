"""Crawls real pages from 50 loopback hosts, one request at a time for each.

    python benchmarks/crawl.py DATA speed --scrapy-python PYTHON   # a Python that has scrapy and trafilatura
    python benchmarks/crawl.py DATA memory

Only the sitemaps' addresses are requested: the pages' links are excluded, and none leads to another machine.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
from commands import measure, newsglass
from crawl_hosts import HOSTS

HERE = Path(__file__).parent
ENV = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
ENV |= {"NEWSGLASS_PRIVATE_NETWORKS": "127.0.0.0/8", "NEWSGLASS_CRAWL_DELAY": "0"}


def follow(home, sitemaps):
    measure(newsglass(home, "sources", "add", *sitemaps, "--include", "/speed/", "--include", "/many/"), env=ENV)


def outcomes(home):
    with closing(sqlite3.connect(home / "records.sqlite3")) as records:
        return json.loads(records.execute("SELECT outcomes FROM records_crawl").fetchone()[0])


def timed(name, command, count):
    before = sum(os.times()[2:4])
    seconds, peak = measure(command, env=ENV)
    cpu, stored = sum(os.times()[2:4]) - before, count()
    print(f"| {name} | {stored} | {seconds:.1f} | {stored / seconds:.1f} | {cpu:.1f} | {peak:.2f} |", flush=True)


def speed(folder, sitemaps, scrapy_python):
    print("| | Pages stored | Wall s | Pages a second | CPU s | Peak GB |\n|---|---|---|---|---|---|")
    home, output = folder / "home", folder / "peer.jsonl"
    follow(home, sitemaps)
    timed("Newsglass", newsglass(home, "crawl"), lambda: outcomes(home)["added"])
    if scrapy_python:
        command = [scrapy_python, HERE / "crawl_scrapy.py", output, *sitemaps]
        timed("Scrapy with trafilatura", command, lambda: output.read_bytes().count(b"\n"))
    print(f"\nNewsglass's outcomes: {outcomes(home)}")


def memory(folder, sitemaps, urls):
    print("| URLs fetched | Seconds | Crawler MB | Workers MB |\n|---|---|---|---|")
    follow(folder / "home", sitemaps)
    start, mark = time.perf_counter(), urls // 10
    crawler = psutil.Popen(newsglass(folder / "home", "crawl"), env=ENV, stderr=subprocess.DEVNULL)
    while crawler.poll() is None:
        time.sleep(0.2)
        with suppress(psutil.Error):
            own, workers = crawler.memory_info().rss, sum(p.memory_info().rss for p in crawler.children())
            if (done := sum(outcomes(folder / "home").values())) >= mark * 0.99:
                print(
                    f"| {done:,} | {time.perf_counter() - start:.0f} | {own / 1e6:.0f} | {workers / 1e6:.0f} |",
                    flush=True,
                )
                mark += urls // 10


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["speed", "memory"])
    parser.add_argument("--scrapy-python")
    parser.add_argument("--urls", type=int, default=100_000, help="for speed, at most one for each real page")
    arguments = parser.parse_args()
    hosts = subprocess.Popen([sys.executable, HERE / "crawl_hosts.py", arguments.data], stdout=subprocess.PIPE)
    try:
        port, kind = int(hosts.stdout.readline()), "speed" if arguments.what == "speed" else "many"
        sitemaps = [f"http://{host}:{port}/{kind}.xml?n={arguments.urls}" for host in HOSTS]
        with tempfile.TemporaryDirectory() as folder:
            if arguments.what == "speed":
                speed(Path(folder), sitemaps, arguments.scrapy_python)
            else:
                memory(Path(folder), sitemaps, arguments.urls)
    finally:
        hosts.kill()


if __name__ == "__main__":
    main()
