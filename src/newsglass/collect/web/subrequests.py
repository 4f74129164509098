"""The requests that a page's scripts and styles make while it is rendered."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from newsglass.collect.web.exchange import Request, Response
from newsglass.collect.web.fetcher import Fetcher
from newsglass.collect.web.robots import Robots, robots_text
from newsglass.collect.web.urls import absolute, host_of, origin_of
from newsglass.settings import Settings

# How long a crawled page may go on waiting for its hosts' turns.
PATIENCE_SECONDS = 60

_MAX_REQUESTS, _AT_ONCE = 100, 4
_KEPT_SECONDS, _KEPT_BYTES = 600, 32 * 2**20

# A site's pages share their scripts, styles and rules. By address, with the time of fetching.
_kept: dict[str, tuple[float, Response]] = {}


class Subrequests:
    """As a person's browser would make them, but through the guard."""

    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self._settings, self._fetcher = settings, fetcher
        self._turns, self._count = asyncio.Semaphore(_AT_ONCE), 0

    @property
    def is_waiting(self) -> bool:
        return False

    async def fetch(self, address: str, is_static: bool) -> Response | None:
        """Redirects are followed here, because the browser would follow them unseen."""
        self._count += 1
        response = (
            await self._follow(address, lambda url: self._get(url, is_static)) if self._count <= _MAX_REQUESTS else None
        )
        return response if response and response.status and not response.location else None

    async def _follow(self, address: str, get: Callable[[str], Awaitable[Response | None]]) -> Response | None:
        url, response = absolute(address), None
        for _ in range(self._settings.max_redirects + 1):
            if not url or not (response := await get(url)):
                break
            url = response.location
        return response

    async def _get(self, url: str, is_static: bool) -> Response | None:
        return await self._send(Request(url, self._settings.max_page_bytes, "NEWSGLASS_MAX_PAGE_BYTES"))

    async def _send(self, request: Request) -> Response:
        async with self._turns:
            return await asyncio.wrap_future(self._fetcher.submit(request))


@dataclass
class _Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    last: float = float("-inf")
    # By origin. None where they cannot be known.
    rules: dict[str, Robots | None] = field(default_factory=dict)


class PoliteSubrequests(Subrequests):
    """A crawler's: robots.txt is obeyed, and each host gets one at a time, with its delay between them."""

    def __init__(self, settings: Settings, fetcher: Fetcher, page: str) -> None:
        super().__init__(settings, fetcher)
        self._hosts: dict[str, _Host] = defaultdict(_Host)
        self._hosts[host_of(page)].last = time.monotonic()
        self._until = time.monotonic() + PATIENCE_SECONDS

    @property
    def is_waiting(self) -> bool:
        return time.monotonic() < self._until and any(host.turn.locked() for host in self._hosts.values())

    async def _get(self, url: str, is_static: bool) -> Response | None:
        host, origin = self._hosts[host_of(url)], origin_of(url)
        async with host.turn:
            if origin not in host.rules:
                host.rules[origin] = await self._rules(origin)
            if not (rules := host.rules[origin]) or not rules.allows(url):
                return None
            if is_static and (known := _known(url)):
                return known
            turn = host.last + max(self._settings.crawl_delay, rules.delay)
            if turn > self._until:
                return None
            await asyncio.sleep(turn - time.monotonic())
            response, host.last = await super()._get(url, is_static), time.monotonic()
            return _keep(url, response) if response and is_static else response

    async def _rules(self, origin: str) -> Robots | None:
        url, limit = f"{origin}/robots.txt", self._settings.max_robots_bytes
        response = _known(url) or await self._follow(url, lambda hop: self._send(Request(hop, limit)))
        text = robots_text(_keep(url, response), limit) if response else None
        return None if text is None else Robots(text)


def _known(url: str) -> Response | None:
    fetched, response = _kept.get(url, (0, None))
    return response if time.monotonic() < fetched + _KEPT_SECONDS else None


def _keep(url: str, response: Response) -> Response:
    if response.status and not response.may_pass and not _known(url):
        if sum(len(kept.body) + 1_000 for _, kept in _kept.values()) > _KEPT_BYTES:
            _kept.clear()
        _kept[url] = time.monotonic(), response
    return response
