"""Which events do the selected documents report?"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from newsglass.analysis.stories.summary import Report, summarise_all
from newsglass.errors import InputError
from newsglass.pipeline.children import in_order
from newsglass.reports.scope import Scope
from newsglass.store.columns.superseded import SupersededError
from newsglass.store.excerpts import excerpt
from newsglass.store.precedence import PUBLICATION_ORDER, first_source
from newsglass.store.records.reading import read_columns, source_names
from newsglass.store.snapshot import Mask, Rows, Snapshot

COLUMNS = pl.Schema(
    {
        "id": pl.Int64(),
        "headline": pl.String(),
        "summary": pl.List(pl.String),
        "document": pl.Int64(),
        "language": pl.String(),
        "topic": pl.Int64(),
        "documents": pl.Int64(),
        "originals": pl.Int64(),
        "sources": pl.Int64(),
        "total": pl.Int64(),
        "first": pl.Date(),
        "last": pl.Date(),
        "first_source": pl.String(),
    }
)
_SORTS = {
    "largest": ("documents", "sources", "latest"),
    "widest": ("sources", "documents", "latest"),
    "newest": ("latest", "documents", "sources"),
}
# The headline is chosen among this many originals, spread over the story's time.
_READ = 24
_READ_AT_ONCE = 500
_COUNTED_AT_ONCE = 20_000
_SURPLUS = 10
_MOMENT = pl.coalesce("time", pl.col("day").cast(pl.Datetime("us", "UTC")))
_NEVER = -(2**63)


def count_stories(scope: Scope, least: int) -> int:
    return int(np.count_nonzero(np.bincount(scope.snapshot.stories["story"].to_numpy()[scope.mask]) >= max(1, least)))


def stories(snapshot: Snapshot, mask: Mask, limit: int | None, offset: int, sort: str, least: int) -> pl.DataFrame:
    return pl.concat([COLUMNS.to_frame(), *in_batches(snapshot, mask, limit, offset, sort, least)])


def in_batches(
    snapshot: Snapshot, mask: Mask, limit: int | None, offset: int, sort: str, least: int
) -> Iterator[pl.DataFrame]:
    """The stories with at least `least` of these rows. Texts are read only for those that are asked for."""
    if sort not in _SORTS:
        raise InputError(f"Cannot sort stories by {sort!r}. Choose from {', '.join(_SORTS)}.")
    if offset < 0 or (limit or 0) < 0:
        raise InputError("The limit and the offset cannot be negative.")
    if limit == 0:
        return
    story, end = snapshot.stories["story"].to_numpy(), snapshot.size if limit is None else offset + limit
    ranked = _ranked(snapshot, mask & _contenders(snapshot, mask, end, sort, least)[story], sort)
    if offset >= len(ranked):
        return
    ranked = ranked[offset : min(end, len(ranked))]
    # Stories that are close in id are close in time, and so lie in few segments.
    by_id = ranked.select(pl.col("story").sort()).iter_slices(_COUNTED_AT_ONCE)
    courses = (_course(snapshot, mask, ids, keep_maps=limit is not None) for ids in by_id)
    table = ranked.join(pl.concat(courses), on="story", maintain_order="left")
    tasks = ((batch, _reports(snapshot, batch["read"])) for batch in table.iter_slices(_READ_AT_ONCE))
    for batch, found in in_order(summarise_all, tasks, snapshot.corpus.home.settings.workers):
        places, headlines, summaries = zip(*found, strict=True)
        chosen = batch["read"].list.get(pl.Series(places))
        words = {"headline": pl.Series(headlines), "summary": pl.Series(list(summaries), dtype=COLUMNS["summary"])}
        batch = batch.with_columns(id="story", document=chosen, language=_languages(snapshot, chosen), **words)
        yield batch.select(COLUMNS.names()).cast(COLUMNS)


def members(snapshot: Snapshot, mask: Mask) -> pl.DataFrame:
    """These rows of the snapshot's `documents` and `stories`, each with its `row`."""
    return snapshot.documents.hstack(snapshot.stories).with_row_index("row").filter(mask)


