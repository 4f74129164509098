"""Shows other processes, on any machine that shares the home, that something is being done for it.

Of the processes with one duty, only the one that holds its lock gives signs of life. So whoever holds that lock and
still sees a sign has found that the machines do not share their locks.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from newsglass.settings import Settings

Duty = Literal["web", "background"]

_BEAT_SECONDS = 5
_SILENT_SECONDS = 30


@contextmanager
def present(home: Path, duty: Duty, address: str = "") -> Iterator[None]:
    leaving, lock = threading.Event(), _lock(home, duty)

    def sign() -> None:
        with suppress(Timeout, OSError):
            if not lock.is_locked:
                lock.acquire()
                _mark(home, duty).write_text(address, encoding="utf-8")
            _mark(home, duty).touch()

    def beat() -> None:
        while not leaving.wait(_BEAT_SECONDS):
            sign()

    sign()
    beating = threading.Thread(target=beat, daemon=True)
    beating.start()
    try:
        yield
    finally:
        leaving.set()
        beating.join()
        lock.release()


def is_present(home: Path, duty: Duty) -> bool:
    return time.time() - _last_sign(home, duty) < _SILENT_SECONDS


def web_address(home: Path, settings: Settings) -> str:
    """What links begin with. Unless `public_url` is set, that is where the home is being served."""
    served = ""
    if "public_url" not in settings.model_fields_set and is_present(home, "web"):
        served = _mark(home, "web").read_text(encoding="utf-8")
    return served or settings.public_url.rstrip("/")


def ignores_our_locks(home: Path, duty: Duty) -> bool:
    """Whether a process with this duty is at work and does not share our locks. It may take a few seconds."""
    if is_present(home, duty):
        with suppress(Timeout), _lock(home, duty):
            before = _last_sign(home, duty)
            time.sleep(1.5 * _BEAT_SECONDS)
            return _last_sign(home, duty) != before
    return False


def _last_sign(home: Path, duty: Duty) -> float:
    try:
        # Opening it makes NFS ask its server.
        with _mark(home, duty).open("rb") as file:
            return os.fstat(file.fileno()).st_mtime
    except OSError:
        return 0


def _lock(home: Path, duty: Duty) -> FileLock:
    return FileLock(home / "locks" / f"{duty}.lock", blocking=False, thread_local=False)


def _mark(home: Path, duty: Duty) -> Path:
    return home / "locks" / f"{duty}.alive"
