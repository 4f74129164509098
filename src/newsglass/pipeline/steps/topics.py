"""Gives each document its topic weights under the current models."""

import numpy as np
import polars as pl

from newsglass.pipeline.passages import read_passages, rows_by_language
from newsglass.pipeline.step import SegmentStep
from newsglass.pipeline.steps.words import WORDS
from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import TABLES
from newsglass.store.corpus import Corpus
from newsglass.store.records.topics import current_model_ids, current_models, load_model


def compute(corpus: Corpus, segment: Segment) -> Tables:
    from newsglass.analysis.topics.inference import infer

    current = current_models(corpus.id)
    schema = TABLES["topics", "weights"]
    tables = [pl.DataFrame(schema=schema)]
    for language, rows in rows_by_language(segment).items():
        passages = read_passages(segment, rows)
        # A language with too little text for a model of its own takes the model that knows most of its words.
        choices = [current[language]] if language in current else current.values()
        if loaded := [(row, load_model(row, corpus.home.models)) for row in choices]:
            stored, model = max(loaded, key=lambda pair: passages.lexicon["word"].is_in(pair[1].words).sum())
            weights = infer(model, passages).tocoo()
            ids = np.array([topic["id"] for topic in stored.topics])
            tables.append(pl.DataFrame([rows[weights.row], ids[weights.col], weights.data], schema, orient="col"))
    return {"weights": pl.concat(tables).sort("row", "weight", "topic", descending=[False, True, False])}


def _models_in_use(corpus: Corpus, segment: Segment) -> list[int]:
    """Only those of the segment's languages, so that retraining a small language leaves other segments alone."""
    current = current_model_ids(corpus.id)
    languages = rows_by_language(segment).keys()
    return sorted(model for language, model in current.items() if language in languages or languages - current.keys())


TOPICS = SegmentStep("topics", 2, "Assigning topics", compute, (WORDS,), _models_in_use, in_workers=False)
