"""Runs whole commands for the benchmarks, and measures them."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil


def newsglass(home, *arguments):
    return [sys.executable, "-m", "newsglass", "--home", str(home), *map(str, arguments)]


def measure(*commands, env=None):
    """Wall seconds of the commands in turn, and the peak of the resident memory of all their processes, in GB."""
    peak, start = 0, time.perf_counter()
    for command in commands:
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env)
        while process.returncode is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
            with suppress(psutil.TimeoutExpired):
                process.returncode = process.wait(0.1)
        if process.returncode:
            raise SystemExit(f"{command} exited with {process.returncode}")
    return time.perf_counter() - start, peak / 1e9
