"""Labelled pages: each block is aligned with the text that the set gives for its page."""

import gzip
import json
import re
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from html import escape
from urllib.parse import urlsplit

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from newsglass.pages.declared import Declared, declared_in
from newsglass.pages.decoding import decode_page
from newsglass.pages.layout import Layout, layout_of, scan_markup
from newsglass.pages.titles import Headline, find_headline

SETS = ("wcxb-dev", "fundus")
WORD = re.compile(r"\w+")
PIECE = 20


@dataclass(frozen=True)
class Example:
    gold: dict
    site: str
    layout: Layout
    declared: Declared
    headline: Headline
    content: np.ndarray
    # How much of the set's text the content blocks hold.
    found: float
    variant: str = ""

    @property
    def is_listing(self):
        return self.gold.get("page_type") == "listing" or self.variant == "teasers"

    def fold(self, folds):
        return zlib.crc32(self.site.encode()) % folds


def pages_of(data, name):
    """Yields the labels and the bytes of each page."""
    with gzip.open(data / "pages" / name / "gold.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            yield row, gzip.decompress((data / "pages" / name / "html" / f"{row['id']}.html.gz").read_bytes())


def read_examples(data):
    return filter(None, (example_of(row, decode_page(body)) for name in SETS for row, body in pages_of(data, name)))


def example_of(row, html):
    tree = LexborHTMLParser(html)
    declared, layout = declared_in(tree), layout_of(tree)
    site = row.get("publisher") or urlsplit(row["url"]).hostname.removeprefix("www.")
    headline = find_headline(layout, declared)
    labels = align(layout.texts, row["text"], headline)
    return Example(row, site, layout, declared, headline, *labels) if layout.texts else None


def letters(text):
    return "".join(WORD.findall(text.lower()))


def align(texts, wanted, headline):
    """The heaviest chain of blocks that occur in `wanted` in order, and long blocks that fill its gaps."""
    lines = [letters(line) for line in re.split(r"\n|\||\t", re.sub(r"(?m)^\s*\d+[.)] (?=\D)", r"\g<0>\n", wanted))]
    gold, edges = "".join(lines), {0, *np.cumsum([len(line) for line in lines]).tolist()}
    matches = [(at, *span) for at, text in enumerate(texts) for span in occurrences(letters(text), gold, edges)]
    content, covered = np.zeros(len(texts), bool), np.zeros(len(gold) + 1, bool)
    if not matches:
        return content, 0.0
    blocks, starts, ends = np.array(matches).T
    sizes = ends - starts
    # Skipping blocks costs a little, so that a heading is matched in the text rather than in a table of contents.
    scores, links = sizes.astype(float), np.full(len(matches), -1)
    for at in range(1, len(matches)):
        gains = scores[:at] - 2.5 * np.log(np.maximum(blocks[at] - blocks[:at], 1))
        gains[(blocks[:at] >= blocks[at]) | (ends[:at] > starts[at] + sizes[at] // 4)] = -1
        if gains.max() > 0:
            links[at] = gains.argmax()
            scores[at] += gains.max()
    at = scores.argmax()
    while at >= 0:
        content[blocks[at]] = covered[starts[at] : ends[at]] = True
        at = links[at]
    for block, start, end in matches:
        if end - start > 60 and covered[start:end].mean() < 0.3:
            content[block] = covered[start:end] = True
    content[headline.blocks] = False
    return content, covered.mean()


def occurrences(text, gold, edges):
    found, at = [], -1
    while text and len(found) < 12 and (at := gold.find(text, at + 1)) >= 0:
        if len(text) > 40 or (at in edges) + (at + len(text) in edges) >= (1 if len(text) > 12 else 2):
            found.append((at, at + len(text)))
    if found or len(text) < 3 * PIECE:
        return found
    offsets = range(0, len(text) - PIECE + 1, PIECE)
    starts = sorted(at - offset for offset in offsets if (at := gold.find(text[offset : offset + PIECE])) >= 0)
    start = max(starts[len(starts) // 2], 0) if starts else 0
    return [(start, start + len(text))] if len(starts) > 0.55 * len(offsets) else []


def variants(example, random):
    """The sets lack brief stories, plain pages and pages that declare nothing. These are made from their articles."""
    content, shown = example.content, example.headline.blocks
    places = np.arange(len(content))
    long = np.flatnonzero(content & (example.layout.sizes > 80))
    if len(long) < 3:
        return
    brief = ~(content & (places > long[random.integers(3)]))
    title = np.isin(places, shown)
    bare = title | content | (random.random(len(content)) < random.choice([0, 0.01, 0.03, 0.1]))
    bare |= (
        (places > shown.start) & (places < long[-1] + 4) & (random.random(len(content)) < random.choice([0, 0.3, 0.8]))
    )
    kind = random.choice(["brief", "bare", "plain"], p=[0.45, 0.35, 0.2])
    kept = {"brief": brief, "bare": bare & (brief | (random.random() < 0.4)), "plain": places >= 0}[kind]
    yield cut(example, kept, kind, unnamed=kind == "plain" or random.random() < (0.6 if kind == "bare" else 0.1))


def section_page(example, others, random):
    """The sets have few section pages of news sites. This one has teasers of other articles in place of its own."""
    shapes = (
        '<article class="post"><h2><a href="/a">{0}</a></h2>{1}</article>',
        '<div class="item"><a href="/a"><img src="a"></a><h3><a href="/a">{0}</a></h3>{1}</div>',
        '<div><a href="/a">{0}</a>{1}</div>',
        '<li><a href="/a">{0}</a>{1}</li>',
        '<div class="card"><a href="/a"><h3>{0}</h3>{1}</a></div>',
        '<h2><a href="/a">{0}</a></h2>{1}',
    )
    shape, length = random.choice(shapes), random.choice([0, 0, 80, 140, 200, 300])
    tail = random.choice(["", "", '<a href="/a">Read more</a>', "<time>12:30</time>"])
    teasers = [
        shape.format(escape(other["title"]), f"<p>{escape(other['text'][:length])}</p>{tail}")
        for other in random.choice(others, random.choice([3, 4, 6, 10, 15, 25]))
    ]
    name = escape(" ".join(example.gold["title"].split()[: random.integers(1, 3)]))
    heading = f"<h1>{name}</h1>" if random.random() < 0.7 else ""
    places, own = np.arange(len(example.content)), np.flatnonzero(example.content)
    kept = (places < min([own[0], *example.headline.blocks])) | (places > own[-1])
    kept &= random.random(len(kept)) < random.choice([0.02, 1, 1])
    metas = {"og:type": ["article"]} if random.random() < 0.15 else {}
    declared = replace(example.declared, title=name, metas=metas, subjects=[], has_article=False, types="")
    inset = f"{heading}<div>{''.join(teasers)}</div>"
    return cut(replace(example, declared=declared), kept, "teasers", unnamed=False, inset=(own[0], inset))


def cut(example, kept, variant, unnamed, inset=(-1, "")):
    """The page with only the `kept` blocks' text and, if `unnamed`, without its classes and what it declares."""
    layout, pieces = example.layout, re.split(r"(<!--.*?-->|<[^>]*>)", example.layout.markup, flags=re.DOTALL)
    # A mark before each piece of text shows which block it falls into.
    marked = [
        f"\ue000{at}\ue001{piece}"
        if at % 2 == 0 and piece.replace("&nbsp;", "").strip("\u200b\ufeff\xad").strip()
        else piece
        for at, piece in enumerate(pieces)
    ]
    texts = scan_markup("".join(marked)).texts
    if len(texts) != len(layout.texts):
        return None
    for block, (keep, text) in enumerate(zip(kept, texts, strict=True)):
        for number, at in enumerate(() if keep else re.findall("\ue000(\\d+)\ue001", text)):
            pieces[int(at)] = inset[1] if (block, number) == (inset[0], 0) else ""
    markup, declared = "".join(pieces), example.declared
    if variant == "bare":
        markup = re.sub(r"<(?:img|input)\b[^>]*>", "", markup)
    for _ in range(12):
        markup = re.sub(r"<(\w+)(?<!body)(?: [^>]*)?>\s*</\1>", "", markup)
    if unnamed:
        markup = re.sub(r' (?:class|id|role|itemprop|data-\w+)="[^"]*"', "", markup)
        declared = replace(declared, metas={}, subjects=[], has_article=False, types="")
    layout = layout_of(LexborHTMLParser(markup)) if inset[1] else scan_markup(markup)
    content = np.zeros(len(layout.texts), bool) if inset[1] else example.content[kept]
    if len(layout.texts) != len(content) or not layout.texts:
        return None
    headline = find_headline(layout, declared)
    return replace(example, layout=layout, declared=declared, headline=headline, content=content, variant=variant)


def with_variants(examples):
    random = np.random.default_rng(0)
    articles = [e for e in examples if not e.is_listing and e.found > 0.8 and e.content.any()]
    golds = np.array([e.gold for e in articles])
    made = [variant for example in articles for variant in variants(example, random)]
    made += [section_page(example, golds, random) for example in articles[::4]]
    return [*examples, *filter(None, made)]


def shingles(text):
    words = WORD.findall(text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def overlap(wanted, found):
    """Precision and recall in word 4-grams, as in scrapinghub/article-extraction-benchmark."""
    wanted, found = shingles(wanted), shingles(found)
    common = (wanted & found).total()
    return common / found.total() if found else np.nan, common / max(wanted.total(), 1)
