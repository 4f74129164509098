"""A thread of each web process that loads the states of large corpora ahead of the pages."""

import logging
import threading
from itertools import count
from pathlib import Path
from weakref import WeakSet

from django.db import close_old_connections, connection

from newsglass.errors import NewsglassError
from newsglass.jobs.setbacks import SECONDS_AFTER_SETBACK, log_setback
from newsglass.reports.warming import warm
from newsglass.store.columns.handover import Reader
from newsglass.store.corpus import Corpus
from newsglass.store.home import Home
from newsglass.store.snapshot import Snapshot, current_snapshot, forget_snapshots, read_corpora, upcoming_snapshot

_LOOK_SECONDS = 0.2
# A small corpus is looked at only to see whether it has been removed.
_ROUNDS_FOR_ALL = 50

logger = logging.getLogger(__name__)


class Preparer:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._stopping = threading.Event()
        self._readers: dict[Path, Reader] = {}
        self._warm: WeakSet[Snapshot] = WeakSet()

    def start(self) -> None:
        """It works until the home is closed."""
        thread = threading.Thread(target=self._work, daemon=True)
        thread.start()
        self._home.closing.callback(thread.join)
        self._home.closing.callback(self._stopping.set)

    def _work(self) -> None:
        rounds = count()
        while not self._stopping.wait(_LOOK_SECONDS):
            try:
                self._look_around(at_all=next(rounds) % _ROUNDS_FOR_ALL == 0)
            except NewsglassError:
                # The pages say what is wrong.
                self._stopping.wait(SECONDS_AFTER_SETBACK)
            except Exception as error:
                log_setback(logger, "Loading a corpus ahead failed and will be tried again", error)
                self._stopping.wait(SECONDS_AFTER_SETBACK)
        for reader in self._readers.values():
            reader.leave()
        connection.close()

    def _look_around(self, at_all: bool) -> None:
        for folder, (corpus, is_large) in read_corpora(self._home).items():
            if (is_large or at_all) and corpus.folder != folder:
                forget_snapshots(folder)
                self._readers.pop(folder, None)
            elif is_large:
                self._look_at(corpus, self._readers.setdefault(folder, Reader(folder)))
        # As after a request, a connection of the pool goes back to it.
        close_old_connections()

    def _look_at(self, corpus: Corpus, reader: Reader) -> None:
        offer = reader.new_offer()
        snapshot = upcoming_snapshot(corpus, offer) if offer else current_snapshot(corpus)
        if snapshot not in self._warm:
            self._warm.add(snapshot)
            warm(snapshot, lambda: not self._stopping.is_set())
            if not self._stopping.is_set():
                snapshot.index_common_words()
        reader.sign()
