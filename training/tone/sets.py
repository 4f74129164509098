"""The labelled sentences, and the fixed fifths that they fall into."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from newsglass.analysis.passages import Passages
from newsglass.analysis.tone.names import CLASSES
from newsglass.text.entities.tagger import TYPES, Mentions, tag
from newsglass.text.lexicon import describe_forms
from newsglass.text.tokens import Tokens, spans, tokenize

SETS = {"ru": "ru_rusentne_sentiment", "en": "en_newsmtsc_sentiment"}
# The first fifth is only ever measured on. Settings were chosen on the second.
HELD_ASIDE, CHOOSING = 0, 1
# The type of a target such as "she" or "the minister".
NO_NAME = len(TYPES)


def read_news(data: Path, name: str) -> pl.DataFrame:
    return pl.read_ndjson(data / "news" / f"{name}.jsonl.gz", infer_schema_length=None)


def read_sentences(data: Path, language: str) -> pl.DataFrame:
    """With `label` as a place in CLASSES, and the `fifth`, which depends on the sentence's letters alone."""
    rows = read_news(data, SETS[language])
    letters = rows["text"].str.to_lowercase().str.replace_all(r"\P{L}", "")
    fifths = pl.Series([zlib.crc32(text.encode()) % 5 for text in letters])
    return rows.with_columns(fifth=fifths, label=pl.col("label").replace_strict(CLASSES, range(len(CLASSES))))


def as_passages(titles: Sequence[str | None], texts: Sequence[str | None], language: str) -> Passages:
    tokens = tokenize([part for parts in zip(titles, texts, strict=True) for part in parts], language)
    return Passages(describe_forms(tokens.forms, language), tokens.ids, tokens.offsets, np.full(len(texts), -1))


def with_targets(rows: pl.DataFrame, language: str) -> tuple[Passages, Mentions]:
    """The sentences, and each one's target among their tokens, with the type that the tagger gives its last token."""
    passages = as_passages([""] * len(rows), rows["text"].to_list(), language)
    places = np.array([_place(text, target, language) for text, target in rows.select("text", "target").rows()])
    starts, ends = (places + passages.offsets[1::2, None]).T
    tagged = tag(Tokens(passages.lexicon["form"], passages.ids, passages.offsets), language)
    types = np.full(len(passages.ids), NO_NAME, tagged.types.dtype)
    for start, end, kind in zip(tagged.starts, tagged.ends, tagged.types, strict=True):
        types[start:end] = kind
    return passages, Mentions(starts, ends, types[ends - 1])


def _place(text: str, target: str, language: str) -> tuple[int, int]:
    """The sets give no offsets, so the first occurrence that begins and ends with a token is taken."""
    tokens = spans(text, language)
    ends = {token.end for token in tokens}
    whole = (t.start for t in tokens if text.startswith(target, t.start) and t.start + len(target) in ends)
    start = next(whole, text.index(target))
    inside = [at for at, token in enumerate(tokens) if token.end > start and token.start < start + len(target)]
    return inside[0], inside[-1] + 1
