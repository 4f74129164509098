"""Finds where each document mentions people, organisations and places."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.pipeline.passages import tokens_by_language
from newsglass.pipeline.step import SegmentStep
from newsglass.pipeline.steps.tokens import TOKENS
from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Segment
from newsglass.store.corpus import Corpus
from newsglass.store.records.reading import read_columns
from newsglass.text.entities import tagger
from newsglass.text.entities.offsets import in_tokens
from newsglass.text.entities.spacy_tagger import find_with_spacy
from newsglass.text.tokens import Tokens

# `start` and `end` are places in the segment's token ids. The table is in their order.
_SCHEMA = pl.Schema({"row": pl.UInt32(), "start": pl.UInt32(), "end": pl.UInt32(), "type": pl.Enum(tagger.TYPES)})


def compute(corpus: Corpus, segment: Segment) -> Tables:
    models = corpus.home.settings.entity_models
    tables = [pl.DataFrame(schema=_SCHEMA)]
    for language, rows, tokens, shifts in tokens_by_language(segment):
        if language in models:
            found = _from_spacy(segment, rows, tokens, models[language])
        else:
            found = tagger.tag(tokens, language)
        owners = np.searchsorted(tokens.offsets[::2], found.starts, side="right") - 1
        shift = shifts[owners]
        types = pl.Series(tagger.TYPES).gather(found.types)
        columns = [rows[owners], found.starts + shift, found.ends + shift, types]
        tables.append(pl.DataFrame(dict(zip(_SCHEMA, columns, strict=True))).cast(_SCHEMA))
    return {"mentions": pl.concat(tables).sort("start")}


def _from_spacy(segment: Segment, rows: NDArray[np.integer], tokens: Tokens, model: str) -> tagger.Mentions:
    stored = read_columns(["title", "text"], segment_id=segment.id)
    texts = [stored[part][row] for row in rows.tolist() for part in ("title", "text")]
    return in_tokens(find_with_spacy(texts, model), texts, tokens)


def _taggers(corpus: Corpus, segment: Segment) -> tuple[int, list[tuple[str, str]]]:
    """Only the spaCy pipelines of the segment's languages, so that choosing one leaves other segments alone."""
    models = corpus.home.settings.entity_models
    languages = set(segment.read("tokens", "languages")["language"].unique()) if models else set()
    return tagger.VERSION, sorted(pair for pair in models.items() if pair[0] in languages)


MENTIONS = SegmentStep("mentions", 1, "Finding people, organisations and places", compute, (TOKENS,), _taggers)
