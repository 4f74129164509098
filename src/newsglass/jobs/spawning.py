"""Starts the processes of background work."""

import subprocess
import sys
from contextlib import suppress

import psutil

_LOW = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


def spawn(module: str, *arguments: object, stdin: int) -> subprocess.Popen[bytes]:
    """At a low priority, which its workers inherit, so that pages win the cores."""
    process = subprocess.Popen([sys.executable, "-P", "-m", module, *map(str, arguments)], stdin=stdin)
    # It may have ended, or have a still lower priority from the server.
    with suppress(psutil.Error):
        if psutil.WINDOWS or psutil.Process().nice() < _LOW:
            psutil.Process(process.pid).nice(_LOW)
    return process
