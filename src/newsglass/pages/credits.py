"""A page's authors and tags."""

import re
from collections.abc import Iterable

import numpy as np

from newsglass.pages.blocks import Verdicts
from newsglass.pages.declared import Declared
from newsglass.pages.hints import markup_bits
from newsglass.pages.layout import Layout
from newsglass.pages.scanning import BLOCK, HREF_END, HREF_START, TEXT_END, TEXT_START
from newsglass.text.days import month_number

_AUTHOR_METAS = (
    "author",
    "article:author",
    "parsely-author",
    "sailthru.author",
    "dc.creator",
    "citation_author",
    "byl",
    "mediator_author",
)
_BY = re.compile(
    r"(?i)^(?:(?:(?:written|posted|story|words|geschrieben|ein artikel|écrit|escrito) )?(?:by|von|par|por|door)\b:?"
    r"|(?:authors?|autor(?:in|en)?|auteur|text|автор[ыа]?|текст|мәтін|文|著者)\s*[:：/])\s*"
)
_BETWEEN_NAMES = re.compile(r"\s*[,;、]\s*|\s+(?:and|und|et|y|и|және|&|/)\s+")
_AFTER_NAMES = re.compile(r"\s*[|·•(\d]|\s+(?:[-–—]|on|am|in|for|für|Updated|Published|Posted|Last)\s")
_NOT_A_NAME = re.compile(
    r"(?i)https?:|www\.|@|^[\W\d]*$|\b(?:more|articles|posts|of)\b|^(?:jr|sr|ph\.?d|m\.?d|admin|authors?|autor|about.*|by|von)\.?$"
)
_AUTHOR_PATH = re.compile(r"(?i)/(?:authors?|autor(?:en|es)?|auteurs?|avtory?|staff|journalists?|by|writers?)/[^/]")
_TAG_PATH = re.compile(r"(?i)/(?:tags?|schlagwort|label)/[^/]")
_BYLINE, _ELSEWHERE = markup_bits("byline"), markup_bits("comments", "related", "teaser", "caption", "navigation")
_MAX_NAME, _MAX_AUTHORS, _MAX_TAG, _MAX_TAGS = 60, 20, 80, 50
_NEAR = 10


def find_authors(declared: Declared, layout: Layout, verdicts: Verdicts) -> tuple[str, ...]:
    sites = {name.casefold() for name in declared.site_names}
    stated = [_names(texts) for texts in (declared.linked("author", "creator"), *map(declared.meta, _AUTHOR_METAS))]
    own = [names for names in stated if names and not {name.casefold() for name in names} <= sites]
    return (own[0] if own else _byline(layout, verdicts) or next(filter(None, stated), ()))[:_MAX_AUTHORS]


def find_tags(declared: Declared, layout: Layout, verdicts: Verdicts) -> tuple[str, ...]:
    stated = (
        declared.meta("article:tag")
        or declared.linked("keywords")
        or declared.meta("news_keywords")
        or declared.meta("keywords")
    )
    if not stated and len(content := np.flatnonzero(verdicts.content)):
        stated = [text for _, text in _links(layout, verdicts, content[-1], content[-1] + 2 * _NEAR, _TAG_PATH)]
    tags = (tag.strip(" #") for text in stated for tag in re.split("[,;、]", text))
    return _distinct(tag for tag in tags if 0 < len(tag) <= _MAX_TAG)[:_MAX_TAGS]


def _byline(layout: Layout, verdicts: Verdicts) -> tuple[str, ...]:
    content, shown = np.flatnonzero(verdicts.content & (layout.sizes > 60)), verdicts.headline.blocks
    if not len(content):
        return ()
    top = shown.start if shown and shown.start < content[0] else content[0]
    stretches = (max(top - 3, 0), min(content[0] + 5, top + 4 * _NEAR)), (content[-1], content[-1] + _NEAR)
    for start, end in stretches:
        links = _links(layout, verdicts, start, end, _AUTHOR_PATH)
        if names := _people(text for block, text in links if block <= links[0][0] + 2):
            return names
        blocks = [
            at
            for at in range(start, min(end, len(layout.texts)))
            if at not in shown and layout.sizes[at] < 120 and not verdicts.hints[at] & _ELSEWHERE
        ]
        for at in sorted(blocks, key=lambda at: not _BY.match(layout.texts[at])):
            text = layout.texts[at]
            if _BY.fullmatch(text):
                text += " " + "".join(layout.texts[at + 1 : at + 2])
            is_marked = verdicts.hints[at] & _BYLINE and not layout.block_hints[at] and not verdicts.content[at]
            names = _people([text]) if _BY.match(text) or is_marked else ()
            if names and (_BY.match(text) or " " in names[0]):
                return names
    return ()


def _links(layout: Layout, verdicts: Verdicts, start: int, end: int, path: re.Pattern[str]) -> list[tuple[int, str]]:
    """The block and the text of those links in a stretch of blocks that lead to such a path."""
    links = layout.links[(layout.links[:, BLOCK] >= start) & (layout.links[:, BLOCK] < min(end, len(layout.texts)))]
    return [
        (link[BLOCK], layout.text[link[TEXT_START] : link[TEXT_END]].strip("\0 ").partition("\0")[0])
        for link in links.tolist()
        if path.search(layout.markup, link[HREF_START], link[HREF_END]) and not verdicts.hints[link[BLOCK]] & _ELSEWHERE
    ]


def _people(texts: Iterable[str]) -> tuple[str, ...]:
    """Visible text is taken for a name only if it is written like one."""
    names = _names(_AFTER_NAMES.split(text)[0] for text in texts)
    return tuple(
        name
        for name in names
        if len(words := name.split()) <= 4
        and not words[0].islower()
        and not words[-1].islower()
        and ":" not in name
        and not month_number(name)
    )


def _names(texts: Iterable[str]) -> tuple[str, ...]:
    parts = (
        part.strip(" :|-") for text in texts if len(text) < 500 for part in _BETWEEN_NAMES.split(_BY.sub("", text))
    )
    return _distinct(part for part in parts if len(part) <= _MAX_NAME and not _NOT_A_NAME.search(part))


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    firsts: dict[str, str] = {}
    for text in texts:
        firsts.setdefault(text.casefold(), text)
    return tuple(firsts.values())
