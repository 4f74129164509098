"""Keeps the names that the analysis finds, and the links between them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import polars as pl
from django.db import connection, transaction

from newsglass.store.records.models import Entity

_BATCH = 900
_STORED = pl.Schema({"id": pl.UInt32(), "key": pl.String(), "support": pl.UInt32(), "linked_to": pl.UInt32()})
_TABLE = Entity._meta.db_table


def register_names(corpus: int, names: pl.DataFrame) -> pl.Series:
    """The id of each `key`, which is new unless it was met before. A better supported `name` replaces the old one."""
    families = names["family"].unique().to_list()
    # A model instance for each of tens of thousands of rows would take longer than all the linking.
    with transaction.atomic(), connection.cursor() as cursor:
        found = names.join(read_families(corpus, families), on="key", how="left", suffix="_stored")
        new = found.filter(pl.col("id").is_null()).sort("documents", "key", descending=[True, False])
        last = Entity.objects.order_by("id").values_list("id", flat=True).last() or 0
        cursor.executemany(
            f'INSERT INTO {_TABLE} (corpus_id, "key", family, name, support) VALUES (%s, %s, %s, %s, %s)',
            new.select(pl.lit(corpus), "key", "family", "name", "support").rows(),
        )
        better = found.filter(pl.col("support") > pl.col("support_stored")).select("name", "support", "id")
        cursor.executemany(f"UPDATE {_TABLE} SET name = %s, support = %s WHERE id = %s", better.rows())
        added = list(Entity.objects.filter(id__gt=last).values_list("id", "key", "corpus_id"))
    ids = pl.DataFrame([row[:2] for row in added if row[2] == corpus], dict(list(_STORED.items())[:2]), orient="row")
    known = pl.concat([found.select("id", "key").drop_nulls(), ids])
    return names.select("key").join(known, on="key", maintain_order="left")["id"]


def read_families(corpus: int, families: Sequence[str]) -> pl.DataFrame:
    """`id`, `key`, `support`, `linked_to` and `family` of every name in these families."""
    columns = {**_STORED, "family": pl.String()}
    return pl.DataFrame(list(read_names(columns, "family", sorted(families), corpus_id=corpus)), columns, orient="row")


def read_names(columns: Iterable[str], by: str, values: Sequence[object], **where: object) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(values), _BATCH):
        batch = {f"{by}__in": values[start : start + _BATCH]}
        yield from Entity.objects.filter(**where, **batch).values_list(*columns)


def save_links(links: Mapping[int, int | None]) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        changes = [(target, name) for name, target in links.items()]
        cursor.executemany(f"UPDATE {_TABLE} SET linked_to = %s WHERE id = %s", changes)
