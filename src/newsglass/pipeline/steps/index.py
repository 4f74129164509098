"""Brings the search index in line with the segments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from newsglass.pipeline.step import Run
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.search.engine import Engine, Entries
from newsglass.store.search.tantivy_engine import TantivyEngine

VERSION = 1


def index_key(segment: Segment) -> str:
    """The mark on a segment's documents in the index, from which the index itself tells what it lacks."""
    return f"{segment.folder.name}/{segment.outputs['words']}"


def update_index(run: Run) -> None:
    name = f"index-{VERSION}-{run.corpus.generation}"
    run.draft = replace(run.draft, index=name)
    # One core is left to the steps that run beside this one.
    engine: Engine = TantivyEngine(run.draft.folder / name, max(1, run.workers.count - 1))
    engine.create()
    indexed = engine.searcher().segments()
    wanted = {index_key(segment): segment for segment in run.draft.segments}
    stale = [key for key, size in indexed.items() if key not in wanted or wanted[key].size != size]
    missing = [segment for key, segment in wanted.items() if indexed.get(key) != segment.size]
    if stale or missing:
        engine.replace(stale, _entries(run, missing))


def _entries(run: Run, segments: Sequence[Segment]) -> Iterator[Entries]:
    for finished, segment in enumerate(segments):
        run.progress("Indexing", finished / len(segments))
        lexicon = segment.read("words", "lexicon", ["word", "term"])
        runs = TokenRuns.read(segment).keep(lexicon["word"].is_not_null().to_numpy())
        table = segment.read("facts", "documents", ["id"])
        for column in ("word", "term"):
            parts = pl.Series(runs.spelled(lexicon[column]))
            table = table.with_columns(parts[::2].alias(f"title_{column}s"), parts[1::2].alias(f"text_{column}s"))
        yield Entries(index_key(segment), table)
