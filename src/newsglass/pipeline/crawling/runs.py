"""A crawl from its start to its end: one that a user asks for, or one that keeps to the schedule."""

import time
from collections.abc import Iterable, Iterator

from newsglass.collect.web.fetcher import Fetcher
from newsglass.pipeline.crawling.control import control, crawl_state
from newsglass.pipeline.crawling.crawler import Crawler
from newsglass.pipeline.crawling.outcomes import CrawlSummary
from newsglass.pipeline.crawling.politeness import Permissions
from newsglass.pipeline.crawling.readers import Readers
from newsglass.pipeline.progress import Progress
from newsglass.store.corpus import Corpus
from newsglass.store.records import frontier
from newsglass.store.records.models import Subscription

LOOK_SECONDS = 0.2
RENEW_SECONDS = 2
# How long a crawl by hand waits for a site that asks for a pause, and for one that is failing.
_PATIENCE = 120
_PATIENCE_WITH_FAILURES = 10
# A scheduled crawler stays for work that is this near, rather than start its processes again.
_LINGER_SECONDS = 90


def crawl_now(corpus: Corpus, progress: Progress) -> CrawlSummary:
    """Poll every source once, whatever its schedule, and fetch all that is new."""
    id_ = corpus.id
    if not Subscription.objects.filter(corpus_id=id_).exists():
        return CrawlSummary()
    if crawl_state(id_) == "paused":
        return CrawlSummary(waiting=frontier.count_waiting(id_), state="paused")
    control(corpus, "start")
    frontier.make_all_due(id_)
    return _crawl(corpus, progress, by_hand=True)


def crawl_on_schedule(corpus: Corpus, progress: Progress) -> CrawlSummary:
    """Fetch each link when it is due, until there is nothing to do for a while."""
    return _crawl(corpus, progress, by_hand=False)


def _crawl(corpus: Corpus, progress: Progress, by_hand: bool) -> CrawlSummary:
    home, id_ = corpus.home, corpus.id
    permissions = Permissions(home.settings, not_before=time.time() if by_hand else 0)
    with frontier.registered(home, id_) as lease, Fetcher(home.settings) as fetcher, Readers(home) as readers:
        crawler = Crawler(lease, id_, home.settings, fetcher, readers, permissions)
        summary, wait = crawler.summary, 0.0
        looking, renewing = every(LOOK_SECONDS), every(RENEW_SECONDS)
        while summary.state != "stopped":
            if next(looking):
                summary.state = crawl_state(id_)
                _report(summary, progress)
            if next(renewing) and crawl_state(id_) != "stopped":
                frontier.renew(lease, id_)
                frontier.dismiss_dead(home)
                readers.end_if_stuck()
                summary.waiting = frontier.count_waiting(id_)
            # By hand, a poll that falls due again during a long crawl is left alone, or the crawl might never end.
            due_by = 0 if by_hand else time.time()
            if crawler.step(due_by if summary.state == "on" else None, wait):
                wait = 0
                continue
            pause = _pause(id_, due_by, home.settings.crawl_delay) if summary.state == "on" else LOOK_SECONDS
            if not crawler.in_hand and (pause is None if by_hand else _is_idle(id_, summary.state)):
                break
            wait = LOOK_SECONDS if pause is None or crawler.is_full else max(0, min(pause, LOOK_SECONDS))
    summary.waiting = frontier.count_waiting(id_)
    return summary


def every(seconds: float) -> Iterator[bool]:
    due = 0.0
    while True:
        if is_time := time.monotonic() >= due:
            due = time.monotonic() + seconds
        yield is_time


def _report(summary: CrawlSummary, progress: Progress) -> None:
    done = summary.outcomes.total()
    progress("Crawling" if summary.state == "on" else summary.state.capitalize(), done / (done + summary.waiting or 1))


def pause_for(hosts: Iterable[tuple[float, float, int | None]], delay: float) -> float | None:
    """Seconds until one of these hosts can be asked again, or None if none is worth waiting for."""
    now = time.time()
    pauses = [
        max(ready, resting) - now if crawler is None else LOOK_SECONDS
        for ready, resting, crawler in hosts
        if ready - now <= max(_PATIENCE, delay) and resting - now <= _PATIENCE_WITH_FAILURES
    ]
    return min(pauses, default=None)


def _pause(corpus: int, due_by: float, delay: float) -> float | None:
    if (pause := pause_for(frontier.hosts_with_work(corpus, due_by), delay)) is not None:
        return pause
    # What another crawler is reading may bring more links, and falls to this one if that crawler dies.
    return LOOK_SECONDS if frontier.has_leases(corpus) else None


def _is_idle(corpus: int, state: str) -> bool:
    return state != "on" or not frontier.has_work(corpus, time.time() + _LINGER_SECONDS)
