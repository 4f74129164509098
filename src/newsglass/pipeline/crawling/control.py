"""Starting, pausing, resuming and stopping the crawling of a corpus. Crawlers read the state from the records."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction

from newsglass.errors import InputError
from newsglass.store.corpus import Corpus
from newsglass.store.records.frontier import count_waiting, dismiss_dead
from newsglass.store.records.models import Crawl, Crawler, Subscription

_TRANSITIONS = {
    "on": {"pause": "paused", "stop": "stopped"},
    "paused": {"resume": "on", "stop": "stopped"},
    "stopped": {"start": "on"},
}
ACTIONS = ("start", "pause", "resume", "stop")


@dataclass(frozen=True)
class CrawlStatus:
    # on, paused or stopped
    state: str
    # Followed addresses, running crawlers, and links that are due.
    following: int
    crawlers: int
    waiting: int
    # Since crawling was last started.
    outcomes: dict[str, int]

    @property
    def actions(self) -> tuple[str, ...]:
        """Those that would change something."""
        return tuple(_TRANSITIONS[self.state]) if self.following else ()


def crawl_status(corpus: Corpus) -> CrawlStatus:
    id_ = corpus.id
    dismiss_dead(corpus.home)
    row = Crawl.objects.filter(corpus_id=id_).first() or Crawl()
    counts = (model.objects.filter(corpus_id=id_).count() for model in (Subscription, Crawler))
    return CrawlStatus(row.state, next(counts), next(counts), count_waiting(id_), row.outcomes)


def crawl_state(corpus: int) -> str:
    """A corpus that has been removed counts as stopped."""
    return Crawl.objects.filter(corpus_id=corpus).values_list("state", flat=True).first() or "stopped"


def control(corpus: Corpus, action: str) -> None:
    """Starting and resuming both turn crawling on, whichever way it was turned off."""
    states = {name: state for possible in _TRANSITIONS.values() for name, state in possible.items()}
    if action not in states:
        raise InputError(f"Crawling cannot {action!r}. Choose from {', '.join(ACTIONS)}.")
    crawl = Crawl.objects.filter(corpus_id=corpus.id)
    with transaction.atomic():
        if states[action] == "on":
            crawl.filter(state="stopped").update(outcomes={})
        if not crawl.update(state=states[action]):
            raise InputError(f"The corpus {corpus.name} follows nothing. Add a site with `newsglass sources add URL`.")


def count_outcomes(corpus: int, outcomes: Counter[str]) -> None:
    crawl = Crawl.objects.filter(corpus_id=corpus)
    crawl.update(outcomes=outcomes + Counter(crawl.values_list("outcomes", flat=True).get()))
