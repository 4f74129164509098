"""Which costly reports are being read, and by whom. Marks are files, so that reading never waits for the records."""

import time
from contextlib import suppress
from datetime import date

from newsglass.store.corpus import Corpus

_DAY_SECONDS = 86_400
_REMEMBERED_SECONDS = 14 * _DAY_SECONDS


def note_reading(corpus: Corpus, report: int, reader: int | None) -> None:
    with suppress(OSError):
        (corpus.folder / f"read-{report}-{reader or 0}").touch()


def readings(corpus: Corpus) -> list[tuple[int, int]]:
    """Each report with each user who has read it lately. The user 0 is the home itself."""
    marks = [mark for mark in corpus.folder.glob("read-*") if time.time() - mark.stat().st_mtime < _REMEMBERED_SECONDS]
    return sorted((int(report), int(reader)) for _, report, reader in (mark.name.split("-") for mark in marks))


def claim_preparing(corpus: Corpus, today: date) -> bool:
    """True once a day, and once after each analysis, which sweeps the folder away."""
    mark = corpus.folder / "prepared" / today.isoformat()
    if mark.exists() or not readings(corpus):
        return False
    mark.parent.mkdir(exist_ok=True)
    for file in mark.parent.glob("*"):
        if time.time() - file.stat().st_mtime > _DAY_SECONDS:
            file.unlink(missing_ok=True)
    mark.touch()
    return True
