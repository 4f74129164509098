"""Writes the selected documents, their topics or the ratings to a file."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO, Literal, cast

import numpy as np
import polars as pl
import pyarrow as pa

from newsglass.errors import InputError
from newsglass.reports.criteria.scoring import with_scores
from newsglass.reports.documents import analysed_documents
from newsglass.reports.filters import Filters
from newsglass.reports.formats import write_table
from newsglass.reports.scope import Scope
from newsglass.reports.topics import topic_shares
from newsglass.store.atomic import user_file
from newsglass.store.records.ratings import read_panel
from newsglass.store.records.reading import document_ids

Format = Literal["jsonl", "csv", "xlsx", "parquet"]
Output = str | os.PathLike[str] | BinaryIO
Batches = Iterable[list[dict[str, Any]]]

FORMATS = ("jsonl", "csv", "xlsx", "parquet")

_TEXTS = pa.list_(pa.string())
_DOCUMENT_COLUMNS = {
    "id": pa.int64(),
    **dict.fromkeys(["external_id", "title", "text", "url", "source"], pa.string()),
    "authors": _TEXTS,
    "tags": _TEXTS,
    **dict.fromkeys(["published", "language", "fields"], pa.string()),
    "topics": pa.list_(pa.struct({"id": pa.int64(), "weight": pa.float64()})),
    "story": pa.int64(),
    "reprint_of": pa.int64(),
    "scores": pa.string(),
    "entities": _TEXTS,
    "places": _TEXTS,
}
_TOPIC_COLUMNS = {
    "id": pa.int64(),
    "level": pa.string(),
    "parent": pa.int64(),
    "name": pa.string(),
    "words": _TEXTS,
    "documents": pa.int64(),
    "language": pa.string(),
}
_RATING_COLUMNS = {
    "criterion": pa.string(),
    "topic": pa.int64(),
    "name": pa.string(),
    "level": pa.string(),
    "expert": pa.string(),
    "value": pa.float64(),
    "provisional": pa.bool_(),
}


def export(scope: Scope, what: str, format: str | None, output: Output) -> int:
    """Returns the number of rows. A file appears only once it is complete."""
    if what not in _TABLES:
        raise InputError(f"Cannot export {what!r}. Choose from {', '.join(_TABLES)}.")
    suffix = Path(output).suffix.lower().lstrip(".") if isinstance(output, str | os.PathLike) else None
    format = format or (suffix if suffix in FORMATS else "jsonl")
    if format not in FORMATS:
        raise InputError(f"Cannot write the format {format!r}. Choose from {', '.join(FORMATS)}.")
    rows, columns = _TABLES[what]
    if not isinstance(output, str | os.PathLike):
        return write_table(rows(scope), columns, cast(Format, format), output)
    with user_file(Path(output)) as file:
        return write_table(rows(scope), columns, cast(Format, format), file)


def selected_documents(scope: Scope) -> Batches:
    """In the order in which they were added. With no filter, that includes those that await analysis."""
    snapshot = scope.snapshot
    everything = scope.filters == Filters()
    ids = document_ids(snapshot.corpus.id) if everything else np.sort(snapshot.ids[scope.mask]).tolist()
    return with_scores(scope, analysed_documents(snapshot, ids))


def _topics(scope: Scope) -> Batches:
    levels = (topic_shares(scope, level).with_columns(level=pl.lit(level)) for level in ("theme", "topic"))
    return [table.sort("id").select(list(_TOPIC_COLUMNS)).to_dicts() for table in levels]


def _ratings(scope: Scope) -> Batches:
    for criterion in scope.criteria.values():
        yield [
            vars(rating) | {"criterion": criterion.name, "name": topic.name, "level": topic.level}
            for rating in read_panel(criterion.id, scope.expert).shown
            if rating.value is not None and (topic := scope.topics.get(rating.topic))
        ]


_TABLES = {
    "documents": (selected_documents, _DOCUMENT_COLUMNS),
    "topics": (_topics, _TOPIC_COLUMNS),
    "ratings": (_ratings, _RATING_COLUMNS),
}
