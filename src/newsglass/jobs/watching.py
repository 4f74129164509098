"""Checks the alert rules while the web app is served: after each analysis, by any process, and by the clock."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection
from django.utils import timezone

from newsglass.errors import UnavailableError
from newsglass.jobs.setbacks import SECONDS_AFTER_SETBACK, log_setback
from newsglass.store.columns.manifest import manifest_version
from newsglass.store.corpus import Corpus, list_corpora
from newsglass.store.home import Home

_LOOK_SECONDS = 2
# A silence, and a batch that falls due, come with no analysis.
_SECONDS_BETWEEN_CHECKS = 600

logger = logging.getLogger(__name__)


def check_alerts(corpus: Corpus, silences: bool) -> None:
    from newsglass.reports.alerts.checking import check

    check(corpus, timezone.now(), silences=silences)


def keep_watching(home: Home, stopping: threading.Event, check: Callable[[Corpus, bool], None] = check_alerts) -> None:
    started = time.monotonic()
    checked: dict[str, object] = {}
    while not stopping.wait(_LOOK_SECONDS):
        turn = int((time.monotonic() - started) // _SECONDS_BETWEEN_CHECKS)
        try:
            for corpus in list_corpora(home):
                state = manifest_version(corpus.folder), turn
                if state[0] and checked.get(corpus.name) != state:
                    checked[corpus.name] = state
                    # After a stop of this server every source looks silent, until the crawler has caught up.
                    check(corpus, turn > 0)
        except Exception as error:
            log_setback(logger, "Checking the alert rules failed and will be tried again", error)
            if isinstance(error, UnavailableError):
                checked.clear()
            stopping.wait(SECONDS_AFTER_SETBACK)
    connection.close()
