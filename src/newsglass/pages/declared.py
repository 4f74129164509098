"""What a page says about itself to machines: its meta tags, JSON-LD and microdata."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import orjson
from selectolax.lexbor import LexborHTMLParser

_ARTICLE_TYPE = re.compile(r"(?i)article|posting|report\b|review\b|recipe")
_PAGE_TYPE = re.compile(r"(?i)page\b|videoobject|podcastepisode|howto\b")
_MAX_NESTING = 4
# Each declared title is compared with each name of the site.
_MAX_VALUES = 100


@dataclass(frozen=True, slots=True)
class Declared:
    title: str
    language: str
    # By name, property or itemprop, in lower case.
    metas: dict[str, list[str]]
    # The JSON-LD objects that describe this page, its article first, and all objects by their @id.
    subjects: list[dict[str, Any]]
    things: dict[str, dict[str, Any]]
    has_article: bool
    types: str

    def meta(self, *names: str) -> list[str]:
        return [value for name in names for value in self.metas.get(name, [])[:_MAX_VALUES]]

    def linked(self, *names: str) -> list[str]:
        """The texts under the first of these JSON-LD properties that has any. Of a person or a thing, its name."""
        found = (list(self._texts(subject.get(name))) for subject in self.subjects for name in names)
        return next(filter(None, found), [])[:_MAX_VALUES]

    @property
    def site_names(self) -> list[str]:
        return [*self.meta("og:site_name", "application-name"), *self.linked("publisher")]

    def _texts(self, value: Any) -> Iterator[str]:
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                item = item.get("name") or item.get("@value") or self.things.get(str(item.get("@id")), {}).get("name")
            for text in item if isinstance(item, list) else [item]:
                if isinstance(text, str) and text.strip():
                    yield _tidy(text)


def declared_in(tree: LexborHTMLParser) -> Declared:
    metas: dict[str, list[str]] = {}
    for node in tree.css("meta[content]"):
        attributes = node.attributes
        if content := _tidy(attributes["content"] or ""):
            for name in {(attributes.get(key) or "").lower() for key in ("name", "property", "itemprop", "http-equiv")}:
                metas.setdefault(name, []).append(content)
    things = [thing for node in tree.css("script[type*='ld+json' i]") for thing in _things(_parsed(node.text()))]
    articles = [thing for thing in things if _ARTICLE_TYPE.search(str(thing.get("@type")))]
    title = tree.css_first("title:not(svg *)")
    root = tree.root.attributes if tree.root else {}
    return Declared(
        title=_tidy(title.text()) if title else "",
        language=root.get("lang") or root.get("xml:lang") or "",
        metas=metas,
        subjects=[*articles[:2], *(thing for thing in things if _PAGE_TYPE.search(str(thing.get("@type"))))],
        things={str(thing["@id"]): thing for thing in things if "@id" in thing and "name" in thing},
        has_article=bool(articles),
        types=" ".join(str(thing.get("@type")) for thing in things),
    )


def _tidy(text: str) -> str:
    """Many sites escape these texts twice."""
    return " ".join(html.unescape(text).replace("\xad", "").replace("\0", "").split())


def _parsed(source: str) -> Any:
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(source)
    # Line breaks inside strings, a CDATA wrapper and a closing semicolon are all common.
    with suppress(ValueError, RecursionError):
        start = re.search(r"\{|\[\s*\{", source)
        found = json.JSONDecoder(strict=False).raw_decode(source, start.start() if start else 0)[0]
        return orjson.loads(json.dumps(found))
    return None


def _things(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    if depth > _MAX_NESTING:
        return
    if isinstance(value, dict):
        yield value
        value = [value.get("@graph"), value.get("mainEntity")]
    for item in value if isinstance(value, list) else ():
        yield from _things(item, depth + 1)
