"""The subscriptions and counts that one transaction of a crawler touches, read once and written once."""

from collections import Counter
from collections.abc import Iterable

from newsglass.collect.web.urls import shown
from newsglass.pipeline.crawling.control import count_outcomes
from newsglass.pipeline.crawling.outcomes import CrawlSummary
from newsglass.pipeline.crawling.settling import Settlement
from newsglass.settings import Settings
from newsglass.store.records.models import Link, Subscription

_LEARNED = (
    "kind",
    "sites",
    "has_feeds",
    "archive_taken",
    "last_poll",
    "last_article",
    "last_title",
    "error",
    "error_at",
)


class Ledger:
    def __init__(self, corpus: int, settings: Settings, summary: CrawlSummary) -> None:
        self._corpus, self._settings, self._summary = corpus, settings, summary
        self._outcomes: Counter[str] = Counter()
        self._subscriptions: dict[int, Subscription] = {}
        self._as_read: dict[int, dict[str, object]] = {}

    def load(self, links: Iterable[Link]) -> None:
        if missing := {link.subscription_id for link in links} - set(self._subscriptions):
            for row in Subscription.objects.filter(id__in=missing).select_related("source"):
                self._subscriptions[row.id], self._as_read[row.id] = row, _learned(row)

    def settlement(self, link: Link) -> Settlement | None:
        """None if the link's source was removed while it was being fetched."""
        subscription = self._subscriptions.get(link.subscription_id)
        return Settlement(link, subscription, self._settings, self._outcomes) if subscription else None

    def close(self) -> None:
        for id_, row in self._subscriptions.items():
            if changed := {name: value for name, value in _learned(row).items() if value != self._as_read[id_][name]}:
                Subscription.objects.filter(id=id_).update(**changed)
            if "error_at" in changed:
                self._summary.problems[shown(row.url)] = row.error
        if self._outcomes:
            count_outcomes(self._corpus, self._outcomes)
            self._summary.outcomes += self._outcomes


def _learned(subscription: Subscription) -> dict[str, object]:
    return {name: getattr(subscription, name) for name in _LEARNED}
