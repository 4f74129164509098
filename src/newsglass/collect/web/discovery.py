"""Where a site lists its articles."""

from dataclasses import dataclass

from newsglass.collect.web.links import Links
from newsglass.collect.web.robots import Robots
from newsglass.collect.web.urls import origin_of

_MAX_CHANNELS = 20
_USUAL_FEEDS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml")
_USUAL_SITEMAP = "/sitemap.xml"


@dataclass(frozen=True, slots=True)
class Channels:
    feeds: tuple[str, ...]
    sitemaps: tuple[str, ...]
    # The usual places of whichever the site does not announce.
    guesses: tuple[str, ...]


def discover(url: str, links: Links, robots: Robots) -> Channels:
    sitemaps = sorted(
        dict.fromkeys([*robots.sitemaps(url), *links.sitemaps]), key=lambda s: "news" not in s[8:].partition("/")[2]
    )
    guesses = [*(() if links.feeds else _USUAL_FEEDS), *(() if sitemaps else [_USUAL_SITEMAP])]
    return Channels(
        links.feeds[:_MAX_CHANNELS], tuple(sitemaps[:_MAX_CHANNELS]), tuple(origin_of(url) + path for path in guesses)
    )
