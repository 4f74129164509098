"""A focused crawl from where it stands until it is paused or ends."""

import time
from contextlib import suppress

from django.db.models import F
from filelock import Timeout

from newsglass.collect.web.fetcher import Fetcher
from newsglass.pipeline.crawling.outcomes import FAILURES
from newsglass.pipeline.crawling.readers import Readers
from newsglass.pipeline.crawling.runs import LOOK_SECONDS, RENEW_SECONDS, every, pause_for
from newsglass.pipeline.focusing.control import end, fetched
from newsglass.pipeline.focusing.crawler import FocusedCrawler
from newsglass.pipeline.progress import Progress
from newsglass.store.home import Home
from newsglass.store.records import frontier
from newsglass.store.records.leads import offers
from newsglass.store.records.models import Focus


def run_focus(home: Home, id_: int, progress: Progress) -> None:
    """While another process runs it, this one waits, and takes over if that one dies."""
    while (focus := _running(id_, progress)) is not None:
        with suppress(Timeout), home.lock(f"focus-{id_}").acquire(timeout=LOOK_SECONDS):
            _crawl(home, focus, progress)


def _running(id_: int, progress: Progress) -> Focus | None:
    focus = Focus.objects.filter(id=id_, state="running").first()
    if focus:
        progress("Crawling", min(1, max(fetched(focus.outcomes) / focus.max_pages, focus.seconds / focus.max_seconds)))
    return focus


def _crawl(home: Home, begun: Focus, progress: Progress) -> None:
    id_, counted = begun.id, time.monotonic()
    with frontier.registered(home, None) as lease, Fetcher(home.settings) as fetcher, Readers(home) as readers:
        crawler = FocusedCrawler(lease, begun, home.settings, fetcher, readers)
        focus, wait = _running(id_, progress), 0.0
        looking, renewing = every(LOOK_SECONDS), every(RENEW_SECONDS)
        while focus or crawler.in_hand:
            if next(renewing):
                frontier.renew(lease, None)
                frontier.dismiss_dead(home)
                readers.end_if_stuck()
            if next(looking):
                spent, counted = time.monotonic() - counted, time.monotonic()
                Focus.objects.filter(id=id_, state="running").update(seconds=F("seconds") + spent)
                if (focus := _running(id_, progress)) and focus.seconds >= focus.max_seconds:
                    end(id_, f"It used its time of {focus.max_seconds / 60:g} minutes.")
                # A pause lets the pages in hand be stored.
                if not Focus.objects.filter(id=id_).exclude(state="ended").exists():
                    return
            wait = 0 if crawler.step(0 if focus else None, wait) else LOOK_SECONDS / 4
            if focus and not crawler.in_hand and (reason := _why_over(home, id_)):
                end(id_, reason)
                return


def _why_over(home: Home, id_: int) -> str | None:
    """With no page in hand."""
    focus = Focus.objects.filter(id=id_, state="running").first()
    if not focus:
        return None
    if fetched(focus.outcomes) >= focus.max_pages:
        return f"It used its budget of {focus.max_pages:,} pages."
    hosts = [offer[2:] for offer in offers(id_)]
    if pause_for(hosts, home.settings.crawl_delay) is not None:
        return None
    if set(focus.outcomes) <= set(FAILURES):
        return (
            f"No start address could be read. {focus.error or 'Its site has been failing, or asked for a long pause.'}"
        )
    if hosts:
        return "The sites that are left are failing, or asked for a long pause."
    limits = [f"a depth of {focus.max_depth}"] * focus.met_depth
    limits += [f"{focus.patience} irrelevant pages in a row"] * focus.met_patience
    return f"No links were left within {' and '.join(limits)}." if limits else "No links were left."
