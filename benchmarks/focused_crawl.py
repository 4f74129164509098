"""A focused crawl against a breadth-first one, on a local web of real articles.

    python benchmarks/focused_crawl.py DATA [--bare] [--tuning] [--pages N]

20,000 articles of ru_fontanka are spread over 50 loopback hosts, and 5% are from the sought section. Each links to ten
others, eight of them in its own section. Addresses are numbers. Both crawls start at a page of twenty random articles.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import threading
import time
from collections import defaultdict, deque
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
from commands import newsglass
from crawl import ENV
from crawl_hosts import HOSTS
from ontology_search import ONTOLOGIES, read

ARTICLES, RELEVANT, LINKS, WITHIN_SECTION, ON_FRONT_PAGE = 20_000, 1_000, 10, 0.8, 20


class Web:
    def __init__(self, data, section, bare):
        rng, rows = random.Random(0), read(data, "ru_fontanka")
        own, others = ([row for row in rows if (row["label"] == section) == wanted] for wanted in (True, False))
        self.articles = rng.sample(own, RELEVANT) + rng.sample(others, ARTICLES - RELEVANT)
        rng.shuffle(self.articles)
        sections = defaultdict(list)
        for number, article in enumerate(self.articles):
            sections[article["label"]].append(number)
        self.links = [
            [
                rng.choice(sections[a["label"]] if rng.random() < WITHIN_SECTION else range(ARTICLES))
                for _ in range(LINKS)
            ]
            for a in self.articles
        ]
        self.front, self.relevant = rng.sample(range(ARTICLES), ON_FRONT_PAGE), set(sections[section])
        self.bare, self.fetched, self.port = bare, [], 0

    def page(self, number):
        article = {"title": "Новости", "text": ""} if number is None else self.articles[number]
        items = "".join(
            f'<li><a href="http://{HOSTS[to % len(HOSTS)]}:{self.port}/{10_000 + to}">'
            f"{'Читать далее' if self.bare else escape(self.articles[to]['title'] or '')}</a></li>"
            for to in (self.front if number is None else self.links[number])
        )
        title, text = escape(article["title"] or ""), escape(article["text"] or "").replace("\n", "</p><p>")
        body = f"<article><h1>{title}</h1><p>{text}</p></article><aside><ul>{items}</ul></aside>"
        return f'<!doctype html><html lang="ru"><meta charset="utf-8"><title>{title}</title><body>{body}</body></html>'

    def breadth_first(self, pages):
        waiting, seen, order = deque(self.front), set(self.front), []
        while waiting and len(order) < pages - 1:
            order.append(waiting.popleft())
            waiting.extend(fresh := [to for to in dict.fromkeys(self.links[order[-1]]) if to not in seen])
            seen.update(fresh)
        return order

    def serve(self):
        web = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_GET(self):
                number = int(self.path[1:]) - 10_000 if self.path[1:].isdigit() else None
                body = b"" if self.path == "/robots.txt" else web.page(number).encode()
                web.fetched += [] if number is None else [number]
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.send_header("Content-Length", len(body))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        for host in HOSTS:
            server = ThreadingHTTPServer((host, self.port), Handler)
            self.port = server.server_port
            threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://{HOSTS[0]}:{self.port}/"


def cpu_seconds(pid):
    parent = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:2]) for process in [parent, *parent.children(recursive=True)])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bare", action="store_true", help="every link says 'read more', not its headline")
    parser.add_argument("--tuning", action="store_true", help="seek business, not sport")
    parser.add_argument("--pages", type=int, default=1_000)
    arguments = parser.parse_args()
    section, file = (
        ("Бизнес", "tuning/ru_fontanka/business") if arguments.tuning else ("Спорт", "reported/ru_fontanka/sport")
    )
    web = Web(arguments.data, section, arguments.bare)
    # The default pause between requests to a host holds.
    env = {name: value for name, value in ENV.items() if name != "NEWSGLASS_CRAWL_DELAY"}
    with tempfile.TemporaryDirectory() as home:
        subprocess.run(newsglass(home, "ontology", "add", ONTOLOGIES / f"{file}.txt", "--name", "sought"), check=True)
        command = newsglass(home, "focus", "start", "sought", web.serve(), "--pages", arguments.pages)
        start, cpu, first = time.perf_counter(), sum(os.times()[2:4]), None
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as crawl:
            for line in crawl.stderr:
                if line.startswith("New at"):
                    first = first or (time.perf_counter() - start, len(web.fetched) + 1, cpu_seconds(crawl.pid))
                else:
                    print(line, end="")
        seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - cpu
        listed = subprocess.check_output(newsglass(home, "focus", "results", 1, "--json", "--limit", ARTICLES))
    kept = [int(json.loads(line)["url"].rpartition("/")[2]) - 10_000 in web.relevant for line in listed.splitlines()]
    ours, plain = (len(web.relevant.intersection(order)) for order in (web.fetched, web.breadth_first(arguments.pages)))
    print(f"Relevant pages fetched: {ours} of {len(web.fetched) + 1}; breadth-first {plain}")
    print(f"Kept {len(kept)}, of which {sum(kept)} are relevant, and {sum(kept[:100])} of the first 100")
    print("First result after {:.1f} s, {} pages and {:.1f} CPU s".format(*first))
    print(f"In all {seconds:.0f} s and {cpu:.0f} CPU s")


if __name__ == "__main__":
    main()
