"""Where a page leads: its links, its feeds, and the address that it calls its own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborHTMLParser

from newsglass.collect.web.items import Item
from newsglass.collect.web.urls import absolute, is_front_page, is_within, path_of, site_of

if TYPE_CHECKING:
    from newsglass.pages.page import ParsedPage

MAX_LINKS = 5_000
_AROUND_CHARS = 100

_FEED_TYPE = re.compile(r"(?i)rss|atom|rdf|feed\+json")
_FEED_PATH = re.compile(r"(?i)(?:[/.](?:rss2?|atom|feed)|/(?:rss|feed|atom)[\w/-]*\.xml|/feed\.json)/?$")
_COMMENTS = re.compile(r"(?i)/comments?(?:[/.]|$)|feed=comments")
_REFRESH = re.compile(r"""(?i)\s*[0-5]\s*[;,]\s*url\s*=\s*['"]?([^'"]+)""")
_VARIANT = re.compile(r"(?i)/(?:amp|print|\d{1,2}|page/\d+)/?")


@dataclass(frozen=True, slots=True)
class Setting:
    """Where on its page a link stands."""

    around: str
    in_menu: bool


@dataclass(frozen=True, slots=True)
class Links:
    items: tuple[Item, ...] = ()
    feeds: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    # By address, and only when asked for.
    settings: Mapping[str, Setting] = field(default_factory=dict)


def read_links(tree: LexborHTMLParser, url: str) -> Links:
    base = _target(tree, "base[href]", url) or url
    titles: dict[str, str] = {}
    for anchor in tree.css("a[href]:not([rel~=nofollow i])")[:MAX_LINKS]:
        if target := absolute(anchor.attrs.get("href") or "", base):
            titles[target] = max(titles.get(target, ""), " ".join(anchor.text(separator=" ").split())[:300], key=len)
    declared = [
        target
        for link in tree.css("link[rel~=alternate i][href]")
        if (target := absolute(link.attrs.get("href") or "", base))
        and (_FEED_TYPE.search(link.attrs.get("type") or "") or _FEED_PATH.search(path_of(target)))
    ]
    linked = [target for target in titles if is_within(target, site_of(url)) and _FEED_PATH.search(path_of(target))]
    feeds = [feed for feed in dict.fromkeys([*declared, *linked]) if not _COMMENTS.search(feed)]
    sitemap = _target(tree, "link[rel=sitemap i]", base)
    items = tuple(Item(target, "page", title) for target, title in titles.items() if target not in feeds)
    return Links(items, tuple(feeds), (sitemap,) if sitemap else ())


def read_settings(page: "ParsedPage", url: str) -> dict[str, Setting]:
    """Of several links to one address, the first that is not in a menu counts."""
    base = _target(page.tree, "base[href]", url) or url
    settings: dict[str, Setting] = {}
    for anchor in page.anchors[:MAX_LINKS]:
        if (target := absolute(anchor.href, base)) and (target not in settings or settings[target].in_menu):
            around = f"{anchor.before[-_AROUND_CHARS:]}\n{anchor.after[:_AROUND_CHARS]}"
            settings[target] = Setting(around, anchor.region in ("header", "navigation", "footer"))
    return settings


def canonical_url(tree: LexborHTMLParser, url: str) -> str:
    """A page may not pass itself off as another site's, and many wrongly name their section or the front page."""
    named = _target(tree, "link[rel=canonical i]", url) or _target(tree, "meta[property='og:url']", url, "content")
    if not named or is_front_page(named) or not (is_within(named, site_of(url)) or is_within(url, site_of(named))):
        return url
    parent, own = path_of(named).rstrip("/"), path_of(url).rstrip("/")
    return url if own.startswith(f"{parent}/") and not _VARIANT.fullmatch(own[len(parent) :]) else named


def refresh_target(tree: LexborHTMLParser, url: str) -> str | None:
    """Where a page that only sends the browser on, as aggregators' do, sends it."""
    meta = tree.css_first("meta[http-equiv=refresh i]:not(noscript *)")
    found = _REFRESH.match(meta.attrs.get("content") or "") if meta else None
    target = absolute(found[1], url) if found else None
    return target if target != url else None


def _target(tree: LexborHTMLParser, selector: str, base: str, attribute: str = "href") -> str | None:
    node = tree.css_first(selector)
    link = node.attrs.get(attribute) if node else None
    return absolute(link, base) if link else None
