"""The addresses that a corpus follows, and the groups of its sources."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from django.db import transaction

from newsglass.collect.document import source_of
from newsglass.collect.web.rules import Patterns
from newsglass.collect.web.urls import Address, key_of, site_of
from newsglass.store.records.links import reread, start_at
from newsglass.store.records.models import Crawl, Document, Membership, Source, Subscription


@dataclass(frozen=True)
class Wish:
    """What a user asks to follow. For an address that is followed already, what is left empty stays as it is."""

    address: Address
    name: str = ""
    groups: tuple[str, ...] = ()
    patterns: Patterns = field(default_factory=Patterns)
    since: date | None = None


def subscribe(corpus: int, wishes: Iterable[Wish]) -> int:
    """Returns how many of the addresses are new."""
    with transaction.atomic():
        Crawl.objects.get_or_create(corpus_id=corpus)
        known = {key_of(row.url): row for row in Subscription.objects.filter(corpus_id=corpus)}
        before = len(known)
        for wish in wishes:
            key = key_of(wish.address.url)
            known[key] = _fulfil(known.get(key) or _new(corpus, wish), wish)
    return len(known) - before


def unsubscribe(subscriptions: Iterable[Subscription]) -> None:
    with transaction.atomic():
        for subscription in subscriptions:
            subscription.delete()
            drop_if_unused(subscription.source_id)
            # Its feeds and articles may be listed by another address of the same source too.
            for sibling in Subscription.objects.filter(source_id=subscription.source_id):
                reread(sibling)


def name_source(subscription: Subscription, name: str) -> None:
    """Credit the subscription's articles to the source of this name from now on."""
    former = subscription.source_id
    subscription.source = Source.objects.get_or_create(corpus_id=subscription.corpus_id, name=name)[0]
    subscription.save(update_fields=["source"])
    join_groups(subscription.source_id, subscription.groups)
    drop_if_unused(former)


def site_name(url: str) -> str:
    return source_of(url) or site_of(url)


def join_groups(source: int, groups: Iterable[str]) -> None:
    Membership.objects.bulk_create([Membership(source_id=source, group=g) for g in groups], ignore_conflicts=True)


def set_groups(source: int, groups: Iterable[str]) -> None:
    names = list(dict.fromkeys(groups))
    with transaction.atomic():
        Membership.objects.filter(source_id=source).delete()
        Subscription.objects.filter(source_id=source).update(groups=names)
        join_groups(source, names)


def _new(corpus: int, wish: Wish) -> Subscription:
    url = wish.address.url
    source = Source.objects.get_or_create(corpus_id=corpus, name=wish.name or site_name(url))[0]
    return Subscription(corpus_id=corpus, source=source, url=url, sites=[site_of(url)], added=time.time())


def _fulfil(subscription: Subscription, wish: Wish) -> Subscription:
    # Another spelling of the address, such as an `http` one in a list, must not take a stored password there.
    if wish.address.credentials or not subscription.credentials:
        subscription.url = wish.address.url
    subscription.credentials = wish.address.credentials or subscription.credentials
    subscription.groups = list(dict.fromkeys([*subscription.groups, *wish.groups]))
    subscription.named |= bool(wish.name)
    scope = subscription.include, subscription.exclude, subscription.since
    subscription.include = list(wish.patterns.include) or subscription.include
    subscription.exclude = list(wish.patterns.exclude) or subscription.exclude
    subscription.since = wish.since or subscription.since
    subscription.save()
    name_source(subscription, wish.name or subscription.source.name)
    start_at(subscription)
    if scope != (subscription.include, subscription.exclude, subscription.since):
        reread(subscription)
    return subscription


def drop_if_unused(source: int) -> None:
    if not any(model.objects.filter(source_id=source).exists() for model in (Subscription, Document)):
        Source.objects.filter(id=source).delete()
