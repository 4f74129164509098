"""Times the verdicts of an access policy on real pages, beside trafilatura followed by a TF-IDF linear SVM.

    python benchmarks/policies.py DATA [--alone] [--home DIR]

Both classifiers learn the sections of de_10kgnad_test. The pages are those of scrapinghub.
The helper's pages come from a server on loopback.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median, quantiles

import newsglass

FIRST = "<html><body><h1>Das Wetter</h1><p>Es hat den ganzen Tag in der Stadt geregnet.</p></body></html>"


def timed(name, judge, inputs):
    wall, processor = [], []
    for one in inputs:
        start, used = time.perf_counter(), time.process_time()
        judge(one)
        wall.append(1000 * (time.perf_counter() - start))
        processor.append(1000 * (time.process_time() - used))
    print(f"| {name} | {median(wall):.2f} | {quantiles(wall, n=20)[-1]:.2f} | {median(processor):.2f} |", flush=True)


def peer(table):
    import trafilatura
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    rows = list(map(json.loads, gzip.decompress(table.read_bytes()).splitlines()))
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC())
    model.fit([row["text"] for row in rows], [row["label"] for row in rows])
    return lambda body: model.predict([trafilatura.extract(body, fast=True, include_comments=False) or ""])


def through_the_api(news, pages):
    from django.test import Client

    from newsglass.store.accounts.credentials import issue_token
    from newsglass.store.accounts.users import first_administrator
    from newsglass.web.application import create_application

    create_application(news, ["testserver"])
    client = Client(headers={"Authorization": f"Bearer {issue_token(first_administrator(), str(time.time()))}"})

    def ask(body):
        assert client.post("/api/policy/decide", body, content_type="application/json").status_code == 200

    ask({"html": FIRST})
    timed("API, supplied HTML", ask, [json.dumps({"html": page.decode(errors="replace") + " "}) for page in pages])


def through_the_helper(news, pages):
    class Pages(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages[int(self.path[1:])])

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    lines = [f"0 GET http://127.0.0.1:{server.server_port}/{at} ann - - -\n".encode() for at in range(len(pages))]
    command = [sys.executable, "-m", "newsglass", "--home", news.home, "policy", "squid"]
    opened = os.environ | {"NEWSGLASS_PRIVATE_NETWORKS": "127.0.0.1", "no_proxy": "127.0.0.1"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=opened) as helper:

        def ask(questions):
            helper.stdin.write(questions)
            helper.stdin.flush()
            for _ in range(questions.count(b"\n")):
                assert b"unreachable" not in helper.stdout.readline()

        ask(lines[0])
        timed("Squid helper, fetched from loopback", ask, lines[1:])
        timed("Squid helper, cached", ask, lines * 10)
        start = time.perf_counter()
        for _ in range(200):
            ask(b"".join(lines[:100]))
        print(f"\nThe helper gave {20_000 / (time.perf_counter() - start):,.0f} cached and logged answers a second.")
    server.shutdown()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--alone", action="store_true", help="leave the peer out")
    parser.add_argument("--home", help="keep the trained classifier here for the next run")
    arguments = parser.parse_args()
    table = arguments.data / "news" / "de_10kgnad_test.jsonl.gz"
    files = sorted((arguments.data / "pages" / "scrapinghub" / "html").glob("*.gz"))
    pages = [gzip.decompress(file.read_bytes()) for file in files]
    with tempfile.TemporaryDirectory() as folder, newsglass.open(arguments.home or folder) as news:
        policy = news.policy
        if not policy.classifier:
            news.classifiers.train("sections", table, label="label")
            policy.use("sections")
            policy.set_group("pupils", "ann", {"Sport": "deny"})
            policy.add_addresses("deny", [f"site{number}.example" for number in range(100_000)])
        policy.decide(html=FIRST)
        print(f"{len(pages)} pages, of {median(map(len, pages)) / 1000:.0f} kB at the median.\n")
        print("| Verdict | Median ms | 95th percentile | Median CPU ms of the caller |\n|---|---|---|---|")
        rounds = {"supplied HTML": pages, "the same, cached": pages, "known words": [page + b"\n" for page in pages]}
        for name, bodies in rounds.items():
            timed(f"Python, {name}", lambda page: policy.decide("example.org/page", page, user="ann"), bodies)
        if not arguments.alone:
            judge = peer(table)
            judge(FIRST)
            timed("trafilatura in its fast mode, then scikit-learn", judge, pages)
        through_the_api(news, pages)
        through_the_helper(news, pages)


if __name__ == "__main__":
    main()