def _contenders(snapshot: Snapshot, mask: Mask, end: int, sort: str, least: int) -> Mask:
    """By id, stories among which are the first `end`. Counting the sources of a million others would take long."""
    story = snapshot.stories["story"].to_numpy()
    sizes = np.bincount(story[mask], minlength=story.max(initial=0) + 1)
    ids = np.flatnonzero(large := sizes >= max(1, least))
    if len(ids) <= _SURPLUS * end:
        return large
    if sort == "newest":
        latest = np.full(len(sizes), _NEVER)
        moments = snapshot.documents.select(_MOMENT.to_physical().fill_null(_NEVER)).to_series().to_numpy()
        np.maximum.at(latest, story[mask], moments[mask])
        return large & (latest >= _nth_highest(latest[ids], end))
    if sort == "largest":
        return sizes >= _nth_highest(sizes[ids], end)
    # A story has no more sources than documents, so the widest of some large ones say how large it takes.
    tried = sizes >= _nth_highest(sizes[ids], _SURPLUS * end)
    return large & (sizes >= int(_ranked(snapshot, mask & tried[story], sort)["sources"][end - 1]))


def _nth_highest(values: Rows, place: int) -> int:
    return int(np.partition(values, -place)[-place])


def _ranked(snapshot: Snapshot, mask: Mask, sort: str) -> pl.DataFrame:
    counted = (
        members(snapshot, mask)
        .group_by("story")
        .agg(
            documents=pl.len(),
            originals=pl.col("reprint_of").null_count(),
            sources=pl.col("source").drop_nulls().n_unique(),
            latest=_MOMENT.max(),
        )
    )
    return counted.sort(*_SORTS[sort], "story", descending=[True, True, True, False], nulls_last=True).drop("latest")


def _course(snapshot: Snapshot, mask: Mask, ids: pl.DataFrame, keep_maps: bool) -> pl.DataFrame:
    """For each `story`, all that takes no text, and the ids of the documents to `read`."""
    story = snapshot.stories["story"].to_numpy()
    wanted = np.zeros(story.max() + 1, np.bool_)
    wanted[ids["story"].to_numpy()] = True
    whole = members(snapshot, wanted[story]).sort(PUBLICATION_ORDER, nulls_last=True)
    selected = whole.filter(mask[whole["row"].to_numpy()])
    course = whole.group_by("story").agg(total=pl.len(), first=pl.min("day"), last=pl.max("day"), source=first_source())
    name = pl.col("source").replace_strict(source_names(snapshot.corpus.id), default=None, return_dtype=pl.String)
    weights = excerpt(snapshot, "topics", "weights", selected["row"].to_numpy(), keep_maps)
    sums = weights.join(selected.select("row", "story"), on="row").group_by("story", "topic").agg(pl.sum("weight"))
    topics = sums.filter(pl.col("weight") == pl.max("weight").over("story")).group_by("story").agg(pl.min("topic"))
    # One of each text, or a press release that ten outlets ran would speak for the story.
    distinct = selected.filter(pl.coalesce("reprint_of", "id").is_first_distinct())
    step = (pl.len().over("story") - 1) // _READ + 1
    read = distinct.filter(pl.int_range(pl.len()).over("story") % step == 0).group_by("story").agg(read="id")
    course = course.with_columns(first_source=name).drop("source")
    return course.join(topics, on="story", how="left").join(read, on="story")


def _reports(snapshot: Snapshot, read: pl.Series) -> list[list[Report]]:
    ids = pl.Series([id_ for own in read.to_list() for id_ in own])
    languages, reports = dict(zip(ids, _languages(snapshot, ids), strict=True)), {}
    for start in range(0, len(ids), _READ_AT_ONCE):
        columns = read_columns(["id", "title", "text"], id__in=ids[start : start + _READ_AT_ONCE].to_list())
        for id_, title, text in zip(*columns.values(), strict=True):
            reports[id_] = Report.of(title, text, languages[id_])
    # A deletion has taken some since this state was published.
    if len(reports) < len(ids):
        raise SupersededError
    return [[reports[id_] for id_ in own] for own in read.to_list()]


def _languages(snapshot: Snapshot, ids: pl.Series) -> pl.Series:
    return snapshot.documents["language"].gather(snapshot.rows_of(ids.to_numpy()))
