"""What each site permits, and the requests that are made of it."""

import time

from newsglass.collect.web.exchange import Request, Response
from newsglass.collect.web.robots import Robots, robots_text
from newsglass.collect.web.urls import host_of, origin_of
from newsglass.settings import Settings
from newsglass.store.records.models import Link, RobotsFile

_KEPT_SECONDS = 86_400
_PARSED_AT_ONCE = 2_000


class Permissions:
    """The robots.txt of each origin. Those fetched before `not_before` are asked for again."""

    def __init__(self, settings: Settings, not_before: float = 0) -> None:
        self._settings = settings
        self._not_before = not_before
        self._parsed: dict[str, tuple[float, Robots]] = {}

    def of(self, url: str) -> Robots | None:
        """None when the rules have to be fetched first."""
        origin, oldest = origin_of(url), max(self._not_before, time.time() - _KEPT_SECONDS)
        fetched, robots = self._parsed.pop(origin, (-1, None))
        if fetched < oldest or robots is None:
            stored = RobotsFile.objects.filter(origin=origin, fetched__gte=oldest).first()
            if stored is None:
                return None
            fetched, robots = stored.fetched, Robots(stored.text)
        if len(self._parsed) >= _PARSED_AT_ONCE:
            del self._parsed[next(iter(self._parsed))]
        self._parsed[origin] = fetched, robots
        return robots

    def request(self, url: str) -> Request:
        return Request(f"{origin_of(url)}/robots.txt", self._settings.max_robots_bytes)

    def learn(self, url: str, response: Response) -> Robots | None:
        """None if the response leaves the rules unknown."""
        text = robots_text(response, self._settings.max_robots_bytes)
        if text is not None:
            RobotsFile(origin_of(url), text, time.time()).save()
        return self.of(url) if text is not None else None

    def delay(self, robots: Robots | None) -> float:
        return max(self._settings.crawl_delay, robots.delay if robots else 0)


def request_for(link: Link, followed: str, credentials: str, settings: Settings) -> Request:
    """Credentials go to the host that they were given for alone, and never from https down to http."""
    url = link.location or link.url
    may_be_sitemap = link.role == Link.Role.SITEMAP or (link.role != Link.Role.PAGE and "sitemap" in url.lower())
    limit = "max_sitemap_bytes" if may_be_sitemap else "max_page_bytes"
    trusted = credentials and origin_of(url) in (origin_of(followed), f"https://{host_of(followed)}")
    return Request(
        url,
        getattr(settings, limit),
        f"NEWSGLASS_{limit.upper()}",
        link.etag,
        link.modified,
        credentials if trusted else "",
    )
