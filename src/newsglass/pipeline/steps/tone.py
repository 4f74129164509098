"""Reads the tone of each document, and the tone towards each name in it."""

import numpy as np
import polars as pl

from newsglass.analysis.tone import model
from newsglass.pipeline.passages import read_passages, rows_by_language
from newsglass.pipeline.step import Run, SegmentStep
from newsglass.pipeline.steps.mentions import MENTIONS
from newsglass.pipeline.steps.words import WORDS
from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import TABLES
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.corpus import Corpus
from newsglass.store.records.tone import add_tone_criterion
from newsglass.text.entities.tagger import Mentions


def compute(corpus: Corpus, segment: Segment) -> Tables:
    """`mentions` has a value, or NaN, for each row of the mentions step's table."""
    from newsglass.analysis.tone.documents import document_tone
    from newsglass.analysis.tone.names import name_tone

    mentions, offsets = segment.read("mentions", "mentions"), TokenRuns.read(segment).offsets
    owners, starts, ends = (mentions[name].to_numpy().astype(np.int64) for name in ("row", "start", "end"))
    types = mentions["type"].to_physical().to_numpy()
    documents, towards = np.full(segment.size, np.nan, np.float32), np.full(len(mentions), np.nan, np.float32)
    for language, rows in rows_by_language(segment).items():
        if language in model.LANGUAGES:
            passages, weights, own = read_passages(segment, rows), model.load(language), np.isin(owners, rows)
            shifts = (offsets[2 * rows] - passages.offsets[:-1:2])[np.searchsorted(rows, owners[own])]
            names = Mentions(starts[own] - shifts, ends[own] - shifts, types[own])
            documents[rows] = document_tone(passages, language, weights, names)
            negative, _, positive = name_tone(passages, language, weights, names).T
            towards[own] = positive - negative
    scored = pl.DataFrame({"tone": documents.round(4)}).with_row_index("row").drop_nans()
    return {"documents": scored.cast(TABLES["tone", "documents"]), "mentions": pl.DataFrame({"tone": towards.round(4)})}


def offer_tone(run: Run) -> None:
    if any(len(segment.read("tone", "documents")) for segment in run.draft.segments):
        add_tone_criterion(run.corpus.id)


def _weights_in_use(corpus: Corpus, segment: Segment) -> int:
    return model.VERSION


TONE = SegmentStep("tone", 1, "Reading the tone", compute, (WORDS, MENTIONS), _weights_in_use)
