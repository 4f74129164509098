"""A document as users get it: its record, joined with what the analysis found."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from newsglass.errors import NotFoundError
from newsglass.store.atlas import Atlas, current_atlas
from newsglass.store.directory import Directory, current_directory
from newsglass.store.excerpts import Excerpts, spans
from newsglass.store.records.reading import read_documents
from newsglass.store.snapshot import Rows, Snapshot

Document = dict[str, Any]

_LARGEST_ID = 2**63 - 1
_BATCH = 2000
# One with very long texts ends sooner.
_BATCH_CHARACTERS = 10_000_000


def listed_documents(snapshot: Snapshot, ids: Sequence[int] | Rows) -> Iterator[list[Document]]:
    """The records with their `language`, `story` and `reprint_of`, in the order given, a batch at a time."""
    columns = snapshot.stories.with_columns(snapshot.documents["language"])

    def listed(batch: list[Document]) -> list[Document]:
        rows = rows_of(snapshot, batch)
        found = columns[rows[rows >= 0]].iter_rows(named=True)
        for document, row in zip(batch, rows.tolist(), strict=True):
            document.update(next(found) if row >= 0 else {"story": None, "reprint_of": None})
        return batch

    return map(listed, _records(snapshot, np.asarray(ids, np.int64)))


def analysed_documents(snapshot: Snapshot, ids: Sequence[int] | Rows) -> Iterator[list[Document]]:
    """The same with all else but the scores. A document that awaits analysis has only its record."""
    wanted = snapshot.rows_of(np.asarray(ids, np.int64))
    directory, atlas = current_directory(snapshot), current_atlas(snapshot)
    plugins = [Excerpts(snapshot, step, "values", wanted) for step in snapshot.plugin_steps]
    topics = Excerpts(snapshot, "topics", "weights", wanted)
    names, places, labels = (
        Excerpts(snapshot, step, "documents", wanted) for step in ("entities", "places", "categories")
    )

    def analysed(batch: list[Document]) -> list[Document]:
        rows = rows_of(snapshot, batch)
        found = {
            "topics": _topics(topics.take(rows)),
            "entities": _entities(names.take(rows), directory),
            "places": _places(places.take(rows), atlas),
            "categories": _categories(labels.take(rows)),
        }
        for name, (table, entries) in found.items():
            for document, own in zip(batch, _by_row(table, entries, rows), strict=True):
                document[name] = own
        for table in (plugin.take(rows) for plugin in plugins):
            for document, own in zip(batch, _by_row(table, table.drop("row").rows(), rows), strict=True):
                document["fields"] |= _fields(own)
        return batch

    return map(analysed, listed_documents(snapshot, ids))


def listed_document(snapshot: Snapshot, document: int) -> Document:
    return _one(listed_documents, snapshot, document)


def analysed_document(snapshot: Snapshot, document: int) -> Document:
    return _one(analysed_documents, snapshot, document)


def _one(
    read: Callable[[Snapshot, list[int]], Iterator[list[Document]]], snapshot: Snapshot, document: int
) -> Document:
    for batch in read(snapshot, [document] if 0 < document <= _LARGEST_ID else []):
        return batch[0]
    raise NotFoundError(f"There is no document {document} in this corpus.")


def rows_of(snapshot: Snapshot, documents: list[Document]) -> Rows:
    return snapshot.rows_of(np.array([document["id"] for document in documents], np.int64))


def _records(snapshot: Snapshot, ids: Rows) -> Iterator[list[Document]]:
    for start in range(0, len(ids), _BATCH):
        batch: list[Document] = []
        for part in read_documents(snapshot.corpus.id, ids[start : start + _BATCH].tolist()):
            batch += part
            if sum(len(document["text"]) for document in batch) > _BATCH_CHARACTERS:
                yield batch
                batch = []
        if batch:
            yield batch


def _by_row(table: pl.DataFrame, entries: list[Any], rows: Rows) -> Iterator[list[Any]]:
    """`entries` has one for each row of the table."""
    starts, ends = spans(table["row"].to_numpy(), rows)
    return (entries[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))


def _topics(table: pl.DataFrame) -> tuple[pl.DataFrame, list[Document]]:
    pairs = zip(table["topic"].to_list(), _rounded(table["weight"]), strict=True)
    return table, [{"id": topic, "weight": weight} for topic, weight in pairs]


def _entities(names: pl.DataFrame, directory: Directory) -> tuple[pl.DataFrame, list[Document]]:
    """In the order in which each document first mentions them."""
    linked = directory.entity_of[names["entity"].to_numpy()]
    shown = names.with_columns(entity=linked).filter(~directory.hidden[linked])
    table = shown.group_by("row", "entity", maintain_order=True).agg(pl.sum("mentions"))
    ids = table["entity"].to_list()
    return table, [
        {"id": id_, "name": name, "type": kind, "mentions": count}
        for id_, (name, kind), count in zip(ids, directory.labels(ids), table["mentions"].to_list(), strict=True)
    ]


def _places(stored: pl.DataFrame, atlas: Atlas) -> tuple[pl.DataFrame, list[Document]]:
    """The main place first, and then the others as the text has them."""
    table = atlas.corrected(stored).sort("row", ~pl.col("main"), maintain_order=True)
    places, which = np.unique(table["place"].to_numpy(), return_inverse=True)
    described = atlas.gazetteer.describe(places).to_dicts()
    return table, [
        {**described[at], "mentions": count, "main": main}
        for at, count, main in zip(which.tolist(), table["mentions"].to_list(), table["main"].to_list(), strict=True)
    ]


def _categories(table: pl.DataFrame) -> tuple[pl.DataFrame, list[Document]]:
    values = (value.partition(":") for value in table["value"].to_list())
    return table, [
        {"classifier": classifier, "label": label, "confidence": confidence}
        for (classifier, _, label), confidence in zip(values, _rounded(table["confidence"]), strict=True)
    ]


def _fields(values: list[tuple[str, str | None, float, bool]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, label, number, listed in values:
        if listed and isinstance(labels := fields.setdefault(name, []), list):
            labels.append(label)
        else:
            fields[name] = label or (int(number) if number.is_integer() and abs(number) < 2**53 else number)
    return fields


def _rounded(values: pl.Series) -> list[float]:
    rounded: list[float] = values.to_numpy().astype(np.float64).round(4).tolist()
    return rounded
