"""Embeds each document, if embeddings are switched on. It is slow, so no text is embedded twice."""

import hashlib
from contextlib import suppress
from functools import partial

import numpy as np
import polars as pl

from newsglass.analysis.embeddings.vectors import Floats, Packed, packed, unit
from newsglass.pipeline.embedding import embed
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.pipeline.step import Run, SegmentStep
from newsglass.store.columns.files import DamagedError, Tables, read_table, verify_tables, write_tables
from newsglass.store.columns.manifest import Segment
from newsglass.store.corpus import Corpus
from newsglass.store.records.reading import read_columns


def compute(corpus: Corpus, segment: Segment, progress: Progress = unwatched) -> Tables:
    if not (model := _model(corpus, segment)):
        return {"keys": pl.DataFrame(schema={"key": pl.UInt64})}
    keys, vectors = _embedded(corpus, segment, model, progress)
    return {"keys": pl.DataFrame({"key": keys}), "vectors": pl.DataFrame({"vector": vectors})}


def segment_embeddings(corpus: Corpus, segment: Segment, model: str) -> Floats:
    return unit(_embedded(corpus, segment, model, unwatched)[1])


def embed_documents(run: Run) -> None:
    """The same as the step, with progress inside a segment, which can take many minutes."""
    pending = EMBEDDINGS.pending(run)

    def report(finished: int, stage: str, done: float) -> None:
        run.progress(stage, (finished + done) / len(pending))

    for finished, segment in enumerate(pending):
        tables = compute(run.corpus, segment, partial(report, finished))
        write_tables(segment.folder / EMBEDDINGS.output(run.corpus, segment), tables)


def _embedded(corpus: Corpus, segment: Segment, model: str, progress: Progress) -> tuple[pl.Series, Packed]:
    """Vectors are taken from any segment that has the same text, as when segments are merged or rebuilt."""
    titles, texts = read_columns(["title", "text"], segment_id=segment.id).values()
    keys = pl.Series([_key(model, *document) for document in zip(titles, texts, strict=True)], dtype=pl.UInt64)
    missing = dict(zip(keys, range(len(keys)), strict=True))
    found: dict[int, Packed] = {}
    for folder in corpus.folder.glob(f"segments/*/{EMBEDDINGS.name}-*"):
        with suppress(DamagedError):
            stored = read_table(folder, "keys").with_row_index().filter(pl.col("key").is_in(keys.implode()))
            if wanted := [(row, key) for row, key in stored.iter_rows() if key in missing]:
                verify_tables(folder)
                vectors = read_table(folder, "vectors")["vector"].to_numpy()
                found |= {key: vectors[row] for row, key in wanted}
                missing = {key: row for key, row in missing.items() if key not in found}
    if missing:
        new = embed(
            model, [titles[row] for row in missing.values()], [texts[row] for row in missing.values()], progress
        )
        found |= dict(zip(missing, packed(new), strict=True))
    return keys, np.stack([found[key] for key in keys])


def _key(model: str, title: str, text: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{model}\0{title}\0{text}".encode(), digest_size=8).digest())


def _model(corpus: Corpus, segment: Segment) -> str | None:
    return corpus.home.settings.embedding_model if corpus.home.settings.embeddings else None


EMBEDDINGS = SegmentStep("embeddings", 1, "Embedding", compute, (), _model, in_workers=False)
