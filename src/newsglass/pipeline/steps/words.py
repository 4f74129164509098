"""Finds the lemma of each written form, once for the whole corpus, and gives each segment those of its own forms."""

import math
from dataclasses import replace
from pathlib import Path

import polars as pl

from newsglass.pipeline.collector import without_collector
from newsglass.pipeline.step import Run, SegmentStep
from newsglass.pipeline.steps.tokens import TOKENS
from newsglass.store.columns.files import Tables
from newsglass.store.columns.lexicon import extend_lexicon, open_lexicon
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import UNDETERMINED
from newsglass.store.corpus import Corpus
from newsglass.text.lexicon import describe_forms

_FORMS_PER_TASK = 15_000


def compute(corpus: Corpus, segment: Segment) -> Tables:
    return {"lexicon": open_lexicon(_folder(corpus)).describe(segment.read("tokens", "forms"))}


WORDS = SegmentStep("words", 2, "Looking up words", compute, needs=(TOKENS,), in_workers=False)


def learn_new_forms(run: Run) -> None:
    folder = _folder(run.corpus)
    lexicon = open_lexicon(folder)
    if segments := WORDS.pending(run) if lexicon.parts else run.draft.segments:
        forms = pl.concat([segment.read("tokens", "forms") for segment in segments]).unique()
        if len(new := lexicon.unknown(forms)):
            extend_lexicon(folder, _describe_all(run, new))
    parts = tuple(part.relative_to(run.draft.folder).as_posix() for part in open_lexicon(folder).parts)
    run.draft = replace(run.draft, lexicon=parts)


def _describe_all(run: Run, forms: pl.DataFrame) -> pl.DataFrame:
    # Sorted without regard to case, so that one task has all the spellings of a word and looks it up once.
    ordered = forms.sort("language", pl.col("form").str.to_lowercase(), "form")
    tasks = [
        (language, chunk["form"].to_list())
        for (language,), group in ordered.group_by("language", maintain_order=True)
        for chunk in group.iter_slices(math.ceil(len(group) / math.ceil(len(group) / _FORMS_PER_TASK)))
    ]
    described = []
    run.progress("Finding lemmas", 0)
    for table in run.workers.map(_describe, tasks, heavy=len(forms) > 3 * _FORMS_PER_TASK):
        described.append(table)
        run.progress("Finding lemmas", len(described) / len(tasks))
    return pl.concat(described)


@without_collector()
def _describe(language: str, forms: list[str]) -> pl.DataFrame:
    return describe_forms(forms, None if language == UNDETERMINED else language).with_columns(language=pl.lit(language))


def _folder(corpus: Corpus) -> Path:
    return corpus.folder / f"lexicon-{WORDS.version}-{corpus.generation}"
