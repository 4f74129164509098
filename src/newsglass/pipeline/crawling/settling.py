"""Writes down what came of a link. The caller holds one transaction, so a feed's ETag is never ahead of its items."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

from newsglass.collect.document import Document
from newsglass.collect.web.discovery import discover
from newsglass.collect.web.exchange import Response, too_many_redirects
from newsglass.collect.web.feeds import Feed
from newsglass.collect.web.items import Item
from newsglass.collect.web.reading import Moved, Page, Reading, Unreadable
from newsglass.collect.web.robots import Robots
from newsglass.collect.web.rules import is_attachment, is_service_page, looks_like_article
from newsglass.collect.web.sitemaps import Sitemap
from newsglass.collect.web.urls import is_within, shown, site_of
from newsglass.pipeline.crawling import documents, pacing
from newsglass.pipeline.crawling.leads import Leads, backfill_start, follows_links, main_site, patterns_of
from newsglass.pipeline.crawling.outcomes import Outcome
from newsglass.settings import Settings
from newsglass.store.records.articles import Crawled, store_article
from newsglass.store.records.boilerplate import learn_boilerplate
from newsglass.store.records.frontier import put_back
from newsglass.store.records.links import Tier, host_id, rank, start_at, working_feeds
from newsglass.store.records.models import Link, Subscription
from newsglass.store.records.subscriptions import name_source, site_name

_TOO_DEEP = "The sitemaps that it lists were not read. NEWSGLASS_MAX_SITEMAP_LEVELS sets the limit."
_CUT = "Only its first {:,} addresses were read. NEWSGLASS_MAX_SITEMAP_URLS sets the limit."
_NO_PAGE = "The feed gives no page for it."
_NO_ARTICLE = "No article was found on the page."


@dataclass
class Settlement:
    """Of one link. Whichever method ends it also ends its lease."""

    link: Link
    subscription: Subscription
    settings: Settings
    outcomes: Counter[str]
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def redirect(self, url: str) -> None:
        """The next address waits its turn in the frontier, under its own host's robots.txt and delay."""
        link = self.link
        if link.redirects >= self.settings.max_redirects:
            self.fail(Outcome.FAILED, too_many_redirects(url, self.settings.max_redirects).problem)
            return
        if link.role == Link.Role.PAGE and is_service_page(url):
            self.fail(Outcome.FAILED, "It leads to a page for signing in, subscribing or giving consent.")
            return
        link.location, link.host_id, link.redirects = url, host_id(url), link.redirects + 1
        put_back(link)

    def fail(self, outcome: Outcome, problem: str, may_pass: bool = False, at_once: bool = False) -> None:
        link = self.link
        is_guess = link.role == Link.Role.GUESS
        link.attempts = min(link.attempts + 1, 100)
        retry = pacing.retry_due(link.attempts, self.now.timestamp(), at_once and not is_guess) if may_pass else None
        if is_guess:
            self.finish(None, retry=retry, attempts=link.attempts)
            return
        if retry == 0:
            put_back(link)
            return
        self.subscription.error = f"{shown(link.location or link.url)}: {problem}"
        self.subscription.error_at = self.now.timestamp()
        self._keep_feed_text(self._item, problem)
        subscription = self.subscription
        if link.role == Link.Role.FEED and subscription.has_feeds and working_feeds(subscription) <= {link.id}:
            # The start page is read again, this time as that of a site without feeds.
            subscription.has_feeds = False
            start_at(subscription)
        self.finish(outcome, retry=retry, attempts=link.attempts)

    def read(self, response: Response, reading: Reading, robots: Robots) -> None:
        if isinstance(reading, Moved):
            self.redirect(reading.url)
        elif isinstance(reading, Unreadable):
            self.fail(Outcome.FAILED, reading.problem)
        elif isinstance(reading, Page) and self.link.role not in (Link.Role.START, Link.Role.PAGE):
            self.fail(Outcome.FAILED, f"It is a web page, not a {self.link.role}.")
        else:
            if self.link.role == Link.Role.START and not is_within(response.url, *self.subscription.sites):
                self._add_site(site_of(response.url))
            if isinstance(reading, Page):
                outcome, news = self._read_page(response, reading, robots)
            else:
                outcome, news = self._read_channel(reading)
            self.link.etag, self.link.modified, self.link.was_read = response.etag, response.modified, True
            self.finish(outcome, brought_news=news > 0)

    def finish(
        self, outcome: Outcome | None, brought_news: bool = False, retry: float | None = None, attempts: int = 0
    ) -> None:
        link, now = self.link, self.now.timestamp()
        link.due, link.attempts, link.outcome = retry, attempts, outcome or Outcome.SKIPPED
        if link.interval is not None:
            link.interval = pacing.next_interval(link.role, link.interval, brought_news, self.settings.poll_seconds)
            link.due = now + link.interval
            self.subscription.last_poll = now
        if link.location:
            link.location, link.host_id, link.redirects = "", host_id(link.url), 0
        if outcome:
            self.outcomes[outcome.value] += 1
        put_back(link)

    @property
    def _item(self) -> Item:
        return Item.restored(self.link.item) if self.link.item else Item(self.link.url, "page")

    @property
    def _leads(self) -> Leads:
        return Leads(self.link, self.subscription, self.settings)

    def _read_channel(self, channel: Feed | Sitemap) -> tuple[Outcome, int]:
        link, subscription = self.link, self.subscription
        role = Link.Role.FEED if isinstance(channel, Feed) else Link.Role.SITEMAP
        if link.role == Link.Role.PAGE:
            return Outcome.SKIPPED, 0
        if link.role == Link.Role.GUESS:
            link.role, link.interval = role, self.settings.poll_seconds
            link.rank = rank(Tier.POLL if role == Link.Role.FEED else Tier.SITEMAP)
        if link.role == Link.Role.START:
            subscription.kind = role.value
        if isinstance(channel, Sitemap):
            is_too_deep = channel.is_index and self._leads.is_deepest
            if channel.cut or is_too_deep:
                limit = _TOO_DEEP if is_too_deep else _CUT.format(len(channel.items))
                subscription.error, subscription.error_at = f"{shown(link.url)}: {limit}", self.now.timestamp()
            # A sitemap that a user gives may be served from another host than its pages.
            is_apart = not channel.is_index and not any(is_within(i.url, *subscription.sites) for i in channel.items)
            if subscription.kind == "sitemap" and is_apart and (site := main_site(channel.items)):
                self._add_site(site)
            return Outcome.POLLED, self._leads.of_sitemap(channel)
        self._learn_from(channel)
        leads = self._leads
        kept = [self._keep_feed_text(i, _NO_PAGE) for i in channel.items if not i.has_page and leads.admits(i)]
        return Outcome.POLLED, leads.of_feed(channel) + sum(kept)

    def _learn_from(self, feed: Feed) -> None:
        """A feed is often served from another host than its site's, and an aggregator's names many publishers."""
        subscription = self.subscription
        subscription.has_feeds |= bool(feed.items)
        if self.link.role != Link.Role.START:
            return
        if _is_relayed(feed):
            subscription.kind = "aggregator"
            return
        for site in filter(None, (feed.home and site_of(feed.home), main_site(feed.items))):
            self._add_site(site)

    def _add_site(self, site: str) -> None:
        self.subscription.sites = list(dict.fromkeys([*self.subscription.sites, site]))

    def _read_page(self, response: Response, page: Page, robots: Robots) -> tuple[Outcome, int]:
        link, subscription, item = self.link, self.subscription, self._item
        if link.role == Link.Role.START:
            channels = discover(response.url, page.links, robots)
            self._leads.of_site(channels)
            subscription.kind, subscription.has_feeds = "site", bool(working_feeds(subscription))
        outcome = self._store_page(response, page, item)
        is_section = link.depth == 1 and follows_links(link, subscription) and not looks_like_article(item)
        if is_section and outcome == Outcome.LISTING and link.interval is None:
            link.interval = self.settings.poll_seconds
        return outcome, self._leads.of_page(page.links, is_article=outcome != Outcome.LISTING)

    def _store_page(self, response: Response, page: Page, item: Item) -> Outcome:
        document = page.document
        is_vouched_for = item.listed_in != "page" or looks_like_article(item) or is_attachment(response.url)
        # A page that is watched for links changes all the time, and is no article unless it is dated.
        if not document or (self.link.interval is not None and not document.published):
            self._keep_feed_text(item, _NO_ARTICLE)
            return Outcome.LISTING
        if documents.is_stand_in(document, item):
            self._keep_feed_text(item, _NO_ARTICLE)
            return Outcome.SKIPPED
        if not is_vouched_for and not document.published and len(document.text.encode()) < documents.LEAST_CHARS:
            return Outcome.SKIPPED
        if page.html:
            boilerplate = learn_boilerplate(self.link.corpus_id, response.url, document.title, document.text)
            document = replace(document, text=boilerplate.removed_from(document.text))
        crawled = documents.from_page(document, page.html, response, item, self.subscription, self.now)
        patterns, since = patterns_of(self.subscription), backfill_start(self.subscription, self.settings)
        published = crawled.document.published
        dated = Item("", "page", published=published.isoformat()).timestamp if published else None
        if not (patterns.admits(item.url) or patterns.admits(response.url)) or (since and dated and dated < since):
            return Outcome.EXCLUDED
        return self._store(crawled)

    def _keep_feed_text(self, item: Item, why: str) -> bool:
        if item.listed_in != "feed" or not (item.text or not item.has_page):
            return False
        if len(item.text) > self.settings.max_text_chars:
            return False
        link = self.link
        # A redirect to another site has reached the publisher; one within the site has more likely reached a paywall.
        elsewhere = item.has_page and link.location and not is_within(link.location, site_of(item.url))
        crawled = documents.from_feed(item, link.location if elsewhere else item.url, why, self.subscription, self.now)
        outcome = self._store(crawled)
        if outcome != Outcome.UNCHANGED:
            self.outcomes.update([outcome.value, Outcome.FEED_TEXT.value])
        return outcome != Outcome.UNCHANGED

    def _store(self, crawled: Crawled) -> Outcome:
        outcome = Outcome(store_article(self.link.corpus_id, crawled))
        if outcome == Outcome.ADDED:
            self._claim_source(crawled.document)
            self._note_if_newest(crawled.document)
        return outcome

    def _note_if_newest(self, document: Document) -> None:
        """By publication, or an archive and a long-dead feed would pass for news."""
        published = document.published or self.now
        if not isinstance(published, datetime):
            published = datetime.combine(published, time.min, ZoneInfo(self.settings.time_zone))
        moment = min(published, self.now).timestamp()
        if moment >= (self.subscription.last_article or 0):
            self.subscription.last_article = moment
            self.subscription.last_title = (document.title or document.text)[:300]

    def _claim_source(self, document: Document) -> None:
        """Only an article shows what a feed's outlet is called. The outlet then joins the subscription's groups."""
        subscription = self.subscription
        own = {site_name(f"https://{site}/") for site in subscription.sites} - {subscription.source.name}
        if document.source in own and subscription.kind != "aggregator":
            name_source(subscription, document.source)


def _is_relayed(feed: Feed) -> bool:
    """Whether most items name another publisher than the feed's own site."""
    own = [site_of(feed.home)] if feed.home else []
    relayed = [item for item in feed.items if item.publisher and not is_within(item.publisher, *own)]
    return 2 * len(relayed) > len(feed.items)
