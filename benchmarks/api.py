"""Times 3,000 documents from their posting to the API until they are searchable and fully analysed.

    python benchmarks/api.py DATA [--set NAME] [--rounds N]

The first round goes into an empty home and so trains the topics. Each later one adds 3,000 more. Posting is in batches
of 500. Numba's kernels are compiled once after installing, so run it twice on a new installation.
"""

import argparse
import gzip
import json
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.request import Request, urlopen

import psutil

DOCUMENTS, BATCH = 3000, 500
PARTS = ("topics", "entities", "places", "scores")


def processor_seconds(server):
    total = 0
    for process in [psutil.Process(server.pid), *psutil.Process(server.pid).children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def one_round(call, rows, server):
    before, start, used = call("status")["documents"], time.perf_counter(), processor_seconds(server)
    added = sum(call("documents", rows[at : at + BATCH])["added"] for at in range(0, len(rows), BATCH))
    posted = time.perf_counter() - start
    while call("search?limit=0")["count"] < before + added:
        if failed := call("jobs?state=failed")["items"]:
            sys.exit(failed[0]["error"])
        time.sleep(0.25)
    documents, cursor = [], ""
    while cursor is not None:
        page = call(f"documents?after={before}&limit=1000&cursor={cursor}")
        documents, cursor = documents + page["items"], page["next"]
    took, used = time.perf_counter() - start, processor_seconds(server) - used
    for document in documents:
        document["scores"] = [score for score in document["scores"].values() if score is not None]
    having = " | ".join(str(sum(bool(document[part]) for document in documents)) for part in PARTS)
    print(f"| {before} | {added} | {posted:.1f} | {took:.1f} | {used:.1f} | {having} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="ru_fontanka")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def call(address, body=None):
        data = body and json.dumps(body, ensure_ascii=False).encode()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with urlopen(Request(f"http://127.0.0.1:{port}/api/{address}", data, headers)) as response:
            return json.load(response)

    with tempfile.TemporaryDirectory() as home, gzip.open(options.data / f"news/{options.set}.jsonl.gz") as lines:
        command = [sys.executable, "-m", "newsglass", "--home", home]
        subprocess.run([*command, "users", "add", "feeder", "--role", "developer"], check=True, capture_output=True)
        token = subprocess.check_output([*command, "users", "token", "feeder"], text=True).strip()
        with subprocess.Popen([*command, "serve", "--port", str(port)], stdout=subprocess.DEVNULL) as server:
            try:
                while server.poll() is None:
                    with suppress(OSError):
                        call("status")
                        break
                    time.sleep(0.2)
                print("| Before | Added | Posted, s | Read back, s | Server's CPU s | With", " | ".join(PARTS), "|")
                for _ in range(options.rounds):
                    one_round(call, list(map(json.loads, islice(lines, DOCUMENTS))), server)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
