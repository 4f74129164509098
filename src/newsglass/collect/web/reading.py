"""Reads a response as whatever it turns out to be: servers name types wrongly too often to go by them."""

import io
import re
import zipfile
import zlib
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from newsglass.collect.document import Document
from newsglass.collect.files import articles
from newsglass.collect.files.entries import GZIP, PDF, ZIP, Entry, check_unpacked_size
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import DAMAGE, Rejection, UnusableFileError
from newsglass.collect.web.exchange import Response, too_large
from newsglass.collect.web.feeds import Feed, read_json_feed, read_xml_feed
from newsglass.collect.web.links import Links, canonical_url, read_links, read_settings, refresh_target
from newsglass.collect.web.markup import decoded
from newsglass.collect.web.rules import is_attachment
from newsglass.collect.web.sitemaps import Sitemap, read_text_sitemap, read_xml_sitemap
from newsglass.collect.web.urls import is_front_page, is_within
from newsglass.errors import InputError
from newsglass.settings import Settings

_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?([A-Za-z]+)[\s>/]", re.DOTALL)
_SNIFFED_CHARS = 20_000
_MAX_UNPACKED_PAGES = 16


@dataclass(frozen=True, slots=True)
class Page:
    links: Links
    # None for a listing.
    document: Document | None = None
    # The HTML as it was sent, compressed with zlib. Empty for a PDF or Word file.
    html: bytes = b""


@dataclass(frozen=True, slots=True)
class Moved:
    url: str


@dataclass(frozen=True, slots=True)
class Unreadable:
    problem: str


Reading = Feed | Sitemap | Page | Moved | Unreadable


def read_response(
    response: Response,
    settings: Settings,
    headline: str = "",
    all_links: bool = True,
    render: bool = True,
    with_settings: bool = False,
) -> Reading:
    """`headline` is what a feed called the page. Without `all_links`, an article's links are only those to files."""
    options = ReadOptions(time_zone=settings.time_zone, max_text_chars=settings.max_text_chars)
    body, url, zone = response.body, response.url, ZoneInfo(settings.time_zone)
    if body.startswith((PDF, ZIP)):
        return _read_file(response, options)
    if body.startswith(GZIP):
        try:
            body = zlib.decompressobj(31).decompress(body, settings.max_sitemap_bytes + 1)
        except zlib.error:
            return Unreadable("It is a damaged gzip file.")
        if len(body) > settings.max_sitemap_bytes:
            return Unreadable(too_large(settings.max_sitemap_bytes, "NEWSGLASS_MAX_SITEMAP_BYTES"))
    text = decoded(body, response.content_type, url).lstrip()
    root = next((match[1].lower() for match in _ROOT.finditer(text, 0, _SNIFFED_CHARS) if match[1]), None)
    found: Reading | None = None
    if text.startswith(("http://", "https://")):
        found = read_text_sitemap(text, url, settings.max_sitemap_urls)
    elif root in ("urlset", "sitemapindex"):
        found = read_xml_sitemap(text, url, zone, settings.max_sitemap_urls)
    elif len(body) > settings.max_page_bytes:
        found = Unreadable(too_large(settings.max_page_bytes, "NEWSGLASS_MAX_PAGE_BYTES"))
    elif text.startswith("{"):
        found = read_json_feed(text, url, zone)
    elif root in ("rss", "feed", "rdf"):
        found = read_xml_feed(text, url, zone)
    elif root == "html" or ((root or text.startswith("<")) and "html" in (response.content_type or "html")):
        if render and is_within(url, *settings.render_sites):
            return _read_rendered(replace(response, body=body), settings, headline, all_links, with_settings)
        found = _read_page(text, body, url, options, headline, all_links, with_settings)
    return found or Unreadable("It is not a page, a feed, a sitemap, a PDF or a Word file.")


def _read_page(
    html: str, body: bytes, url: str, options: ReadOptions, headline: str, all_links: bool, with_settings: bool
) -> Reading:
    # Only the processes that read pages pay for loading the model.
    from newsglass.pages.page import ParsedPage

    page = ParsedPage(html, url)
    tree = page.tree
    if target := refresh_target(tree, url):
        return Moved(target)
    everywhere = read_links(tree, url) if all_links else Links()
    if with_settings:
        everywhere = replace(everywhere, settings=read_settings(page, url))
    canonical = canonical_url(tree, url)
    is_named = bool(headline) and headline.casefold() in f"{page.declared.title} {page.title}".casefold()
    listing = is_front_page(url) or (not is_named and page.kind == "listing")
    # The files in menus and footers are not the page's own.
    for node in reversed(tree.css("nav, footer, aside, noscript")):
        node.decompose()
    has_files = tree.css_first("a[href*='.pdf' i], a[href*='.docx' i]") is not None
    own = read_links(tree, url).items if has_files or (listing and not all_links) else ()
    pages = [item for item in (everywhere.items if all_links else own) if not is_attachment(item.url)]
    links = replace(everywhere, items=(*pages, *(item for item in own if is_attachment(item.url))))
    if listing:
        return Page(links)
    document = articles.from_article(replace(page.article, url=canonical), url, options)
    if isinstance(document, Rejection):
        return Page(links) if document.reason == "no title or text" else Unreadable(document.detail)
    return Page(links, document, zlib.compress(body, 3))


def _read_rendered(
    response: Response, settings: Settings, headline: str, all_links: bool, with_settings: bool
) -> Reading:
    from newsglass.collect.web.rendering import rendered

    try:
        built = rendered(response, settings, politely=True)
    except InputError as error:
        return Unreadable(str(error))
    return (
        read_response(built, settings, headline, all_links, False, with_settings)
        if built.ok
        else Unreadable(built.problem)
    )


def _read_file(response: Response, options: ReadOptions) -> Page | Unreadable:
    body, is_pdf = response.body, response.body.startswith(PDF)
    entry = Entry("The file", len(body), _MAX_UNPACKED_PAGES * options.max_page_bytes, lambda: io.BytesIO(body))
    try:
        if not is_pdf:
            check_unpacked_size(
                sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(body)).infolist()), entry.allowance
            )
        document = (articles.read_pdf if is_pdf else articles.read_docx)(entry, options)
    except UnusableFileError as error:
        return Unreadable(f"The file {error}")
    except DAMAGE:
        return Unreadable("The file is damaged, or is neither a PDF nor a Word file.")
    if isinstance(document, Rejection):
        return Unreadable(document.detail)
    return Page(Links(), replace(document, url=response.url, fields={}))
