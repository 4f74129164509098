"""Makes guarded HTTP requests, many at once, on a thread of its own. Redirects are the caller's to follow."""

import asyncio
import socket
import ssl
import threading
import time
from base64 import b64encode
from concurrent.futures import Future
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from typing import Any, Self
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
from yarl import URL

from newsglass.collect.web import guard
from newsglass.collect.web.exchange import Fault, Request, Response, too_large
from newsglass.collect.web.robots import AGENT
from newsglass.collect.web.urls import absolute
from newsglass.settings import Settings

_REDIRECTS = (301, 302, 303, 307, 308)
_UNREADABLE = ("image/", "video/", "audio/", "font/")
_MAX_RETRY_AFTER = 86_400
_MAX_HEADER_BYTES = 65_536


class Fetcher:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._proxies = getproxies()
        self._sessions: dict[bool, aiohttp.ClientSession] = {}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="fetcher", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def submit(self, request: Request, delay: float = 0) -> Future[Response]:
        """Make the request after `delay` seconds. A failure of the network is a response too."""
        return asyncio.run_coroutine_threadsafe(self._fetch(request, delay), self._loop)

    async def _close(self) -> None:
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        for session in self._sessions.values():
            await session.close()

    async def _fetch(self, request: Request, delay: float) -> Response:
        await asyncio.sleep(delay)
        try:
            async with asyncio.timeout(self._settings.fetch_seconds):
                url = URL(request.url, encoded=True)
                options = await self._route(url, _headers(request))
                session, method = self._session("proxy" in options), "POST" if request.json else "GET"
                async with session.request(method, data=request.json, allow_redirects=False, **options) as answer:
                    return await _read(request, answer)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError) as error:
            fault, explanation = self._explain(error, request.url.split("/")[2])
            return Response(request.url, fault=fault, explanation=explanation)

    async def _route(self, url: URL, headers: dict[str, str]) -> dict[str, Any]:
        """A proxy is given the address that the guard has checked: a name could resolve differently there."""
        proxy, host = self._proxies.get(url.scheme), url.raw_host or ""
        if not proxy or await asyncio.to_thread(proxy_bypass, host):
            return {"url": url, "headers": headers}
        found = await self._loop.getaddrinfo(host, url.port, type=socket.SOCK_STREAM)
        addresses = [str(entry[4][0]) for entry in sorted(found, key=lambda entry: entry[0] != socket.AF_INET)]
        self._check(addresses[0])
        return {
            "url": url.with_host(addresses[0]),
            "headers": headers | {"Host": url.raw_authority},
            "proxy": proxy if "://" in proxy else f"http://{proxy}",
            "server_hostname": host if url.scheme == "https" else None,
        }

    def _session(self, proxied: bool) -> aiohttp.ClientSession:
        if proxied not in self._sessions:
            trusted = ssl.create_default_context()
            # Python on macOS comes with no authorities.
            if not trusted.cert_store_stats()["x509_ca"]:
                trusted.load_verify_locations(certifi.where())
            # The proxy itself may be private. A tunnel is not reused, since many sites share an address.
            sockets = None if proxied else self._guarded_socket
            contact = f" (+{self._settings.crawl_contact})" if self._settings.crawl_contact else ""
            self._sessions[proxied] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=trusted, socket_factory=sockets, force_close=proxied),
                headers={"User-Agent": f"{AGENT}/{version('newsglass')}{contact}"},
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
                max_field_size=_MAX_HEADER_BYTES,
                max_line_size=_MAX_HEADER_BYTES,
            )
        return self._sessions[proxied]

    def _guarded_socket(self, target: aiohttp.AddrInfoType) -> socket.socket:
        family, kind, protocol, _, address = target
        self._check(str(address[0]))
        return socket.socket(family, kind, protocol)

    def _check(self, address: str) -> None:
        if not guard.permits(address, self._settings.private_networks):
            raise PermissionError(guard.refusal(address))

    def _explain(self, error: Exception, host: str) -> tuple[Fault, str]:
        """In our own words, because the library's may quote an address with a secret in it."""
        if isinstance(error, TimeoutError):
            seconds = self._settings.fetch_seconds
            return "timeout", f"It took longer than {seconds:g} s. NEWSGLASS_FETCH_SECONDS sets the limit."
        if isinstance(error, aiohttp.ClientSSLError):
            return "unreachable", f"{host} has no valid TLS certificate."
        if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
            return "unreachable", "The proxy cannot be reached or refused. Check HTTP_PROXY and HTTPS_PROXY."
        cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else error
        # The failures of a name's several addresses arrive joined in one message.
        if isinstance(cause, OSError) and guard.SETTING in str(cause):
            return "refused", guard.refusal(host)
        if isinstance(error, aiohttp.ClientConnectorDNSError | socket.gaierror):
            return "unreachable", f"The name {host} was not found. Check the address and the connection."
        if isinstance(error, aiohttp.ClientConnectorError):
            return "unreachable", f"{host} does not accept connections."
        return "unreachable", f"The answer from {host} broke off or was garbled."


def _headers(request: Request) -> dict[str, str]:
    basic = request.credentials and f"Basic {b64encode(request.credentials.encode()).decode()}"
    headers = {"If-None-Match": request.etag, "If-Modified-Since": request.modified, "Authorization": basic}
    headers["Content-Type"] = "application/json" if request.json else ""
    return {name: value for name, value in headers.items() if value}


async def _read(request: Request, answer: aiohttp.ClientResponse) -> Response:
    def header(name: str) -> str:
        value = answer.headers.get(name, "")
        return value if value.isascii() and value.isprintable() else ""

    if not 200 <= answer.status < 300:
        # Taking a short body keeps the connection usable.
        await answer.content.read(_MAX_HEADER_BYTES)
        target = answer.headers.get("Location") if answer.status in _REDIRECTS else None
        location = absolute(target, request.url) if target else None
        return Response(request.url, answer.status, location=location, retry_after=_seconds(header("Retry-After")))
    body = bytearray()
    refused = bool(request.limit_setting) and (answer.content_length or 0) > request.max_bytes
    kind = header("Content-Type").lower()
    is_wanted = not (kind and request.wanted_types) or kind.startswith(request.wanted_types)
    if not refused and is_wanted and not kind.startswith(_UNREADABLE):
        while len(body) <= request.max_bytes and (chunk := await answer.content.readany()):
            body += chunk
    if refused or (request.limit_setting and len(body) > request.max_bytes):
        return Response(request.url, fault="too large", explanation=too_large(request.max_bytes, request.limit_setting))
    described = header("Content-Type"), header("ETag"), header("Last-Modified")
    return Response(request.url, answer.status, bytes(body[: request.max_bytes]), *described)


def _seconds(retry_after: str) -> float:
    with suppress(ValueError, OverflowError):
        moment = parsedate_tz(retry_after)
        return max(0, min(mktime_tz(moment) - time.time() if moment else int(retry_after), _MAX_RETRY_AFTER))
    return 0
