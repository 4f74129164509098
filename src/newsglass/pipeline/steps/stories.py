"""Puts each new document into a story and beside its copies, and copies that from the records into columns."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.passages import join
from newsglass.analysis.stories.clustering import cluster
from newsglass.analysis.stories.sweep import windows
from newsglass.analysis.stories.window import NEW, Window
from newsglass.pipeline.passages import read_batches
from newsglass.pipeline.step import Run, SegmentStep
from newsglass.pipeline.steps.facts import FACTS
from newsglass.store.columns.files import Tables, read_table
from newsglass.store.columns.manifest import Segment
from newsglass.store.corpus import Corpus
from newsglass.store.records.stories import read_members, save_members

_ACTIVITY = "Finding stories and reprints"
_DAYS = pl.coalesce(pl.col("time").dt.epoch("s") / 86_400, pl.col("day").to_physical() + 0.5)


def _recorded(corpus: Corpus, segment: Segment) -> Tables:
    members = segment.read("facts", "documents", ["id"]).join(
        read_members(segment.id), on="id", how="left", maintain_order="left"
    )
    return {"documents": members.drop("id").fill_null(NEW)}


STORIES = SegmentStep("stories", 1, "Noting stories", _recorded, (FACTS,), in_workers=False)


def find_stories(run: Run) -> None:
    if not STORIES.pending(run):
        return
    segments = run.draft.segments
    documents = pl.concat([_documents(run.corpus, segment) for segment in segments])
    ids, days, stories, copies = (column.to_numpy().copy() for column in documents)
    if not (due := np.count_nonzero(stories == NEW)):
        return
    run.progress(_ACTIVITY, 0)
    order = np.lexsort((ids, days))
    for places in windows(days[order], stories[order] == NEW):
        places = places[np.argsort(order[places])]
        rows = order[places]
        parts = _by_segment(segments, rows)
        passages = join(read_batches(parts))
        named = _table(parts, "entities"), _table(parts, "places")
        new = rows[stories[rows] == NEW]
        stories[rows], copies[rows] = cluster(
            Window(passages, ids[rows], places, days[rows], stories[rows], copies[rows], *named)
        )
        save_members(zip(ids[new].tolist(), stories[new].tolist(), copies[new].tolist(), strict=True))
        run.progress(_ACTIVITY, 1 - int(np.count_nonzero(stories == NEW)) / int(due))


def _documents(corpus: Corpus, segment: Segment) -> pl.DataFrame:
    folder = segment.folder / STORIES.output(corpus, segment)
    known = read_table(folder, "documents") if folder.exists() else _recorded(corpus, segment)["documents"]
    return segment.read("facts", "documents").select("id", _DAYS).hstack(known)


def _by_segment(segments: Sequence[Segment], rows: NDArray[np.int64]) -> list[tuple[Segment, NDArray[np.int64]]]:
    """Sorted rows of the corpus as rows of its segments."""
    starts = np.cumsum([0, *(segment.size for segment in segments[:-1])])
    parts = np.split(rows, np.searchsorted(rows, starts[1:]))
    return [(segment, own - start) for segment, own, start in zip(segments, parts, starts, strict=True) if len(own)]


def _table(parts: Sequence[tuple[Segment, NDArray[np.int64]]], step: str) -> pl.DataFrame:
    """What a step found in these documents, with `row` counted through them."""
    tables, start = [], 0
    for segment, rows in parts:
        renumbered = np.full(segment.size, -1)
        renumbered[rows] = start + np.arange(len(rows))
        table = segment.read(step, "documents")
        tables.append(table.with_columns(row=renumbered[table["row"].to_numpy()]).filter(pl.col("row") >= 0))
        start += len(rows)
    return pl.concat(tables)
