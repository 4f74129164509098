"""One parse of a page, and all that is read from it. Each part is worked out when it is first asked for."""

import html
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsglass.pages import scanning as s
from newsglass.pages.article import Article, Kind
from newsglass.pages.blocks import REGIONS, Block, Region, Verdicts, content_text, judge, regions_of
from newsglass.pages.boilerplate import Boilerplate
from newsglass.pages.credits import find_authors, find_tags
from newsglass.pages.declared import declared_in
from newsglass.pages.features import Features
from newsglass.pages.geometry import boxes_of
from newsglass.pages.languages import declared_language
from newsglass.pages.layout import layout_of
from newsglass.pages.listing import kind_of
from newsglass.pages.model import shipped_model
from newsglass.pages.parsing import parse_html
from newsglass.pages.published import find_published
from newsglass.pages.titles import find_headline

_AROUND_CHARS = 200
_ADDRESS = re.compile(r"(?i)https?://[^/\s]")


@dataclass(frozen=True, slots=True)
class Anchor:
    # As the page writes it, so it may be relative.
    href: str
    text: str
    # The page's text on each side of the link.
    before: str
    after: str
    region: Region
    in_content: bool
    nofollow: bool


class ParsedPage:
    """`tree` is the page without its scripts and styles."""

    def __init__(self, source: str, url: str | None = None, boilerplate: Boilerplate | None = None) -> None:
        self._source, self._model, self._boilerplate = source, shipped_model(), boilerplate or Boilerplate()
        self.tree = parse_html(source)
        self.declared = declared_in(self.tree)
        self.layout = layout_of(self.tree)
        self.url = url or self._canonical

    @cached_property
    def title(self) -> str:
        return self._verdicts.headline.text

    @cached_property
    def text(self) -> str:
        return content_text(self.layout, self._verdicts.content)

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.layout, self.declared, self._verdicts, self._model.listing)

    @cached_property
    def article(self) -> Article:
        """Its language is the one that the page declares, or None if the text does not bear that out."""
        parts = self.declared, self.layout, self._verdicts
        language = declared_language(self.declared, self.text or self.title)
        return Article(
            title=self.title,
            text=self.text,
            published=find_published(self._source, self.url, *parts, language),
            authors=find_authors(*parts),
            tags=find_tags(*parts),
            url=self._canonical or self.url,
            language=language,
            kind=self.kind,
        )

    @cached_property
    def blocks(self) -> list[Block]:
        layout, verdicts = self.layout, self._verdicts
        columns = (
            layout.texts,
            verdicts.content.tolist(),
            verdicts.chances.astype(float).round(3).tolist(),
            self._regions,
            [s.TAG_NAMES[tag] for tag in layout.tags],
            layout.blocks[:, s.LINKS].tolist(),
            layout.blocks[:, s.PICTURES].tolist(),
            boxes_of(layout),
        )
        return list(map(Block, *columns))

    @cached_property
    def anchors(self) -> list[Anchor]:
        markup, text = self.layout.markup, self.layout.text.replace("\0", " ")
        # A link around a picture may follow the last block.
        regions: list[Region] = [*self._regions, "footer"]
        content = [*self._verdicts.content.tolist(), False]
        return [
            Anchor(
                html.unescape(markup[href_start:href_end]),
                text[start:end].strip(),
                text[max(start - _AROUND_CHARS, 0) : start].strip(),
                text[end : end + _AROUND_CHARS].strip(),
                regions[block],
                content[block],
                bool(nofollow),
            )
            for href_start, href_end, start, end, block, nofollow in self.layout.links.tolist()
        ]

    @cached_property
    def structure(self) -> dict[str, float]:
        """Counts that say what sort of page this is, whatever its words."""
        layout, content = self.layout, self._verdicts.content
        sizes, tags, total = layout.sizes, layout.tags[content], float(layout.sizes.sum()) or 1.0
        shares = np.bincount(regions_of(layout, self._verdicts), sizes, len(REGIONS)) / total
        counts = {
            "blocks": len(content),
            "content_blocks": content.sum(),
            "content_characters": len(self.text),
            "content_share": sizes[content].sum() / total,
            "link_share": layout.blocks[:, s.LINKED].sum() / total,
            "links": len(layout.links),
            "images": layout.elements[0, s.IMAGES],
            "tables": layout.elements[0, s.TABLES],
            "form_fields": layout.elements[0, s.FIELDS],
            "content_links": layout.blocks[content, s.LINKS].sum(),
            "content_images": layout.blocks[content, s.PICTURES].sum(),
            "content_headings": ((tags >= s.TAG_IDS["h1"]) & (tags <= s.TAG_IDS["h6"])).sum(),
            "content_list_items": (tags == s.TAG_IDS["li"]).sum(),
            "content_cells": (tags == s.TAG_IDS["td"]).sum(),
            **{f"{region}_share": share for region, share in zip(REGIONS, shares, strict=True)},
        }
        return {name: float(value) for name, value in counts.items()}

    @cached_property
    def _verdicts(self) -> Verdicts:
        headline = find_headline(self.layout, self.declared)
        if not self.layout.texts:
            return Verdicts(headline, np.zeros(0, np.float32), np.zeros(0, bool), np.zeros(0, np.int64))
        features = Features(self.layout, self.declared, headline, self._model.leanings)
        verdicts, texts = judge(self.layout, features, headline, self._model.chances(features)), self.layout.texts
        if unwanted := self._boilerplate.among([texts[at] for at in np.flatnonzero(verdicts.content)]):
            verdicts.content[[text in unwanted for text in texts]] = False
        return verdicts

    @cached_property
    def _regions(self) -> list[Region]:
        return [REGIONS[number] for number in regions_of(self.layout, self._verdicts).tolist()]

    @cached_property
    def _canonical(self) -> str | None:
        link = self.tree.css_first("link[rel=canonical i]")
        named = [(link.attrs.get("href") or "").strip() if link else "", *self.declared.meta("og:url")]
        return next(filter(_ADDRESS.match, named), None)
