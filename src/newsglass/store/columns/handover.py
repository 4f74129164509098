"""Lets the servers of a large corpus load a state before it is published, so that no page waits for that.

The analysis offers its manifest, and waits until each reader's mark names it. Nobody is ever shown an outdated state,
and a reader that is slow or gone only loses its head start.
"""

import hashlib
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson

from newsglass.store.columns.manifest import Manifest, read_manifest

_OFFER = "offered.json"
_MARK = "reader-"
# For how long an offer and a mark count.
_PATIENCE_SECONDS = 15
_LOOK_SECONDS = 0.05


@contextmanager
def offered(manifest: Manifest) -> Iterator[None]:
    """Publish it inside."""
    folder = manifest.folder
    try:
        with suppress(OSError):
            if _marks(folder) and manifest != read_manifest(folder):
                offer = orjson.dumps([secrets.token_hex(8), manifest.stored()])
                (folder / _OFFER).write_bytes(offer)
                while _fresh(folder / _OFFER) and _marks(folder) - {_receipt(offer)}:
                    time.sleep(_LOOK_SECONDS)
        yield
    finally:
        (folder / _OFFER).unlink(missing_ok=True)


class Reader:
    """One process's part in the handovers of one corpus."""

    def __init__(self, folder: Path) -> None:
        self._mark = folder / f"{_MARK}{secrets.token_hex(8)}"
        self._offer = b""
        self._signed: tuple[bytes, float] = b"", 0

    def new_offer(self) -> Manifest | None:
        offer = _fresh(self._mark.with_name(_OFFER))
        if offer and offer != self._offer:
            # It may be half written.
            with suppress(orjson.JSONDecodeError):
                stored, self._offer = orjson.loads(offer)[1], offer
                return Manifest.restored(self._mark.parent, stored)
        return None

    def sign(self) -> None:
        """Says that it is there, and has done with the last offer. To be called every moment."""
        receipt = _receipt(self._offer)
        if receipt != self._signed[0] or time.time() > self._signed[1] + _PATIENCE_SECONDS / 10:
            self._signed = receipt, time.time()
            with suppress(OSError):
                self._mark.write_bytes(receipt)

    def leave(self) -> None:
        with suppress(OSError):
            self._mark.unlink()


def _marks(folder: Path) -> set[bytes]:
    """Those of readers that have fallen silent are deleted."""
    marks = set()
    for file in folder.glob(f"{_MARK}*"):
        if (mark := _fresh(file)) is None:
            file.unlink(missing_ok=True)
        else:
            marks.add(mark)
    return marks


def _fresh(file: Path) -> bytes | None:
    with suppress(OSError):
        if abs(time.time() - file.stat().st_mtime) < _PATIENCE_SECONDS:
            return file.read_bytes()
    return None


def _receipt(offer: bytes) -> bytes:
    return hashlib.sha256(offer).digest()
