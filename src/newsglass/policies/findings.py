"""What a page is, whoever asks: it is fetched and classified once, and remembered for a while."""

import hashlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property

from newsglass.collect.extracting import page_from
from newsglass.collect.web.exchange import Request, Response, too_many_redirects
from newsglass.collect.web.fetcher import Fetcher
from newsglass.collect.web.urls import MAX_URL_CHARS
from newsglass.pages.decoding import decode_page
from newsglass.pages.page import ParsedPage
from newsglass.pipeline.classifying.predicting import Classifier
from newsglass.policies.addresses import Target, read_target
from newsglass.settings import Settings

_CACHED_PAGES = 100_000
_FAILURE_SECONDS = 60
# A longer page is judged by its beginning, so that padding does not get it past the policy.
_READ_BYTES = 4 * 2**20
_PAGE_TYPES = ("text/html", "application/xhtml")


@dataclass(frozen=True, slots=True)
class Finding:
    """`case` is class, unknown, unreachable or files. `classes` has each class found, with its confidence."""

    case: str
    classes: tuple[tuple[str, float], ...] = ()
    problem: str = ""
    redirected: Target | None = None


class Findings:
    """Safe among threads. Those that ask about one page at the same time share one request."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._known: OrderedDict[object, tuple[float, Future[Finding]]] = OrderedDict()
        self._remembering, self._reading = threading.Lock(), threading.Lock()
        self._opened = ExitStack()

    def close(self) -> None:
        self._opened.close()

    def of_html(self, html: str | bytes, classifier: Classifier) -> tuple[Finding, bool]:
        """Also whether it was cached. HTML is known by its hash, so it never speaks for an address."""
        key = hashlib.sha256(html.encode(errors="replace") if isinstance(html, str) else html).digest()
        return self._once(key, classifier, lambda: self._read(lambda: page_from(html, self._settings), classifier))

    def of_url(self, url: str, classifier: Classifier) -> tuple[Finding, bool]:
        return self._once(url, classifier, lambda: self._examine(url, classifier))

    def _once(self, page: str | bytes, classifier: Classifier, find: Callable[[], Finding]) -> tuple[Finding, bool]:
        key = page, classifier.card.file, classifier.card.threshold
        mine: Future[Finding] = Future()
        with self._remembering:
            expiry, known = self._known.get(key, (0, mine))
            if expiry <= time.monotonic():
                self._known[key] = float("inf"), (known := mine)
            self._known.move_to_end(key)
            if len(self._known) > _CACHED_PAGES:
                self._known.popitem(last=False)
        if known is not mine:
            return known.result(), True
        seconds = 0.0
        try:
            mine.set_result(finding := find())
            seconds = self._settings.policy_cache_seconds
            seconds = min(seconds, _FAILURE_SECONDS) if finding.case == "unreachable" else seconds
        except BaseException as error:
            mine.set_exception(error)
            raise
        finally:
            with self._remembering:
                self._known[key] = time.monotonic() + seconds, mine
        return finding, False

    def _examine(self, url: str, classifier: Classifier) -> Finding:
        if not url.startswith(("http://", "https://")):
            return Finding("unreachable", problem="Only http and https pages are read.")
        if len(url) > 4 * MAX_URL_CHARS:
            return Finding("unreachable", problem="Its address is too long.")
        response = self._fetch(url)
        kind = response.content_type.lower()
        if not response.ok:
            finding = Finding("unreachable", problem=response.problem)
        elif kind.startswith(_PAGE_TYPES) or (
            not kind and response.body[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
        ):
            finding = self._read(lambda: ParsedPage(decode_page(response.body, kind or None, url), url), classifier)
        else:
            finding = Finding("files")
        return replace(finding, redirected=read_target(response.url)) if response.url != url else finding

    def _fetch(self, url: str) -> Response:
        """Always a plain GET, with no cookie or password."""
        settings = self._settings
        with self._remembering:
            fetcher = self._fetcher
        deadline = time.monotonic() + settings.policy_fetch_seconds
        for _ in range(settings.max_redirects + 1):
            pending = fetcher.submit(Request(url, min(_READ_BYTES, settings.max_page_bytes), wanted_types=_PAGE_TYPES))
            try:
                response = pending.result(deadline - time.monotonic())
            except TimeoutError:
                pending.cancel()
                return Response(url, fault="timeout", explanation=f"It took over {settings.policy_fetch_seconds:g} s.")
            if not response.location:
                return response
            url = read_target(response.location).url
        return too_many_redirects(url, settings.max_redirects)

    def _read(self, parse: Callable[[], ParsedPage], classifier: Classifier) -> Finding:
        # One at a time: it is all computing, and many large trees at once would only fill the memory.
        with self._reading:
            verdict = classifier.classify_parsed(parse())
        classes = tuple((label, verdict.probabilities[label]) for label in verdict.labels)
        return Finding("class" if classes else "unknown", classes)

    @cached_property
    def _fetcher(self) -> Fetcher:
        return self._opened.enter_context(Fetcher(self._settings))
