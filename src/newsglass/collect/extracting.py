"""Extracts from pages that a user names or hands over, outside any crawl."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from newsglass.collect.files.entries import GZIP, PDF, ZIP, files_below
from newsglass.collect.files.values import clean
from newsglass.collect.web.exchange import Request, Response, too_large, too_many_redirects
from newsglass.errors import InputError
from newsglass.pages.article import Article
from newsglass.pages.decoding import decode_page
from newsglass.pages.page import ParsedPage
from newsglass.settings import Settings

_LIMIT = "NEWSGLASS_MAX_PAGE_BYTES"
_PAGE_NAME = re.compile(r"(?i)(?:\.(?:[xs]?html?|php|aspx?|jsp)|^[^.]+)(?:\.gz)?$")
_ADDRESS = re.compile(r"(?i)https?://")


def places_of(name: str) -> Iterator[str]:
    """An address, a file, or the pages below a folder."""
    if _ADDRESS.match(name) or not Path(name).is_dir():
        yield name
    elif files := sorted(file for file in files_below(Path(name)) if _PAGE_NAME.search(file.name)):
        yield from map(str, files)
    else:
        raise InputError(f"{clean(name)} holds no HTML files.")


def shown_place(place: str) -> str:
    """Without the password or the secrets that an address may hold."""
    if not _ADDRESS.match(place):
        return clean(place)
    from newsglass.collect.web.urls import shown

    return shown(re.sub(r"//[^/]*@", "//", clean(place), count=1))


def page_at(place: str, settings: Settings, render: bool = False) -> ParsedPage:
    if _ADDRESS.match(place):
        return page_from_web(place, settings, render)
    try:
        with Path(place).open("rb") as file:
            body = file.read(settings.max_page_bytes + 1)
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error
    return page_from(body, settings, render=render)


def page_from(html: str | bytes, settings: Settings, url: str | None = None, render: bool = False) -> ParsedPage:
    """Nothing is requested for such a page, even to render it."""
    body = clean(html).encode() if isinstance(html, str) else html
    if body.startswith(GZIP):
        try:
            body = zlib.decompressobj(31).decompress(body, settings.max_page_bytes + 1)
        except zlib.error:
            raise InputError("It is a damaged gzip file.") from None
    if len(body) > settings.max_page_bytes:
        raise InputError(too_large(settings.max_page_bytes, _LIMIT))
    if render:
        from newsglass.collect.web.rendering import NOWHERE, rendered

        body = _whole(rendered(_as_page(Response(NOWHERE, 200, body)), settings)).body
    return _parsed(Response(url or "", 200, body))


def page_from_web(address: str, settings: Settings, render: bool = False) -> ParsedPage:
    from newsglass.collect.web.fetcher import Fetcher
    from newsglass.collect.web.rendering import rendered
    from newsglass.collect.web.urls import origin_of, read_address

    start = read_address(address)
    url = start.url
    with Fetcher(settings) as fetcher:
        for _ in range(settings.max_redirects + 1):
            credentials = start.credentials if origin_of(url) == origin_of(start.url) else ""
            response = fetcher.submit(Request(url, settings.max_page_bytes, _LIMIT, credentials=credentials)).result()
            if not response.location:
                page = _as_page(_whole(response))
                return _parsed(_whole(rendered(page, settings)) if render else page)
            url = response.location
    raise InputError(too_many_redirects(url, settings.max_redirects).problem)


def article_of(page: ParsedPage) -> Article:
    """With its language detected, where the page declares none or the wrong one."""
    article = page.article
    if article.language or not (article.title or article.text):
        return article
    from newsglass.text.language import detect_each

    return replace(article, language=detect_each([f"{article.title}\n{article.text}"])[0])


def row_of(page: ParsedPage, blocks: bool = False) -> dict[str, Any]:
    """What `newsglass extract` prints."""
    article = article_of(page)
    row = asdict(article) | {"published": article.published and article.published.isoformat()}
    return row | {"blocks": [asdict(block) for block in page.blocks]} if blocks else row


def _whole(response: Response) -> Response:
    if not response.ok:
        raise InputError(response.problem)
    return response


def _as_page(response: Response) -> Response:
    head = response.body[:1000]
    is_binary = head.startswith((PDF, ZIP)) or (
        b"\0" in head and b"<\0" not in head and b"\0<" not in head and b"<html" not in head.lower()
    )
    if is_binary or response.content_type.startswith(("image/", "video/", "audio/")):
        raise InputError("It is not an HTML page.")
    return response


def _parsed(response: Response) -> ParsedPage:
    url = response.url or None
    return ParsedPage(decode_page(_as_page(response).body, response.content_type or None, url), url)
