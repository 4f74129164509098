"""What following an address would bring, found out with a few polite requests. No document is stored."""

import time
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction

from newsglass.collect.web.discovery import discover
from newsglass.collect.web.exchange import Request, Response, too_many_redirects
from newsglass.collect.web.feeds import Feed
from newsglass.collect.web.fetcher import Fetcher
from newsglass.collect.web.items import Item
from newsglass.collect.web.reading import Moved, Page, Unreadable, read_response
from newsglass.collect.web.robots import DISALLOWED, Robots, unknown_rules
from newsglass.collect.web.rules import Patterns, is_worth_a_request, looks_like_article
from newsglass.collect.web.sitemaps import Sitemap
from newsglass.collect.web.urls import Address, is_front_page, is_within, shown, site_of
from newsglass.errors import InputError
from newsglass.pipeline.crawling.politeness import Permissions, request_for
from newsglass.store.corpus import Corpus
from newsglass.store.records import frontier
from newsglass.store.records.links import host_id
from newsglass.store.records.models import Host, Link

_SHOWN = 8
_CHANNELS_TRIED = 3
_PATIENCE = 20


@dataclass(frozen=True)
class SourcePreview:
    url: str
    # site, feed or sitemap
    kind: str
    feeds: tuple[str, ...]
    sitemaps: tuple[str, ...]
    # The first few, each with `url`, `title` and `published`.
    articles: tuple[Item, ...]


def preview_source(corpus: Corpus, address: Address, patterns: Patterns) -> SourcePreview:
    home = corpus.home
    home.ensure_open()
    with frontier.registered(home, None) as lease, Fetcher(home.settings) as fetcher:
        visit = _Visit(corpus, address, patterns, lease, fetcher, Permissions(home.settings))
        url, start, robots = visit.read(address.url, Link.Role.START)
        if not isinstance(start, Page):
            kind = "feed" if isinstance(start, Feed) else "sitemap"
            return SourcePreview(shown(address.url), kind, (), (), visit.articles(start))
        channels = discover(url, start.links, robots)
        own = [i for i in start.links.items if is_within(i.url, site_of(url)) and is_worth_a_request(i.url)]
        headlines = tuple(item for item in own if looks_like_article(item) and patterns.admits(item.url))
        tried = channels.feeds if headlines else (*channels.feeds, *channels.sitemaps, *reversed(channels.guesses))
        articles = visit.first_articles(tried) or headlines[:_SHOWN]
        return SourcePreview(shown(address.url), "site", channels.feeds, channels.sitemaps, articles)


@dataclass(frozen=True)
class _Visit:
    corpus: Corpus
    address: Address
    patterns: Patterns
    lease: int
    fetcher: Fetcher
    permissions: Permissions

    def first_articles(self, channels: tuple[str, ...], level: int = 1) -> tuple[Item, ...]:
        for url in channels[:_CHANNELS_TRIED]:
            with suppress(InputError):
                channel = self.read(url, Link.Role.SITEMAP)[1]
                if not isinstance(channel, Page) and (found := self.articles(channel, level)):
                    return found
        return ()

    def articles(self, channel: Feed | Sitemap, level: int = 1) -> tuple[Item, ...]:
        items = sorted(channel.items, key=lambda item: -(item.timestamp or 0))
        if isinstance(channel, Sitemap):
            if channel.is_index:
                deeper = level < self.corpus.home.settings.max_sitemap_levels
                return self.first_articles(tuple(item.url for item in items[:1]), level + 1) if deeper else ()
            items = [item for item in items if not is_front_page(item.url)]
        return tuple(item for item in items if self.patterns.admits(item.url))[:_SHOWN]

    def read(self, url: str, role: str) -> tuple[str, Feed | Sitemap | Page, Robots]:
        settings = self.corpus.home.settings
        for _ in range(settings.max_redirects + 1):
            robots = self.permissions.of(url) or self._rules(url)
            if not robots.allows(url):
                raise _problem(url, DISALLOWED)
            request = request_for(Link(url=url, role=role), self.address.url, self.address.credentials, settings)
            response = self._fetch(request, robots)
            if not response.ok and not response.location:
                raise _problem(url, response.problem)
            reading = Moved(response.location) if response.location else read_response(response, settings)
            if isinstance(reading, Unreadable):
                raise _problem(url, reading.problem)
            if not isinstance(reading, Moved):
                return url, reading, robots
            url = reading.url
        raise _problem(url, too_many_redirects(url, settings.max_redirects).problem)

    def _rules(self, url: str) -> Robots:
        request = self.permissions.request(url)
        for _ in range(self.corpus.home.settings.max_redirects + 1):
            response = self._fetch(request, None)
            if not response.location:
                break
            request = Request(response.location, request.max_bytes)
        if robots := self.permissions.learn(url, response):
            return robots
        raise _problem(url, unknown_rules(response))

    def _fetch(self, request: Request, robots: Robots | None) -> Response:
        """Takes its turn at the host among the crawlers."""
        host, delay, deadline = host_id(request.url), self.permissions.delay(robots), time.time() + _PATIENCE
        while True:
            with transaction.atomic():
                state = Host.objects.get(id=host)
                if state.crawler is None:
                    frontier.take_host(host, self.lease, max(delay, state.ready - time.time()))
                    break
            if time.time() > deadline:
                break
            frontier.dismiss_dead(self.corpus.home)
            time.sleep(0.05)
        if state.crawler is not None or state.ready > deadline:
            raise _problem(request.url, "The site is busy or has asked for a pause. It can be followed all the same.")
        response = self.fetcher.submit(request, state.ready - time.time()).result()
        frontier.free_host(host, max(delay, response.retry_after))
        return response


def _problem(url: str, problem: str) -> InputError:
    return InputError(f"{shown(url)}: {problem}")
