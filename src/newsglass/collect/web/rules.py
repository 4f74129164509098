"""Which addresses are worth a request."""

import re
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import unquote

from newsglass.collect.web.items import Item
from newsglass.collect.web.urls import path_of

_MAX_SEGMENTS = 12
_MAX_REPEATS = 2
_MAX_PARAMETERS = 6
_NOT_TEXT = re.compile(
    r"""(?ix)\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|css|js|json|xml|rss|ics|woff2?|ttf|mp[34]|m4[av]|wav|ogg
    |avi|mov|webm|zip|gz|rar|7z|exe|dmg|apk|xlsx?|csv|pptx?|doc|rtf|epub)$"""
)
_NOT_NEWS = re.compile(
    r"""(?ix)/(?:log-?(?:in|out)|sign-?(?:in|up|out)|register|account|cart|search|subscribe|paywall|consent
    |wp-admin|wp-login|cdn-cgi
    |about(?:-us)?|contacts?(?:-us)?|kontakty?|privacy(?:-policy)?|terms(?:-of-\w+)?|cookies?(?:-policy)?|impressum
    |datenschutz\w*|agb|advertis\w+|reklama)(?:\.\w+)?/?$"""
)
_ARTICLE_ADDRESS = re.compile(r"\d{5}|/(?:19|20)\d\d/\d\d?/.*[^\d/]|[^\W_][-_](?:[^\W_]+[-_]){2}[^\W_]")
_HEADLINE = re.compile(r"(?:\S+ ){3}\S|[\u3040-\u9fff].{11}")


@dataclass(frozen=True, slots=True)
class Patterns:
    """A pattern matches anywhere in an address, and `*` in it stands for anything."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def excludes(self, url: str) -> bool:
        return _matches(url, self.exclude)

    def admits(self, url: str) -> bool:
        return not self.excludes(url) and (not self.include or _matches(url, self.include))


def is_attachment(url: str) -> bool:
    return path_of(url).lower().endswith((".pdf", ".docx"))


def is_service_page(url: str) -> bool:
    """A form to sign in or subscribe, or a page about the site itself."""
    return bool(_NOT_NEWS.search(path_of(url)))


def is_worth_a_request(url: str) -> bool:
    """Not a picture or a service page, and not an address that grows without end."""
    path = path_of(url)
    segments = [segment for segment in path.split("/") if segment]
    repeats = Counter(segment for segment in segments if not segment.isdigit())
    endless = len(segments) > _MAX_SEGMENTS or max(repeats.values(), default=0) > _MAX_REPEATS
    return not (endless or url.count("&") >= _MAX_PARAMETERS or _NOT_TEXT.search(path) or is_service_page(url))


def looks_like_article(item: Item) -> bool:
    """By a headline as the link's text, or by an id, a date or a slug in the address."""
    return bool(_HEADLINE.match(item.title) or _ARTICLE_ADDRESS.search(unquote("/" + item.url.split("/", 3)[3])))


def _matches(url: str, patterns: tuple[str, ...]) -> bool:
    globs = [re.sub(r"[?\[]", r"[\g<0>]", f"*{pattern}*") for pattern in patterns]
    return any(fnmatchcase(form, glob) for glob in globs for form in (url, unquote(url)))
