"""Tells an article from a listing of teasers, and from a page that is neither."""

import numpy as np

from newsglass.pages import scanning as s
from newsglass.pages.alphabet import Floats
from newsglass.pages.article import Kind
from newsglass.pages.blocks import Verdicts
from newsglass.pages.declared import Declared
from newsglass.pages.features import Column
from newsglass.pages.forest import Forest
from newsglass.pages.hints import markup_bits
from newsglass.pages.layout import Layout

# A lost article is worse than a stored listing, so a doubtful page counts as an article.
_SURE, _SURE_AGAINST_ITS_WORD = 0.85, 0.98
_SENTENCE_CHARS, _STORY_CHARS, _BLURB_CHARS = 40, 100, 200
_HEADLINE_CHARS = 25


def kind_of(layout: Layout, declared: Declared, verdicts: Verdicts, forest: Forest) -> Kind:
    if not layout.texts:
        return "other"
    is_declared = declared.has_article or bool(declared.meta("article:published_time"))
    # Spaces are not counted among the linked characters.
    has_sentence = (layout.sizes - 1.3 * layout.blocks[:, s.LINKED] >= _SENTENCE_CHARS).any()
    if len(layout.links) > 1 and not is_declared and not has_sentence:
        return "listing"
    if not is_declared and _has_only_blurbs(layout, verdicts):
        return "listing"
    chance = forest.chances(page_features(layout, declared, verdicts)[None])[0]
    if len(layout.links) > 2 and chance > (_SURE_AGAINST_ITS_WORD if is_declared else _SURE):
        return "listing"
    size = layout.sizes[verdicts.content].sum()
    return "article" if size >= _STORY_CHARS or (size and is_declared) else "other"


def page_features(layout: Layout, declared: Declared, verdicts: Verdicts) -> Floats:
    sizes, shown = layout.sizes, verdicts.headline.blocks
    linked, is_own, is_heading, teasers = _teasers(layout, verdicts)
    stretches = np.cumsum(teasers)
    mass = verdicts.chances * sizes
    prose = np.where(is_own & (linked < 0.5) & (sizes > 40) & ~is_heading, sizes, 0)
    runs, masses = np.bincount(stretches, prose), np.bincount(stretches, mass)
    content = np.flatnonzero(verdicts.content) if verdicts.content.any() else np.array([0])
    title = shown.start if shown else 0
    return np.array(
        [
            mass.sum(),
            mass.max(),
            mass.sum() / sizes.sum(),
            masses.max(),
            masses.max() / (mass.sum() + 1),
            verdicts.chances.max(),
            mass[content].sum() / sizes[content].sum(),
            sizes[content].mean(),
            np.bincount(layout.elements[layout.blocks[:, s.HOLDER], s.PARENT] + 1, mass).max(),
            runs.max(),
            runs.max() / (runs.sum() + 1),
            np.count_nonzero(runs),
            runs[stretches[title]],
            masses[stretches[title]],
            stretches[content[0]] - stretches[title],
            stretches[content[-1]] - stretches[content[0]],
            (stretches[content[-1]] - stretches[content[0]] + 1) / len(content),
            teasers.sum(),
            (teasers & is_heading).sum(),
            np.append(np.flatnonzero(teasers[title:]), 1000)[0],
            np.average(linked, weights=sizes),
            bool(shown),
            len(verdicts.headline.text.encode()),
            np.count_nonzero(layout.elements[:, s.TAG] == s.TAG_IDS["article"]),
            declared.has_article,
            "article" in declared.meta("og:type"),
            bool(declared.meta("article:published_time", "datepublished")),
            "CollectionPage" in declared.types or "ItemList" in declared.types,
        ],
        np.float32,
    )


def _has_only_blurbs(layout: Layout, verdicts: Verdicts) -> bool:
    """Whether all the content is a few words each under headings that lead elsewhere."""
    _, _, is_heading, teasers = _teasers(layout, verdicts)
    stretches = np.cumsum(teasers & is_heading)
    prose = np.bincount(stretches, layout.sizes * (verdicts.content & ~is_heading), 2)
    is_title_first = not stretches[verdicts.headline.blocks.start]
    return bool(is_title_first and stretches[-1] and not prose[0] and prose.max() < _BLURB_CHARS)


def _teasers(layout: Layout, verdicts: Verdicts) -> tuple[Column, Column, Column, Column]:
    """Each block's linked share, and whether it is outside the furniture, a heading and a teaser."""
    sizes, tags, shown = layout.sizes, layout.tags, verdicts.headline.blocks
    linked = layout.blocks[:, s.LINKED] / (layout.blocks[:, s.STOP] - layout.blocks[:, s.START])
    is_own = (verdicts.hints & markup_bits("navigation", "footer", "sidebar", "comments", "notice")) == 0
    is_heading = (tags >= s.TAG_IDS["h1"]) & (tags <= s.TAG_IDS["h6"])
    teasers = is_own & (linked > 0.65) & (is_heading | (sizes >= _HEADLINE_CHARS))
    teasers[shown] = False
    return linked, is_own, is_heading, teasers
