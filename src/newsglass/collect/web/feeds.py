"""RSS, Atom and JSON Feed."""

import html
import io
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any

import feedparser
import orjson

from newsglass.collect.files.values import as_text
from newsglass.collect.web.items import Item, iso
from newsglass.collect.web.markup import plain_text, repaired
from newsglass.collect.web.urls import absolute, is_front_page, key_of, unwrapped
from newsglass.text.dates import read_date
from newsglass.text.days import DayOrder

_TAG = re.compile(r"</\w+>|<(?:br|img)\b")


@dataclass(frozen=True, slots=True)
class Feed:
    title: str
    # The site that the feed belongs to.
    home: str | None
    items: tuple[Item, ...]


def read_xml_feed(text: str, url: str, zone: tzinfo) -> Feed:
    # A stream, because feedparser takes a string for an address or the name of a file.
    parsed = feedparser.parse(
        io.BytesIO(repaired(text)),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    entries = [(_link(entry), _xml_item(entry, zone)) for entry in parsed.entries]
    return _feed(_headline(parsed.feed.get("title", "")), parsed.feed.get("link"), entries, url)


def read_json_feed(text: str, url: str, zone: tzinfo) -> Feed | None:
    try:
        parsed = orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
    if not isinstance(parsed, dict) or "jsonfeed.org" not in str(parsed.get("version")):
        return None
    found = [entry for entry in _listed(parsed.get("items")) if isinstance(entry, dict)]
    entries = [(as_text(entry.get("url") or entry.get("external_url")), _json_item(entry, zone)) for entry in found]
    return _feed(as_text(parsed.get("title")), as_text(parsed.get("home_page_url")), entries, url)


def _link(entry: Any) -> str:
    link = str(entry.get("feedburner_origlink") or entry.get("link") or "")
    # feedparser offers any id as the link.
    return "" if link == entry.get("id") and not link.startswith(("http", "/")) else link


def _xml_item(entry: Any, zone: tzinfo) -> Item:
    # As a plain dict, which does not pass one date off as the other.
    dates = dict(entry)
    texts = [plain_text(part.get("value", "")) for part in entry.get("content", ())]
    outlet = entry.get("source") or {}
    return Item(
        "",
        "feed",
        title=_headline(entry.get("title", "")),
        text=max([*texts, plain_text(entry.get("summary", ""))], key=len),
        published=_date(dates.get("published") or dates.get("updated"), zone),
        modified=_date(dates.get("updated"), zone),
        authors=_names(author.get("name") for author in entry.get("authors", ())),
        tags=_names(tag.get("label") or tag.get("term") for tag in entry.get("tags", ())),
        guid=entry.get("id", ""),
        publisher=absolute(outlet.get("href") or outlet.get("link") or ""),
    )


def _json_item(entry: dict[str, Any], zone: tzinfo) -> Item:
    texts = plain_text(as_text(entry.get("content_html"))), as_text(entry.get("content_text")).strip()
    return Item(
        "",
        "feed",
        title=_headline(as_text(entry.get("title"))),
        text=max(texts, key=len) or as_text(entry.get("summary")),
        published=_date(entry.get("date_published"), zone),
        modified=_date(entry.get("date_modified"), zone),
        authors=_names(_listed(entry.get("authors")) or [entry.get("author")]),
        tags=_names(_listed(entry.get("tags"))),
        guid=as_text(entry.get("id")),
    )


def _feed(title: str, home: str | None, entries: list[tuple[str, Item]], base: str) -> Feed:
    guids = Counter(item.guid for _, item in entries)
    targets = [unwrapped(url) if link.strip() and (url := absolute(link, base)) else "" for link, _ in entries]
    fragments = defaultdict(set)
    for target, (link, _) in zip(targets, entries, strict=True):
        fragments[target].add(link.partition("#")[2])
    items = []
    for target, (link, item) in zip(targets, entries, strict=True):
        # Notes that are anchors in one long page, like those that all lead to the front page, are told only here.
        anchored = len({name for name in fragments[target] if name and "=" not in name}) > 1
        has_page = bool(target) and not anchored and not is_front_page(target) and key_of(target) != key_of(base)
        url = f"{target}#{link.partition('#')[2]}" if anchored else target
        if has_page or item.title or item.text:
            items.append(replace(item, url=url, has_page=has_page, guid=item.guid if guids[item.guid] == 1 else ""))
    return Feed(title, absolute(home, base) if home else None, tuple(items))


def _headline(title: str) -> str:
    """Feeds seldom say truly whether a title is HTML, and a `<` in plain text must stay."""
    return " ".join((plain_text(title) if _TAG.search(title) else re.sub(r"&#?\w+;", _entity, title)).split())


def _entity(match: re.Match[str]) -> str:
    return html.unescape(match[0])


def _date(value: object, zone: tzinfo) -> str | None:
    return iso(read_date(value, DayOrder(), zone))


def _names(values: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (_headline(as_text(value)) for value in values))))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
