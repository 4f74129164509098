"""Which sources does a corpus have, and how is following them going?"""

import time
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from django.db.models import Count

from newsglass.collect.web.urls import shown
from newsglass.pipeline.crawling.outcomes import FAILURES
from newsglass.store.corpus import Corpus
from newsglass.store.records.models import Document, Link, Source, Subscription
from newsglass.store.records.reading import source_groups

_QUIET_SECONDS = 7 * 86_400
# How long a source has to bring its first article.
_NEW_SECONDS = 3600


@dataclass(frozen=True)
class SourceReport:
    """A followed address, or a source that has none: one that came from a file or is no longer followed."""

    name: str
    groups: tuple[str, ...]
    # Of the source, which several addresses may share.
    documents: int
    # new, healthy, quiet, failing or not followed
    health: str = "not followed"
    id: int | None = None
    url: str | None = None
    # site, feed, aggregator or sitemap, once it has been fetched
    kind: str | None = None
    feeds: int = 0
    sitemaps: int = 0
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    since: date | None = None
    last_poll: datetime | None = None
    next_poll: datetime | None = None
    last_article: datetime | None = None
    last_title: str | None = None
    last_error: str | None = None
    last_error_at: datetime | None = None


def list_sources(corpus: Corpus) -> list[SourceReport]:
    """The followed ones first, each kind by name."""
    id_ = corpus.id
    sources = Source.objects.filter(corpus_id=id_)
    names = dict(sources.values_list("id", "name"))
    counts = dict(Document.objects.filter(source__in=sources).values_list("source").annotate(Count("source")))
    groups, polled = defaultdict(list), defaultdict(list)
    for name, group in source_groups(id_):
        groups[name].append(group)
    for link in Link.objects.filter(interval__isnull=False).only("subscription", "role", "outcome", "due"):
        polled[link.subscription_id].append(link)
    plain = {key: SourceReport(name, tuple(groups[name]), counts.get(key, 0)) for key, name in names.items()}
    subscriptions = [row for row in Subscription.objects.filter(corpus_id=id_).order_by("id") if row.source_id in plain]
    followed = {row.source_id for row in subscriptions}
    reports = [_followed(plain[row.source_id], row, polled[row.id]) for row in subscriptions]
    reports += [report for key, report in plain.items() if key not in followed]
    return sorted(reports, key=lambda report: (report.id is None, report.name.casefold()))


def _followed(source: SourceReport, row: Subscription, polled: list[Link]) -> SourceReport:
    working = [link.role for link in polled if link.outcome not in FAILURES]
    return replace(
        source,
        health=_health(row, bool(working)),
        id=row.id,
        url=shown(row.url),
        kind=row.kind or None,
        feeds=working.count(Link.Role.FEED),
        sitemaps=working.count(Link.Role.SITEMAP),
        include=tuple(row.include),
        exclude=tuple(row.exclude),
        since=row.since,
        last_poll=_moment(row.last_poll),
        next_poll=_moment(max(time.time(), min((link.due or 0 for link in polled), default=0))),
        last_article=_moment(row.last_article),
        last_title=row.last_title or None,
        last_error=row.error or None,
        last_error_at=_moment(row.error_at),
    )


def _health(row: Subscription, works: bool) -> str:
    if row.last_poll is None:
        return "new"
    if not works:
        return "failing"
    if row.last_article is not None:
        return "quiet" if time.time() - row.last_article > _QUIET_SECONDS else "healthy"
    if row.error:
        return "failing"
    return "quiet" if time.time() - row.added > _NEW_SECONDS else "new"


def _moment(timestamp: float | None) -> datetime | None:
    return datetime.fromtimestamp(int(timestamp), UTC) if timestamp else None
