"""Brings the search index in line with the segments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from newsglass.pipeline.step import Run, SplitStep
from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Manifest, Segment, read_manifest
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.corpus import Corpus
from newsglass.store.search.engine import Entries
from newsglass.store.search.indexes import alias_of, index_key, index_name, is_on_server, open_engine, server_engine

# A whole segment spelled out takes hundreds of megabytes.
_DOCUMENTS_AT_ONCE = 3_000


def split(run: Run) -> list[Tables]:
    """A server takes segments from any number of workers. The embedded index has one writer."""
    if not is_on_server(name := index_name(run.corpus)):
        return []
    engine = server_engine(run.corpus.home, name)
    engine.create()
    missing = _missing(run.draft, engine.segments())
    return [{"segment": pl.DataFrame({"id": [segment.id], "index": [name]})} for segment in missing]


def send_segment(corpus: Corpus, draft: Manifest, part: Tables) -> Tables:
    id_, name = part["segment"].row(0)
    engine = server_engine(corpus.home, name)
    for entries in _entries(next(segment for segment in draft.segments if segment.id == id_)):
        engine.send(entries)
    return {}


def join(run: Run, results: list[Tables]) -> None:
    """Adds whatever the index still lacks, and drops what no reader needs."""
    name, published = index_name(run.corpus), read_manifest(run.draft.folder)
    run.draft = replace(run.draft, index=name)
    # One core is left to the steps that run beside this one.
    engine = open_engine(run.corpus.home, run.draft, max(1, run.workers.count - 1))
    engine.create()
    indexed = engine.segments()
    wanted = {index_key(segment): segment.size for segment in run.draft.segments}
    if is_on_server(name):
        # Readers of the published state go on naming its segments.
        stale = list(indexed.keys() - wanted.keys() - set(map(index_key, published.segments)))
    else:
        stale = [key for key, size in indexed.items() if wanted.get(key) != size]
    if (missing := _missing(run.draft, indexed)) or stale:
        engine.replace(stale, _with_progress(run, missing))
    if is_on_server(published.index) and alias_of(str(published.index)) != alias_of(name):
        run.notes.append(
            f"This home no longer uses the index {published.index}. Delete it from the search server, unless "
            "another copy of the home does."
        )


update_index = SplitStep("update_index", "Indexing", split, send_segment, join, in_workers=False)


def _missing(draft: Manifest, indexed: Mapping[str, int]) -> list[Segment]:
    return [segment for segment in draft.segments if indexed.get(index_key(segment)) != segment.size]


def _with_progress(run: Run, segments: Sequence[Segment]) -> Iterator[Entries]:
    for finished, segment in enumerate(segments):
        run.progress("Indexing", finished / len(segments))
        yield from _entries(segment)


def _entries(segment: Segment) -> Iterator[Entries]:
    lexicon, whole = segment.read("words", "lexicon", ["word", "term"]), TokenRuns.read(segment)
    is_word = lexicon["word"].is_not_null().to_numpy()
    for documents in segment.read("facts", "documents", ["id"]).with_row_index().iter_slices(_DOCUMENTS_AT_ONCE):
        runs, table = whole.take(documents["index"].to_numpy()).keep(is_word), documents.drop("index")
        for column in ("word", "term"):
            parts = pl.Series(runs.spelled(lexicon[column]))
            table = table.with_columns(parts[::2].alias(f"title_{column}s"), parts[1::2].alias(f"text_{column}s"))
        yield Entries(index_key(segment), table)
