"""Tells a page of teasers from an article. A doubtful page counts as an article."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_FURNITURE = "script, style, noscript, template, svg, select, nav, footer, aside"
_ARTICLE_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(?:\w*Article|\w*BlogPosting)"')
_IDEOGRAPH = re.compile("[\u3040-\u9fff]")
_HEADINGS = ("h1", "h2", "h3", "h4")
_HEADLINE_CHARS = 25
_SENTENCE_CHARS = 40
_STORY_CHARS = 120
_BLURB_CHARS = 450


def is_listing(tree: LexborHTMLParser, headline: str = "") -> bool:
    """`headline` is the title that a feed gave the page. Menus, sidebars and footers are removed from the tree."""
    declared = _declares_article(tree)
    titles = " ".join(" ".join(node.text().split()) for node in tree.css("title, h1"))
    for node in reversed(tree.css(_FURNITURE)):
        node.decompose()
    if tree.body is None or (headline and headline.casefold() in titles.casefold()):
        return False
    runs, opening = _prose_between_teasers(tree.body)
    if len(runs) < 3:
        # With hardly a teaser, only a page of nothing but links is a listing.
        return not declared and not any(runs) and len(tree.css("a[href]")) > 1
    # Many blurbs, of which none stands out as the story.
    is_scattered = sum(map(bool, runs)) > 10 and 3 * max(runs) < sum(runs)
    if declared:
        return is_scattered and not opening and max(runs) < _BLURB_CHARS
    return opening < _STORY_CHARS and (is_scattered or max(runs) < _BLURB_CHARS)


def _declares_article(tree: LexborHTMLParser) -> bool:
    marks = (
        "meta[property='article:published_time'], meta[property='og:type'][content=article i], [itemprop=articleBody]"
    )
    scripts = tree.css("script[type='application/ld+json']")
    return tree.css_first(marks) is not None or any(_ARTICLE_TYPE.search(script.text()) for script in scripts)


def _prose_between_teasers(body: LexborNode) -> tuple[list[int], int]:
    """The characters of running text between each two teasers, and the most that follows a page's own heading."""
    runs, opening, under_heading = [0], 0, False
    for node in body.traverse(include_text=True):
        if node.tag == "a" and _is_teaser(node):
            runs.append(0)
            under_heading = False
        elif node.tag == "h1":
            under_heading = node.css_first("a[href]") is None
        elif (
            node.is_text_node and (size := _size(node.text_content or "")) >= _SENTENCE_CHARS and not _in_headline(node)
        ):
            runs[-1] += size
            opening = max(opening, runs[-1] if under_heading else 0)
    return runs, opening


def _is_teaser(link: LexborNode) -> bool:
    """A link that is a heading, or as long as a headline and not part of a sentence."""
    if (link.attrs.get("href") or "#").startswith("#") or link.parent is None:
        return False
    if link.parent.tag in _HEADINGS:
        return True
    beside = (node.text_content or "" for node in (link.prev, link.next) if node)
    return _size(link.text()) >= _HEADLINE_CHARS and not (link.parent.tag == "p" and any(map(str.strip, beside)))


def _in_headline(text: LexborNode) -> bool:
    node = text.parent
    for _ in range(3):
        if node is None or node.tag in ("a", *_HEADINGS):
            return node is not None
        node = node.parent
    return False


def _size(text: str) -> int:
    """In Latin letters, of which one of Japanese says as much as two or three."""
    words = " ".join(text.split())
    return len(words) if words.isascii() else len(words) + 2 * len(_IDEOGRAPH.findall(words))
