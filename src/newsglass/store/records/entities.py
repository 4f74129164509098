"""Keeps the names that the analysis finds, and the links between them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import polars as pl
from django.db import connection, transaction
from django.db.models import Max, Q, QuerySet

from newsglass.store import database
from newsglass.store.records.models import Entity
from newsglass.store.records.probing import rows_with

_BATCH = 900
_TABLE = Entity._meta.db_table
_TEXT_COLUMNS = ("key", "family", "name")


def register_names(corpus: int, names: pl.DataFrame) -> pl.Series:
    """The id of each `key`, which is new unless it was met before. A better supported `name` replaces the old one."""
    # A model instance for each of tens of thousands of rows would take longer than all the linking.
    with transaction.atomic(), connection.cursor() as cursor:
        stored = _read_table(("id", "key", "family", "support"), "key", names["key"], corpus)
        found = names.join(stored, on="key", how="left", suffix="_stored")
        new = found.filter(pl.col("id").is_null()).sort("documents", "key", descending=[True, False])
        added = new.select(pl.lit(corpus).alias("corpus_id"), "key", "family", "name", "support")
        database.insert(_TABLE, added.columns, added.rows())
        better = found.filter(pl.col("support") > pl.col("support_stored")).select("name", "support", "id")
        cursor.executemany(f"UPDATE {_TABLE} SET name = %s, support = %s WHERE id = %s", better.rows())
        moved = found.filter(pl.col("family") != pl.col("family_stored")).select("family", "id")
        cursor.executemany(f"UPDATE {_TABLE} SET family = %s WHERE id = %s", moved.rows())
        known = pl.concat([stored.select("id", "key"), _read_table(("id", "key"), "key", new["key"], corpus)])
    return names.select("key").join(known, on="key", maintain_order="left")["id"]


def read_families(corpus: int, families: pl.Series) -> pl.DataFrame:
    return _read_table(("id", "key", "family", "name", "linked_to"), "family", families, corpus)


def read_names(columns: Iterable[str], by: str, values: Sequence[Any], **where: Any) -> Iterator[tuple[Any, ...]]:
    """The columns of the records whose column `by` has one of the values."""
    with connection.cursor() as cursor:
        selected = ", ".join(f'"{column}"' for column in columns)
        conditions = "".join(f"{column} = %s AND " for column in where)
        for start in range(0, len(values), _BATCH):
            batch = values[start : start + _BATCH]
            # The ORM would take ten times as long as the database, in preparing each value.
            query = f'SELECT {selected} FROM {_TABLE} WHERE {conditions}"{by}" IN ({", ".join(["%s"] * len(batch))})'
            cursor.execute(query, [*where.values(), *batch])
            yield from cursor.fetchall()


def save_links(links: Mapping[int, int | None]) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        changes = [(target, name) for name, target in links.items()]
        cursor.executemany(f"UPDATE {_TABLE} SET linked_to = %s WHERE id = %s", changes)


def read_links(corpus: int) -> pl.DataFrame:
    rows = Entity.objects.filter(corpus_id=corpus, linked_to__isnull=False).values_list("id", "linked_to")
    return pl.DataFrame(list(rows), {"id": pl.UInt32, "parent": pl.UInt32}, orient="row")


def read_corrections(corpus: int) -> pl.DataFrame:
    rows = corrected_names(corpus).values_list("id", "merged_into", "hidden")
    return pl.DataFrame(list(rows), {"id": pl.UInt32, "parent": pl.UInt32, "hidden": pl.Boolean}, orient="row")


def corrected_names(corpus: int) -> QuerySet[Entity]:
    return Entity.objects.filter(corpus_id=corpus, corrected__isnull=False)


def revision(corpus: int) -> int:
    """The number of corrections so far."""
    return int(corrected_names(corpus).aggregate(last=Max("corrected"))["last"] or 0)


def last_id() -> int:
    return int(Entity.objects.aggregate(last=Max("id"))["last"] or 0)


def names_containing(corpus: int, parts: Iterable[str]) -> list[int]:
    """The ids of the records whose key has all of these parts."""
    return list(
        Entity.objects.filter(*(Q(key__contains=p) for p in parts), corpus_id=corpus).values_list("id", flat=True)
    )


def _read_table(columns: Sequence[str], by: str, values: pl.Series, corpus: int) -> pl.DataFrame:
    schema = {column: pl.String if column in _TEXT_COLUMNS else pl.UInt32 for column in columns}
    rows = list(rows_with(_TABLE, columns, corpus, by, values.to_list()))
    return pl.DataFrame(rows, schema, orient="row")
