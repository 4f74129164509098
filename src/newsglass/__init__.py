"""Newsglass: media monitoring and corpus analysis. Start with `newsglass.open`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from newsglass.errors import InputError, NewsglassError, NotFoundError

if TYPE_CHECKING:
    from newsglass.text.sentences.splitter import Sentence
    from newsglass.workspace import Workspace

__all__ = ["InputError", "NewsglassError", "NotFoundError", "annotate", "open", "split_sentences"]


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


def split_sentences(text: str, language: str | None = None) -> list[Sentence]:
    """The sentences of a text, each with its `text` and its `start` and `end` in the original."""
    from newsglass.collect.languages import named_language
    from newsglass.text.sentences.splitter import Sentence, sentence_spans

    return [Sentence(start, end, text[start:end]) for start, end in sentence_spans(text, named_language(language))]


def annotate(text: str, language: str | None = None, only: str | None = None) -> dict[str, Any]:
    """The row that `newsglass annotate` prints for a text."""
    from newsglass.analysis.annotation import annotate_texts
    from newsglass.collect.languages import named_language

    return annotate_texts([text], [named_language(language)], only)[0]
