"""Detects each document's language and cuts its title and text into tokens."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from newsglass.pipeline.step import SegmentStep
from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import TABLES, UNDETERMINED
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.corpus import Corpus
from newsglass.store.records.reading import read_columns
from newsglass.store.records.segments import known_languages
from newsglass.text.language import detect_languages, unload_model
from newsglass.text.tokens import tokenize


def compute(corpus: Corpus, segment: Segment) -> Tables:
    stored = read_columns(["title", "text", "language"], segment_id=segment.id)
    documents = list(zip(stored["title"], stored["text"], strict=True))
    languages = _languages(documents, stored["language"], known_languages(segment.id))
    forms, runs = _tokenize(documents, languages)
    return {
        "languages": pl.DataFrame([languages], TABLES["tokens", "languages"], orient="col"),
        "forms": forms,
        **runs.tables(),
    }


def _languages(
    documents: Sequence[tuple[str, str]], declared: Sequence[str | None], known: Mapping[str, int]
) -> list[str | None]:
    undeclared = [f"{title}\n{text}" for (title, text), code in zip(documents, declared, strict=True) if not code]
    detected = iter(detect_languages(undeclared, known) if undeclared else [])
    return [code or next(detected) for code in declared]


def _tokenize(documents: Sequence[tuple[str, str]], languages: Sequence[str | None]) -> tuple[pl.DataFrame, TokenRuns]:
    """The segment's (language, form) vocabulary, and its documents as rows of that."""
    rows_by_language = defaultdict(list)
    for row, language in enumerate(languages):
        rows_by_language[language].append(row)
    forms: list[pl.DataFrame] = []
    ids, lengths = [], []
    for language, rows in rows_by_language.items():
        tokens = tokenize([part for row in rows for part in documents[row]], language)
        ids.append(tokens.ids + np.uint32(sum(map(len, forms))))
        lengths.append(np.diff(tokens.offsets))
        forms.append(tokens.forms.to_frame("form").with_columns(language=pl.lit(language or UNDETERMINED)))
    grouped = TokenRuns(np.concatenate(ids), np.concatenate([[0], *lengths]).cumsum())
    return pl.concat(forms), grouped.take(np.argsort(np.concatenate(list(rows_by_language.values()))))


TOKENS = SegmentStep("tokens", 2, "Reading the texts", compute, unload=unload_model)
