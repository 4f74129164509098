"""Web addresses: one spelling to request, and one identity for all the spellings of a page."""

import hashlib
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit

from ada_url import URL

from newsglass.errors import InputError

MAX_URL_CHARS = 2_000

_TRACKING = re.compile(
    r"""(?ix)(?:utm_\w+|at_\w+|ns_\w+|wt[._]\w+|mc_[ce]id|pk_\w+|mtm_\w+|_ga|_gl|_hs\w+|_openstat|(?:fb|g|d|y|ys|ms|tt)clid
    |[gw]braid|igshid|xtor|ocid|cmpid|ito|smid|phpsessid|jsessionid)(?:=|$)|(?:ref|from|source|src)=(?:rss|feed)"""
)
_SESSION_IN_PATH = re.compile(r"(?i);jsessionid=[^/]*")
_SECRET = re.compile(r"(?i)([?&][\w-]*(?:key|token|secret|passw(?:or)?d|auth|signature)=)[^&#]*")
_USER = re.compile(r"^(\w+://)?.*@", re.DOTALL)
_WRAPPING_PARAMETERS = ("url", "u", "q", "target")


@dataclass(frozen=True, repr=False)
class Address:
    """What a user typed, with `user:password` set apart so that the URL can be shown."""

    url: str
    credentials: str = ""


def read_address(text: str) -> Address:
    typed = re.sub(r"(?i)^feed:(//)?", "", text.strip())
    whole = typed if re.match(r"(?i)[a-z][a-z+.-]*://", typed) else f"https://{typed}"
    url = None if re.match(r"(?i)mailto:|[./\\]", typed) else absolute(whole)
    if not url:
        public = shown(_USER.sub(r"\1", typed))[:200]
        raise InputError(f'"{public}" is not a web address. Give an http or https one, such as https://example.org.')
    parsed = URL(whole)
    return Address(url, f"{unquote(parsed.username)}:{unquote(parsed.password)}" if parsed.username else "")


def absolute(link: str, base: str | None = None) -> str | None:
    """The address that a browser would request, without credentials or tracking. None unless it is http or https."""
    try:
        url = URL(link, base).href
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")) or len(url) > MAX_URL_CHARS:
        return None
    scheme, _, host, rest = url.partition("#")[0].split("/", 3)
    path, _, query = rest.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return f"{scheme}//{host.rpartition('@')[2]}/{_SESSION_IN_PATH.sub('', path)}{'?' if kept else ''}{kept}"


def key_of(url: str) -> bytes:
    """Equal whatever the scheme, `www`, last slash, escapes and order of parameters. Stored: it must never change."""
    query = "&".join(sorted(url.partition("?")[2].split("&")))
    return digest(site_of(url), unquote(path_of(url), "latin-1").rstrip("/"), unquote(query, "latin-1"))


def digest(*parts: str) -> bytes:
    return hashlib.sha256("\0".join(parts).encode()).digest()[:16]


def host_of(url: str) -> str:
    """With the port, unless it is the scheme's own. Like its neighbours, this takes what `absolute` gives."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def path_of(url: str) -> str:
    return "/" + url.split("/", 3)[3].partition("?")[0]


def site_of(url: str) -> str:
    return host_of(url).removeprefix("www.")


def is_within(url: str, *sites: str) -> bool:
    """Whether an address is on one of the sites or on a subdomain of it."""
    return f".{site_of(url)}".endswith(tuple(f".{site}" for site in sites))


def is_front_page(url: str) -> bool:
    return bool(re.fullmatch(r"(index\.\w+)?", url.split("/", 3)[3]))


def unwrapped(url: str) -> str:
    """Where a link that counts clicks, such as an aggregator's `/url?url=…`, leads."""
    for name, value in parse_qsl(urlsplit(url).query):
        if name in _WRAPPING_PARAMETERS and (target := absolute(value)) and not is_within(target, site_of(url)):
            return target
    return url


def shown(url: str) -> str:
    """Without the values of parameters that look like secrets."""
    return _SECRET.sub(r"\1…", url)


def spellings(url: str) -> list[str]:
    """The ways in which a file might write the same address."""
    path, mark, query = url.split("/", 3)[3].partition("?")
    paths = {form.rstrip("/") + end for form in (f"/{path}", unquote(f"/{path}")) for end in ("", "/")}
    starts = [f"{scheme}://{www}{site_of(url)}" for scheme in ("http", "https") for www in ("", "www.")]
    return [f"{start}{form}{mark}{query}" for start in starts for form in paths]
