"""A focused crawl's part of the frontier. Its links are never `due`, so other crawlers pass them by."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import orjson
from django.db import connection

from newsglass.collect.web.items import Item
from newsglass.collect.web.urls import digest, key_of, site_of
from newsglass.store.records.links import host_id
from newsglass.store.records.models import Focus, Host, Link
from newsglass.store.records.tombstones import buried

_ADD = """
    INSERT INTO records_link (corpus_id, focus_id, "key", url, host_id, role, depth, misses, item, stamps, rank,
                              location, redirects, attempts, etag, modified, was_read, outcome)
    VALUES (%s, %s, %s, %s, %s, 'page', %s, %s, %s, '{}', %s, '', 0, 0, '', '', FALSE, '')
    ON CONFLICT ("key", corpus_id) DO UPDATE SET
        rank = CASE WHEN excluded.rank < records_link.rank THEN excluded.rank ELSE records_link.rank END,
        depth = CASE WHEN excluded.depth < records_link.depth THEN excluded.depth ELSE records_link.depth END,
        misses = CASE WHEN excluded.misses < records_link.misses THEN excluded.misses ELSE records_link.misses END
    WHERE records_link.outcome = ''"""
_BEST_OF_HOSTS = """
    SELECT l.id, -l.rank, h.ready, h.resting, h.crawler FROM records_host h CROSS JOIN records_link l
    WHERE l.id = (SELECT id FROM records_link WHERE focus_id = %s AND outcome = '' AND host_id = h.id
                  AND crawler IS NULL ORDER BY rank LIMIT 1)
    ORDER BY l.rank, l.id"""


@dataclass(frozen=True, slots=True)
class Lead:
    url: str
    title: str
    # From 0 to 1: how likely it is to be relevant.
    promise: float


class Offer(NamedTuple):
    """The most promising link of a host, and when the host can be asked."""

    link: int
    promise: float
    ready: float
    resting: float
    crawler: int | None


def lead_key(focus: int, address: bytes) -> bytes:
    return digest("focus", str(focus), address.hex())


def add_leads(focus: Focus, leads: Sequence[Lead], depth: int, misses: int) -> None:
    """A link that is met again keeps the best of what each way to it gives."""
    urls = {site_of(lead.url): lead.url for lead in leads}
    known = dict(Host.objects.filter(name__in=list(urls)).values_list("name", "id"))
    hosts = {name: known.get(name) or host_id(url) for name, url in urls.items()}
    rows = []
    keys = [key_of(lead.url) for lead in leads]
    # A start page is fetched for its links.
    deleted = buried(focus.corpus_id, keys) if depth else set()
    for lead, address in zip(leads, keys, strict=True):
        if address in deleted:
            continue
        key = lead_key(focus.id, address)
        item = orjson.dumps(Item(lead.url, "page", lead.title).stored()).decode()
        rows.append(
            (focus.corpus_id, focus.id, key, lead.url, hosts[site_of(lead.url)], depth, misses, item, -lead.promise)
        )
    with connection.cursor() as cursor:
        cursor.executemany(_ADD, rows)


def offers(focus: int) -> list[Offer]:
    """One for each host that has a link waiting, the best first."""
    with connection.cursor() as cursor:
        cursor.execute(_BEST_OF_HOSTS, [focus])
        return [Offer(*row) for row in cursor.fetchall()]


def count_leads(focus: int) -> int:
    return Link.objects.filter(focus_id=focus, outcome="").count()


def drop_leads(focus: int) -> None:
    Link.objects.filter(focus_id=focus).delete()
