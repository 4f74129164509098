"""Finds the lemma of each written form, once for the whole corpus, and gives each segment those of its own forms."""

import math
from dataclasses import replace
from pathlib import Path

import polars as pl

from newsglass.pipeline.step import Run, SegmentStep, SplitStep
from newsglass.pipeline.steps.tokens import TOKENS
from newsglass.store.columns.files import Tables
from newsglass.store.columns.lexicon import extend_lexicon, open_lexicon
from newsglass.store.columns.manifest import Manifest, Segment
from newsglass.store.columns.schemas import UNDETERMINED
from newsglass.store.corpus import Corpus
from newsglass.text.lexicon import describe_forms

_FORMS_PER_PART = 15_000
_SEGMENTS_AT_ONCE = 16


def compute(corpus: Corpus, segment: Segment) -> Tables:
    return {"lexicon": open_lexicon(_folder(corpus)).describe(segment.read("tokens", "forms"))}


WORDS = SegmentStep("words", 2, "Looking up words", compute, needs=(TOKENS,), in_workers=False)


def _new_forms(run: Run) -> list[Tables]:
    lexicon = open_lexicon(_folder(run.corpus))
    if not (segments := WORDS.pending(run) if lexicon.parts else run.draft.segments):
        return []
    forms: list[pl.DataFrame] = []
    for first in range(0, len(segments), _SEGMENTS_AT_ONCE):
        more = [segment.read("tokens", "forms") for segment in segments[first : first + _SEGMENTS_AT_ONCE]]
        forms = [pl.concat(forms + more).unique()]
    # Sorted without regard to case, so that one part has all the spellings of a word and looks it up once.
    ordered = lexicon.unknown(forms[0]).sort(pl.col("form").str.to_lowercase())
    return [
        {"forms": part}
        for group in ordered.partition_by("language")
        for part in group.iter_slices(math.ceil(len(group) / math.ceil(len(group) / _FORMS_PER_PART)))
    ]


def _describe(corpus: Corpus, draft: Manifest, part: Tables) -> Tables:
    language = part["forms"]["language"][0]
    described = describe_forms(part["forms"]["form"], None if language == UNDETERMINED else language)
    return {"forms": described.with_columns(language=pl.lit(language))}


def _extend(run: Run, described: list[Tables]) -> None:
    folder = _folder(run.corpus)
    if described:
        extend_lexicon(folder, pl.concat(part["forms"] for part in described))
    parts = tuple(part.relative_to(run.draft.folder).as_posix() for part in open_lexicon(folder).parts)
    run.draft = replace(run.draft, lexicon=parts)


learn_new_forms = SplitStep("learn_new_forms", "Finding lemmas", _new_forms, _describe, _extend, per_task=10)


def _folder(corpus: Corpus) -> Path:
    return corpus.folder / f"lexicon-{WORDS.version}-{corpus.generation}"
