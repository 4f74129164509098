"""Newsglass: media monitoring and corpus analysis. Start with `newsglass.open`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from newsglass.errors import InputError, NewsglassError, NotFoundError, UnavailableError

if TYPE_CHECKING:
    from collections.abc import Iterable

    from newsglass.diagnosis.finding import Finding
    from newsglass.pages.article import Article
    from newsglass.pages.page import ParsedPage
    from newsglass.text.sentences.splitter import Sentence
    from newsglass.workspace import Workspace

__all__ = [
    "InputError",
    "NewsglassError",
    "NotFoundError",
    "UnavailableError",
    "annotate",
    "doctor",
    "extract",
    "open",
    "parse_page",
    "split_sentences",
]


def open(home: str | os.PathLike[str] | None = None, corpus: str = "main") -> Workspace:
    """Open a corpus in a home folder, which is created on first use.

    The home is `home`, else `NEWSGLASS_HOME`, else the platform's data folder. A process has one home open at a
    time: close the workspace before opening another home.
    """
    from newsglass.store.home import open_home

    opened = open_home(home)
    # The records' models can be imported only once a home has configured Django.
    from newsglass.workspace import Workspace

    return Workspace(opened, corpus)


def doctor(home: str | os.PathLike[str] | None = None) -> list[Finding]:
    """Try the home and each server without changing anything. Each finding has a `part`, a `state` and a `text`."""
    from newsglass.diagnosis.examining import examine

    return examine(home)


def split_sentences(text: str, language: str | None = None) -> list[Sentence]:
    """The sentences of a text, each with its `text` and its `start` and `end` in the original."""
    from newsglass.collect.languages import named_language
    from newsglass.text.sentences.splitter import Sentence, sentence_spans

    return [Sentence(start, end, text[start:end]) for start, end in sentence_spans(text, named_language(language))]


def annotate(text: str | Iterable[str], language: str | None = None, only: str | None = None) -> Any:
    """The row that `newsglass annotate` prints for a text. Several texts give a list, far sooner than one by one."""
    from newsglass.analysis.annotation import annotate_texts
    from newsglass.collect.languages import named_language

    texts = [text] if isinstance(text, str) else list(text)
    rows = annotate_texts(texts, [named_language(language)] * len(texts), only)
    return rows[0] if isinstance(text, str) else rows


def extract(html: str | bytes, url: str | None = None) -> Article:
    """The main content of a page, with its title, date, authors, tags, language and kind."""
    from newsglass.collect.extracting import article_of

    return article_of(parse_page(html, url))


def parse_page(html: str | bytes, url: str | None = None) -> ParsedPage:
    """A page's `blocks`, `anchors`, `structure` and `article`, all from one parse."""
    from newsglass.collect.extracting import page_from
    from newsglass.settings import default_settings

    return page_from(html, default_settings(), url)
