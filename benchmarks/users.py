"""Twenty people use the web app while it crawls and analyses. It adds users and documents to HOME for good.

    python benchmarks/users.py HOME ARTICLES.jsonl [--users 20] [--seconds 120] [--think 5] [--processes N]

HOME is one that scale.py has built, and ARTICLES a batch from generating.py that it does not hold. Four sites on
loopback addresses publish two of them a second, and are polled every five seconds, so one analysis follows another.
Each user is a signed-in analyst who reads for a random time (exponential, with the mean `--think`), then opens a page
of MIX. A query is new each time, or else the user's last one. The users' clients run on the same cores as the server.
"""

import argparse
import html
import json
import os
import random
import re
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from commands import browser, resident_memory, running_server, settle
from scale import queries

import newsglass

# In per cent. An address that ends in a slash stands for a link of that kind that the user has been shown.
MIX = {
    "/search": 35,
    "/documents/": 20,
    "/": 8,
    "/today": 6,
    "/stories": 5,
    "/stories/": 5,
    "/topics": 5,
    "/topics/": 5,
    "/entities": 4,
    "/entities/": 4,
    "/map": 3,
}
SITES, ARTICLES_A_SECOND = 4, 2
SETTINGS = {"NEWSGLASS_PRIVATE_NETWORKS": "127.0.0.0/8", "NEWSGLASS_POLL_SECONDS": "5"}


@contextmanager
def site(host, articles):
    """Yields the address of its feed."""
    started = time.monotonic()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/feed.xml":
                shown = min(len(articles), 1 + int((time.monotonic() - started) * ARTICLES_A_SECOND / SITES))
                items = "".join(f"<item><link>{root}/news/{at}</link></item>" for at in range(shown)[-20:])
                self.answer("application/rss+xml", f'<rss version="2.0"><channel>{items}</channel></rss>')
            elif found := re.fullmatch(r"/news/(\d+)", self.path):
                self.answer("text/html", page_of(articles[int(found[1])]))
            else:
                self.send_error(404)

        def answer(self, kind, text):
            self.send_response(200)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer((host, 0), Handler) as server:
        root = f"http://{host}:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"{root}/feed.xml"
        server.shutdown()


def page_of(article):
    title, text = html.escape(article["title"]), html.escape(article["text"]).replace("\n\n", "</p><p>")
    head = f'<title>{title}</title><meta property="article:published_time" content="{article["published"]}">'
    return f"<html><head>{head}</head><body><article><h1>{title}</h1><p>{text}</p></article></body></html>"


def sign_in_links(news, count):
    from newsglass.store.accounts.credentials import issue_link
    from newsglass.store.accounts.users import find_user

    names = [f"benchmark-{number}" for number in range(count)]
    for name in set(names) - {member.name for member in news.users.all()}:
        news.users.invite(name, "analyst")
    return [issue_link(find_user(name)) for name in names]


def visit(get, number, asked, think, end):
    """The kind, the seconds and any error of each page."""
    chance, query, links, visits = random.Random(number), "", {}, []
    while (pause := chance.expovariate(1 / think)) < end - time.monotonic():
        time.sleep(pause)
        (kind,) = chance.choices(list(MIX), list(MIX.values()))
        is_link = kind != "/" and kind.endswith("/")
        if is_link and kind not in links:
            kind, is_link = "/search", False
        if not is_link and (kind == "/search" or chance.random() < 0.5):
            query = next(asked)
        address = html.unescape(chance.choice(links[kind])) if is_link else f"{kind}?{urlencode({'q': query})}"
        start, page, error = time.perf_counter(), "", None
        try:
            page = get(address).decode()
        except OSError as failure:
            error = f"{address}: {failure}"
        visits.append((kind, time.perf_counter() - start, error))
        for one in ("/documents/", "/stories/", "/topics/", "/entities/"):
            if found := re.findall(rf'href="({one}\d+\?[^"]*)"', page):
                links[one] = found
    return visits


def watch(news, server, end):
    """The number of states that were published, and the peak of memory, with that of the server's own making."""
    from newsglass.store.columns.manifest import manifest_version

    states, peak, private = set(), 0, 0
    while time.monotonic() < end:
        states.add(manifest_version(news._corpus.folder))
        memory = server.memory_info()
        peak, private = max(peak, resident_memory(server)), max(private, memory.rss - getattr(memory, "shared", 0))
        time.sleep(0.5)
    return len(states) - 1, peak / 1e9, private / 1e9


def report(visits):
    times = defaultdict(list)
    for kind, seconds, _ in visits:
        times[kind].append(1000 * seconds)
    times["All"] = [one for own in times.values() for one in own]
    print("| Page | Requests | Median ms | 95% ms | Slowest ms |\n|---|---|---|---|---|")
    for kind in filter(times.__contains__, [*MIX, "All"]):
        figures = " | ".join(f"{one:.0f}" for one in np.percentile(times[kind], [50, 95, 100]))
        print(f"| {kind} | {len(times[kind])} | {figures} |")
    errors = [error for _, _, error in visits if error]
    print(f"\n{len(errors)} errors", *errors[:10], sep="\n")


def run(news, options):
    asked, before = queries(), news.status().documents
    links = sign_in_links(news, options.users)
    arguments = ["--processes", options.processes] if options.processes else []
    with running_server(options.home, *arguments) as (process, root), ThreadPoolExecutor(options.users) as pool:
        browsers = [browser(root + link) for link in links]
        settle(process)
        end = time.monotonic() + options.seconds
        running = [pool.submit(visit, get, at, asked, options.think, end) for at, get in enumerate(browsers)]
        states, peak, private = watch(news, psutil.Process(process.pid), end)
        report([one for user in running for one in user.result()])
    failed = [job for job in news.jobs.recent(states + 2) if job.state == "failed"]
    print(
        f"{news.status().documents - before} articles crawled, {states} analyses published, {len(failed)} jobs failed"
    )
    print(f"Peak {peak:.1f} GB in all processes with mapped files; {private:.1f} GB in the server without them")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--users", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--think", type=float, default=5)
    parser.add_argument("--processes", type=int)
    options = parser.parse_args()
    articles = [json.loads(line) for line in options.articles.read_bytes().splitlines()]
    # Or a second run would bring nothing new.
    random.shuffle(articles)
    os.environ.update(SETTINGS, no_proxy="*")
    with newsglass.open(options.home) as news, ExitStack() as stack:
        feeds = [stack.enter_context(site(f"127.0.0.{at + 2}", articles[at::SITES])) for at in range(SITES)]
        news.follow(*feeds)
        stack.callback(news.unfollow, *feeds)
        run(news, options)


if __name__ == "__main__":
    main()
