"""The headline: the heading that the page's declared titles bear out, or the best of those without the site's name."""

import re
from dataclasses import dataclass

import numpy as np

from newsglass.pages.declared import Declared
from newsglass.pages.layout import Layout
from newsglass.pages.scanning import BREAKS, HOLDER, LINKED, TAG_IDS

_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
_SEPARATOR = re.compile(r"\s+(?:[-–—·•»«›>/~⋆*]+|::?)\s+|\s*[|｜]\s*")
_H1, _H2, _H6 = TAG_IDS["h1"], TAG_IDS["h2"], TAG_IDS["h6"]
_LONGEST = 300
_MAX_HEADINGS = 60


@dataclass(frozen=True, slots=True)
class Headline:
    text: str
    # The blocks that show it, if any does.
    blocks: range = range(0)


def find_headline(layout: Layout, declared: Declared) -> Headline:
    sites = {_key(name) for name in declared.site_names}
    whole = [*declared.meta("og:title")[:1], *declared.linked("headline")[:1], *declared.meta("twitter:title")[:1]]
    whole = [title[: 2 * _LONGEST] for title in (*whole, declared.title) if title]
    titles = [_without_site(title, sites, is_tab=title == declared.title) for title in whole]
    titles = [title for title in titles if _key(title) not in sites] or titles
    wanted = [set(_words(title)) for title in dict.fromkeys([*titles, *whole])]
    best, best_score = None, 0.45
    for number, (blocks, tag) in enumerate(_candidates(layout, titles)):
        text = " ".join(layout.texts[blocks.start : blocks.stop])
        words = set(_words(text))
        if not words or len(text) > _LONGEST or _key(text) in sites:
            continue
        score = max((2 * len(words & other) / (len(words) + len(other)) for other in wanted), default=0.0)
        if tag == _H1:
            # Editors often write one headline for readers and another for search engines.
            is_site = len(words) < 5 and any(_key(text) in map(_key, _SEPARATOR.split(title)[1:]) for title in whole)
            score += 0 if is_site else 0.5 if len(words) > 3 or not wanted else 0.3
        else:
            score -= 0.1 if tag == _H2 else 0.15 if _H2 < tag <= _H6 else 0.25
        score -= 0.08 * bool(layout.blocks[blocks.start, LINKED]) + 0.0005 * number
        if score > best_score:
            best, best_score = Headline(_without_kicker(text, titles), blocks), score
    return best or Headline(titles[0] if titles else "")


def _candidates(layout: Layout, titles: list[str]) -> list[tuple[range, int]]:
    """Headings, which a line break may have cut into several blocks, and other blocks that repeat a title."""
    tags, holders = layout.tags, layout.blocks[:, HOLDER]
    chosen = {*np.flatnonzero(tags == _H1)[:_MAX_HEADINGS].tolist()}
    ends = {form for title in titles for end in (title[:12], title[-12:]) for form in (end, end.upper(), end.title())}
    chosen |= {at for at, text in enumerate(layout.texts) if text[:12] in ends or text[-12:] in ends}
    chosen |= {*np.flatnonzero(tags == _H2)[:6].tolist()}
    found, end = [], 0
    for start in sorted(chosen)[: 3 * _MAX_HEADINGS]:
        if start >= end:
            end = start + 1
            while (
                _H1 <= tags[start] <= _H6
                and end < len(tags)
                and holders[end] == holders[start]
                and layout.blocks[end, BREAKS]
            ):
                end += 1
            found.append((range(start, end), int(tags[start])))
    return found


def _without_kicker(heading: str, titles: list[str]) -> str:
    """A heading often starts with a label that only its style sets apart. A declared title shows where that ends."""
    for title in titles:
        if _key(title) == _key(heading):
            return heading if _words(title) == _words(heading) else title
    return next((title for title in titles if 2 * len(title) > len(heading) and heading.endswith(title)), heading)


def _without_site(title: str, sites: set[str], is_tab: bool) -> str:
    cuts = list(_SEPARATOR.finditer(title))
    if not cuts:
        return title
    last, first = title[cuts[-1].end() :], title[: cuts[0].start()]
    if _key(first) in sites:
        return title[cuts[0].end() :]
    if _key(last) in sites or ((is_tab or "|" in cuts[-1][0]) and len(last) < cuts[-1].start() and len(last) <= 40):
        return _without_site(title[: cuts[-1].start()], sites, is_tab=False)
    return title


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _key(text: str) -> str:
    return "".join(_words(text))
