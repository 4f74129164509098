"""Writes the selected documents, or a table about them, to a file."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO, cast, get_args

import numpy as np
import polars as pl
import pyarrow as pa

from newsglass.errors import InputError
from newsglass.reports import concordance, sentences, stories
from newsglass.reports.criteria.scoring import scores_in_parts, with_scores
from newsglass.reports.documents import analysed_documents, listed_documents
from newsglass.reports.entities import entity_shares
from newsglass.reports.filters import Filters
from newsglass.reports.formats import Batches, Format, in_pieces, write_table
from newsglass.reports.geojson import as_geojson
from newsglass.reports.places import place_shares
from newsglass.reports.scope import Scope
from newsglass.reports.topics import topic_shares
from newsglass.store.atomic import user_file
from newsglass.store.records.labels import all_labels
from newsglass.store.records.ratings import read_panel
from newsglass.store.records.reading import document_ids
from newsglass.store.snapshot import Rows

Output = str | os.PathLike[str] | BinaryIO

FORMATS = get_args(Format)
# Files so named would be opened by a program that cannot read JSON Lines.
_OTHER_FORMATS = ("xls", "xlsm", "ods", "tsv", "xml", "html", "docx", "pdf", "zip", "gz")

_TEXTS = pa.list_(pa.string())
_ENTITY_COLUMNS = {"id": pa.int64(), "name": pa.string(), "type": pa.string()}
_PLACE_COLUMNS = {
    "id": pa.int64(),
    **dict.fromkeys(["name", "kind"], pa.string()),
    **dict.fromkeys(["lat", "lon"], pa.float64()),
    "geonames_id": pa.int64(),
    **dict.fromkeys(["country", "region"], pa.string()),
}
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
    "entities": pa.list_(pa.struct(_ENTITY_COLUMNS | {"mentions": pa.int64()})),
    "places": pa.list_(pa.struct(_PLACE_COLUMNS | {"mentions": pa.int64(), "main": pa.bool_()})),
    "categories": pa.list_(pa.struct({"classifier": pa.string(), "label": pa.string(), "confidence": pa.float64()})),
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
_STORY_COLUMNS = {name: pa.int64() if kind == pl.Int64 else pa.string() for name, kind in stories.COLUMNS.items()}
_RATING_COLUMNS = {
    "criterion": pa.string(),
    "topic": pa.int64(),
    "name": pa.string(),
    "level": pa.string(),
    "expert": pa.string(),
    "value": pa.float64(),
    "provisional": pa.bool_(),
}
_LABEL_COLUMNS = {
    "criterion": pa.string(),
    "document": pa.int64(),
    **dict.fromkeys(["title", "expert", "purpose"], pa.string()),
    "value": pa.float64(),
}


def export(scope: Scope, what: str, format: str | None, output: Output, engine: str) -> int:
    """Returns the number of rows. A file appears only once it is complete."""
    name = os.fspath(output) if isinstance(output, str | os.PathLike) else ""
    suffix = Path(name).suffix.lower().lstrip(".")
    if what == "sentences" and not format and suffix not in FORMATS:
        with _opened(scope, output) as file:
            return sentences.write_lines(_split(scope, engine), name, file)
    format = format or (suffix if suffix in _formats(what) + _OTHER_FORMATS else "jsonl")
    _check(what, format)
    with _opened(scope, output) as file:
        if format == "geojson":
            file.write(as_geojson(places := place_shares(scope, None, False)))
            return len(places)
        return write_table(*_table(scope, what, engine), cast(Format, format), file)


def streamed(scope: Scope, what: str, format: str) -> Iterator[bytes]:
    """The same file in pieces, each made when it is asked for."""
    _check(what, format)
    if format == "geojson":
        return iter([as_geojson(place_shares(scope, None, False))])
    return in_pieces(*_table(scope, what, "builtin"), cast(Format, format))


def _formats(what: str) -> tuple[str, ...]:
    return (*FORMATS, "geojson") if what == "places" else FORMATS


def _check(what: str, format: str) -> None:
    if what not in (*_TABLES, "sentences"):
        raise InputError(f"Cannot export {what!r}. Choose from {', '.join(_TABLES)}, sentences.")
    if format not in (formats := _formats(what)):
        raise InputError(f"Cannot write the format {format!r}. Choose from {', '.join(formats)}.")


def _table(scope: Scope, what: str, engine: str) -> tuple[Batches, Mapping[str, pa.DataType]]:
    if what == "sentences":
        return sentences.as_rows(_split(scope, engine)), sentences.COLUMNS
    rows, columns = _TABLES[what]
    return rows(scope), columns


def _split(scope: Scope, engine: str) -> sentences.Split:
    documents = listed_documents(scope.snapshot, _selected_ids(scope))
    return sentences.split_documents(documents, engine, scope.snapshot.corpus.home.settings.workers)


def _opened(scope: Scope, output: Output) -> AbstractContextManager[BinaryIO]:
    if not isinstance(output, str | os.PathLike):
        return nullcontext(output)
    path = Path(output).expanduser()
    scope.snapshot.corpus.home.protect(path)
    return user_file(path)


def selected_documents(scope: Scope) -> Batches:
    return with_scores(scope, analysed_documents(scope.snapshot, _selected_ids(scope)), scores_in_parts(scope))


def _selected_ids(scope: Scope) -> Rows:
    """In the order in which they were added. With no filter, that includes those that await analysis."""
    if scope.filters == Filters():
        return np.array(document_ids(scope.snapshot.corpus.id), np.int64)
    return np.sort(scope.snapshot.ids[scope.mask])


def _topics(scope: Scope) -> Batches:
    levels = (topic_shares(scope, level).with_columns(level=pl.lit(level)) for level in ("theme", "topic", "finer"))
    return [table.sort("id").select(list(_TOPIC_COLUMNS)).to_dicts() for table in levels]


def _stories(scope: Scope) -> Batches:
    for batch in stories.in_batches(scope.snapshot, scope.mask, None, 0, "largest", 1):
        yield batch.with_columns(pl.col(pl.Date).cast(pl.String), pl.col("summary").list.join(" ")).to_dicts()


def _entities(scope: Scope) -> Batches:
    return (part.to_dicts() for part in entity_shares(scope, None, "", False, None).iter_slices())


def _places(scope: Scope) -> Batches:
    return [place_shares(scope, None, False).to_dicts()]


def _concordance(scope: Scope) -> Batches:
    return concordance.concordance(scope, None, 0, "newest", concordance.WIDTH)


def _ratings(scope: Scope) -> Batches:
    for criterion in scope.criteria.values():
        yield [
            vars(rating) | {"criterion": criterion.name, "name": topic.name, "level": topic.level}
            for rating in read_panel(criterion.id, scope.expert).shown
            if rating.value is not None and (topic := scope.topics.get(rating.topic))
        ]


def _labels(scope: Scope) -> Batches:
    for criterion in scope.criteria.values():
        expert = None if read_panel(criterion.id, scope.expert).open else scope.expert
        yield [label | {"criterion": criterion.name} for label in all_labels(criterion.id, expert)]


_TABLES = {
    "documents": (selected_documents, _DOCUMENT_COLUMNS),
    "topics": (_topics, _TOPIC_COLUMNS),
    "stories": (_stories, _STORY_COLUMNS),
    "entities": (_entities, _ENTITY_COLUMNS | {"documents": pa.int64(), "mentions": pa.int64(), "share": pa.float64()}),
    "places": (_places, _PLACE_COLUMNS | {"documents": pa.int64(), "total": pa.int64(), "share": pa.float64()}),
    "concordance": (
        _concordance,
        {name: pa.string() if kind == pl.String else pa.int64() for name, kind in concordance.COLUMNS.items()},
    ),
    "ratings": (_ratings, _RATING_COLUMNS),
    "labels": (_labels, _LABEL_COLUMNS),
}
