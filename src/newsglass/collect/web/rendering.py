"""Lets Chromium build a page. The browser has no network: the guarded fetcher makes the requests that it may."""

import asyncio
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from newsglass.collect.web.exchange import Response, too_large
from newsglass.collect.web.fetcher import Fetcher
from newsglass.collect.web.subrequests import PATIENCE_SECONDS, PoliteSubrequests, Subrequests
from newsglass.errors import InputError
from newsglass.pages.decoding import decode_page
from newsglass.pages.geometry import BOX_ATTRIBUTE
from newsglass.settings import Settings

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright, Route

HTML = "text/html; charset=utf-8"
# The address of a page that comes from a file.
NOWHERE = "http://saved.invalid/"

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# Sockets, prefetching and peer connections escape the interception of requests. These flags leave them no way out.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://proxy.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_STATIC_KINDS = ("stylesheet", "script")
_FETCHED_KINDS = (*_STATIC_KINDS, "xhr", "fetch")
_SETTLING_MS = 5_000
_MEASURE = """name => {
    const seen = [...document.querySelectorAll("body, body *")]
        .map(e => [e, e.getBoundingClientRect(), getComputedStyle(e).display]);
    for (const [element, box, display] of seen) {
        const numbers = [box.left + scrollX, box.top + scrollY, box.width, box.height].map(Math.round);
        element.setAttribute(name, numbers.join(" "));
        if (display === "none") element.setAttribute("hidden", "");
    }
    return "<!doctype html>" + document.documentElement.outerHTML;
}"""


def browser_path() -> str:
    if not find_spec("playwright"):
        raise InputError('Rendering needs Playwright. Run: pip install "newsglass[render]"')
    found = os.environ.get("CHROME_PATH") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    if not found:
        raise InputError("Rendering needs Chromium. Install it (apt install chromium), or set CHROME_PATH to Chrome.")
    return found


def rendered(page: Response, settings: Settings, politely: bool = False) -> Response:
    """The page after its scripts have run, with each element's box. One from `NOWHERE` may request nothing."""
    # On a thread of its own, because a notebook's has an event loop already.
    with Fetcher(settings) as fetcher, ThreadPoolExecutor(1) as thread:
        requests = PoliteSubrequests(settings, fetcher, page.url) if politely else Subrequests(settings, fetcher)
        seconds = settings.fetch_seconds + PATIENCE_SECONDS * politely
        return thread.submit(asyncio.run, _render(page, settings, requests, seconds, browser_path())).result()


async def launch(playwright: "Playwright", path: str) -> "Browser":
    # Chromium's sandbox does not start under root.
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return await playwright.chromium.launch(executable_path=path, args=_NO_NETWORK, chromium_sandbox=not is_root)


async def draw(browser: "Browser", page: Response, requests: Subrequests | None) -> str:
    from playwright.async_api import TimeoutError as BrowserTimeoutError

    async with await browser.new_context(
        service_workers="block", accept_downloads=False, viewport={"width": 1280, "height": 900}
    ) as context:
        await context.route("**/*", _Gate(page, requests).answer)
        tab = await context.new_page()
        await tab.goto(page.url, wait_until="domcontentloaded" if requests else "load", timeout=0)
        while requests:
            with suppress(BrowserTimeoutError):
                await tab.wait_for_load_state("networkidle", timeout=_SETTLING_MS)
                break
            if not requests.is_waiting:
                break
        return str(await tab.evaluate(_MEASURE, BOX_ATTRIBUTE))


async def _render(page: Response, settings: Settings, requests: Subrequests, seconds: float, path: str) -> Response:
    from playwright.async_api import Error, async_playwright

    try:
        async with async_playwright() as playwright, await launch(playwright, path) as browser:
            drawing = draw(browser, page, None if page.url == NOWHERE else requests)
            body = (await asyncio.wait_for(drawing, seconds)).encode(errors="replace")
    except TimeoutError:
        problem = f"Rendering took longer than {seconds:g} s. NEWSGLASS_FETCH_SECONDS sets the limit."
        return Response(page.url, fault="timeout", explanation=problem)
    except Error as error:
        return Response(page.url, fault="unreachable", explanation=f"Chromium failed: {error.message.splitlines()[0]}")
    if len(body) > settings.max_page_bytes:
        return Response(
            page.url, fault="too large", explanation=too_large(settings.max_page_bytes, "NEWSGLASS_MAX_PAGE_BYTES")
        )
    return replace(page, body=body, content_type=HTML)


@dataclass
class _Gate:
    page: Response
    requests: Subrequests | None
    is_served: bool = False

    async def answer(self, route: "Route") -> None:
        from playwright.async_api import Error

        request = route.request
        # The tab may have closed meanwhile.
        with suppress(Error):
            if request.is_navigation_request():
                is_first, self.is_served = not self.is_served, True
                html = decode_page(self.page.body, self.page.content_type, self.page.url) if is_first else ""
                # "No content" leaves the page where it is when a script sends it elsewhere.
                await route.fulfill(status=200 if is_first else 204, content_type=HTML, body=html)
            elif (
                request.method == "GET"
                and request.resource_type in _FETCHED_KINDS
                and self.requests
                and (found := await self.requests.fetch(request.url, request.resource_type in _STATIC_KINDS))
            ):
                await route.fulfill(status=found.status, content_type=found.content_type, body=found.body)
            else:
                await route.abort()
