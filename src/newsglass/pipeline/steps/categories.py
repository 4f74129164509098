"""Gives each document the labels of the classifiers that are applied to the corpus."""

import numpy as np
import polars as pl

from newsglass.pipeline.step import SegmentStep
from newsglass.pipeline.steps.embeddings import EMBEDDINGS, segment_embeddings
from newsglass.pipeline.steps.words import WORDS
from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import TABLES
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.corpus import Corpus
from newsglass.store.records.classifiers import applied_classifiers, find_card, load_model

UNKNOWN = "unknown"


def compute(corpus: Corpus, segment: Segment) -> Tables:
    schema = TABLES["categories", "documents"]
    tables = [pl.DataFrame(schema=schema)]
    if cards := [find_card(corpus, name) for name, _, _ in applied_classifiers(corpus)]:
        from newsglass.analysis.classifiers.features import Inputs
        from newsglass.analysis.classifiers.lemmas import from_lexicon

        runs = TokenRuns.read(segment)
        lemmas = from_lexicon(segment.read("words", "lexicon"), runs.ids, runs.offsets)
        for card in cards:
            embeddings = segment_embeddings(corpus, segment, card.embedding_model) if card.embedding_model else None
            chances, given = load_model(corpus, card).decide(Inputs(lemmas, (), embeddings), card.threshold)
            rows, labels = np.nonzero(np.column_stack([given, ~given.any(axis=1)]))
            values = pl.Series([f"{card.name}:{label}" for label in (*card.labels, UNKNOWN)]).gather(labels)
            confidence = np.column_stack([chances, chances.max(axis=1)])[rows, labels].round(4)
            tables.append(pl.DataFrame({"row": rows, "value": values, "confidence": confidence}).cast(schema))
    return {"documents": pl.concat(tables).sort("row", maintain_order=True)}


def _in_use(corpus: Corpus, segment: Segment) -> object:
    return applied_classifiers(corpus)


CATEGORIES = SegmentStep("categories", 1, "Classifying", compute, (WORDS, EMBEDDINGS), _in_use, in_workers=False)
