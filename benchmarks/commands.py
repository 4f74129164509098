"""Runs whole commands for the benchmarks, and measures them."""

import re
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


def newsglass(home, *arguments):
    return [sys.executable, "-m", "newsglass", "--home", str(home), *map(str, arguments)]


def analysis_by_step(home, *arguments):
    return [sys.executable, Path(__file__).with_name("steps.py"), str(home), *map(str, arguments)]


def resident_memory(process):
    """Bytes, with those of its children."""
    with suppress(psutil.Error):
        return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
    return 0


def measure(*commands, env=None, stdout=subprocess.DEVNULL):
    """Wall seconds of the commands in turn, and the peak of the resident memory of all their processes, in GB."""
    peak, start = 0, time.perf_counter()
    for command in commands:
        process = psutil.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL, env=env)
        while process.returncode is None:
            peak = max(peak, resident_memory(process))
            with suppress(psutil.TimeoutExpired):
                process.returncode = process.wait(0.1)
        if process.returncode:
            raise SystemExit(f"{command} exited with {process.returncode}")
    return time.perf_counter() - start, peak / 1e9


@contextmanager
def running_server(home, *arguments):
    """Its process and its address."""
    command = newsglass(home, "serve", "--port", 0, *arguments)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, next(found[0] for line in server.stdout if (found := re.search(r"http://[^/\s]+", line)))
        finally:
            server.terminate()


def browser(link):
    """A function that gets an address, signed in by a one-time link."""
    opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor, urllib.request.ProxyHandler({}))
    opener.open(link).read()

    def get(address, **headers):
        return opener.open(urllib.request.Request(urllib.parse.urljoin(link, address), headers=headers)).read()

    return get


def settle(server):
    """Wait while a new server loads the corpus for its pages."""
    start, process = time.perf_counter(), psutil.Process(server.pid)
    while process.cpu_percent(1) > 15 and time.perf_counter() - start < 60:
        pass
    print(f"The server is ready after {time.perf_counter() - start:.0f} s", flush=True)


@contextmanager
def served(home):
    """A `browser` on a new server that has settled, signed in as its first administrator."""
    with running_server(home) as (server, _):
        get = browser(next(found[0] for line in server.stdout if (found := re.search(r"http\S+/sign-in/\S+", line))))
        print(f"\nThe first page after the start takes {milliseconds(get, '/search?q=river'):.0f} ms")
        settle(server)
        yield get


def milliseconds(get, address):
    start = time.perf_counter()
    get(address)
    return 1000 * (time.perf_counter() - start)
