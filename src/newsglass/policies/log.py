"""The log of decisions. It is written in batches, so that no answer waits for the database."""

import logging
import threading
from collections import deque
from dataclasses import fields

from django.db import DatabaseError, connection
from django.db.models import Q

from newsglass.policies.decision import Decision
from newsglass.store.corpus import Corpus
from newsglass.store.records.decisions import forget_old_decisions
from newsglass.store.records.models import LoggedDecision

_FIELDS = [field.name for field in fields(Decision)]
_PAUSE_SECONDS = 1
_MAX_WAITING = 100_000
_MAX_CHARS = 2_000

logger = logging.getLogger(__name__)


class LogWriter:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._waiting: deque[Decision] = deque(maxlen=_MAX_WAITING)
        self._adding, self._writing = threading.Lock(), threading.Lock()
        self._is_due = False

    def add(self, decision: Decision) -> None:
        if not self._corpus.home.settings.policy_log_days:
            return
        with self._adding:
            self._waiting.append(decision)
            if not self._is_due:
                self._is_due = True
                timer = threading.Timer(_PAUSE_SECONDS, self._flush_aside)
                timer.daemon = True
                timer.start()

    def flush(self) -> None:
        with self._writing:
            with self._adding:
                batch, self._is_due = list(self._waiting), False
                self._waiting.clear()
            if batch:
                corpus_id = self._corpus.create()
                LoggedDecision.objects.bulk_create(LoggedDecision(corpus_id=corpus_id, **_row(one)) for one in batch)
                forget_old_decisions(self._corpus.home.settings)

    def _flush_aside(self) -> None:
        try:
            self.flush()
        except DatabaseError as error:
            logger.error("Decisions could not be logged: %s", error)
        finally:
            connection.close()


def read_log(corpus: Corpus, action: str | None, group: str | None, search: str | None, limit: int) -> list[Decision]:
    forget_old_decisions(corpus.home.settings)
    rows = LoggedDecision.objects.filter(corpus_id=corpus.id).order_by("-id")
    rows = rows.filter(action=action) if action else rows
    rows = rows.filter(group__iexact=group) if group else rows
    if search:
        rows = rows.filter(Q(url__icontains=search) | Q(user__iexact=search) | Q(client=search) | Q(label=search))
    return [Decision(*row) for row in rows.values_list(*_FIELDS)[:limit]]


def _row(decision: Decision) -> dict[str, object]:
    """One text that the database refuses must not lose the batch."""
    values = {name: getattr(decision, name) for name in _FIELDS}
    return {
        name: value[:_MAX_CHARS].replace("\0", "").encode(errors="replace").decode()
        if isinstance(value, str)
        else value
        for name, value in values.items()
    }
