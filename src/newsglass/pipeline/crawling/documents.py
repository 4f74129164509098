"""Joins what a page says with what its feed or sitemap said into one document."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

from newsglass.collect.document import Document
from newsglass.collect.web.exchange import Response
from newsglass.collect.web.items import Item
from newsglass.collect.web.urls import digest, is_within, key_of
from newsglass.store.records import models
from newsglass.store.records.articles import Crawled
from newsglass.store.records.models import Subscription
from newsglass.store.records.subscriptions import site_name

# Clocks and zones are set wrongly, but what is dated later than this is an event or an expiry.
_CLOCK_SLACK = timedelta(days=2)
_STEM = re.compile(r"\b[^\W\d]{5}")
_ENOUGH_STEMS = 8
# A page that nothing vouches for is a document only with this much text.
LEAST_CHARS = 100


def is_stand_in(page: Document, item: Item) -> bool:
    """Whether a paywall, a check for robots or an error page was served, so that the feed tells more."""
    if not page.text or len(page.text) < max(len(item.text) / 2, min(len(item.text), LEAST_CHARS)):
        return True
    stems, shown = set(_STEM.findall(f"{item.title} {item.text}".casefold())), f"{page.title} {page.text}".casefold()
    can_tell = bool(item.text) and len(stems) >= _ENOUGH_STEMS and not page.published
    return can_tell and 10 * sum(stem in shown for stem in stems) < len(stems)


def from_page(
    page: Document, html: bytes, response: Response, item: Item, subscription: Subscription, now: datetime
) -> Crawled:
    published, origin = _date(page.published, item, now)
    document = replace(
        page,
        title=page.title or item.title,
        source=_source(response.url, item.publisher if subscription.kind == "aggregator" else None, subscription),
        authors=page.authors or item.authors,
        tags=tuple(dict.fromkeys([*page.tags, *item.tags])),
        published=published,
        fields=_fields(now, origin, "page"),
    )
    keys = key_of(response.url), key_of(item.url)
    return Crawled(document, keys, (response.url, response.content_type, html), item.guid)


def from_kept_page(page: Document, stored: models.Document) -> Document:
    """The stored document stands in for the feed or sitemap that once listed the page."""
    former = stored.fields.get("date_from")
    listed = Item("", former or "page", published=stored.published)
    published, origin = _date(page.published, listed, datetime.fromisoformat(stored.fields["fetched"]))
    return replace(
        page,
        title=page.title or stored.title,
        url=stored.url,
        source=stored.source.name if stored.source else None,
        authors=page.authors or tuple(stored.authors),
        tags=tuple(dict.fromkeys([*page.tags, *stored.tags])),
        published=published,
        fields=stored.fields | {"date_from": origin},
    )


def from_feed(item: Item, reached: str, why: str, subscription: Subscription, now: datetime) -> Crawled:
    """`reached` is as far as the item's link could be followed."""
    published, origin = _date(None, item, now)
    document = Document(
        title=item.title,
        text=item.text,
        url=reached or None,
        source=_source(reached or f"https://{subscription.sites[-1]}/", item.publisher, subscription),
        authors=item.authors,
        tags=item.tags,
        published=published,
        fields=_fields(now, origin, "feed") | {"page_problem": why},
    )
    if item.has_page:
        return Crawled(document, (key_of(item.url),), guid=item.guid)
    identity = item.guid or (item.url if "#" in item.url else f"{item.published} {item.title or item.text}")
    return Crawled(document, (digest("item", subscription.url, identity),))


def _source(url: str, publisher: str | None, subscription: Subscription) -> str:
    """An article on another site than the followed one is that site's, and so is one that an aggregator says is."""
    own = [site for site in subscription.sites if is_within(url, site)]
    if not own:
        return site_name(url)
    if publisher and not is_within(publisher, *own):
        return site_name(publisher)
    return subscription.source.name if subscription.named else site_name(f"https://{min(own, key=len)}/")


def _date(on_page: date | None, item: Item, now: datetime) -> tuple[date | None, str | None]:
    """The page's date, else the lister's. Where they agree on the day, the one that has a time."""
    listed, changed = (_read(text) for text in (item.published, item.modified))
    candidates = [(on_page, "page"), (listed, item.listed_in), (changed, item.listed_in)]
    known = [
        (moment, origin) for moment, origin in candidates if moment and _day(moment) <= (now + _CLOCK_SLACK).date()
    ]
    if isinstance(listed, datetime) and not isinstance(on_page, datetime) and on_page == listed.date():
        known = known[1:]
    return known[0] if known else (None, None)


def _read(text: str | None) -> date | None:
    return (datetime if "T" in text else date).fromisoformat(text) if text else None


def _day(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def _fields(now: datetime, date_from: str | None, text_from: str) -> dict[str, Any]:
    fetched = now.astimezone(UTC).isoformat(timespec="seconds")
    return {"fetched": fetched, "date_from": date_from, "text_from": text_from}
