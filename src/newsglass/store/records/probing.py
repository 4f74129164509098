"""Finds a corpus's rows by many values of one column, with one probe of an index for each."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection

_BATCH = 900
# Given `corpus_id = 1 AND key IN (...)`, PostgreSQL reads the whole corpus for every batch for as long as its
# statistics lack that corpus, as during its first import. In a join the corpus is no constant that it could misjudge.
_PROBE = """
    SELECT {columns} FROM (VALUES {values}) AS wanted CROSS JOIN {table}
    WHERE corpus_id = wanted.column1 AND "{by}" = wanted.column2"""


def rows_with(table: str, columns: Sequence[str], corpus: int, by: str, values: Iterable[Any]) -> Iterator[Any]:
    """Plain SQL: the ORM would take ten times as long as the database, in preparing each value."""
    wanted, selected = sorted(set(values)), ", ".join(f'"{column}"' for column in columns)
    with connection.cursor() as cursor:
        for start in range(0, len(wanted), _BATCH):
            batch = wanted[start : start + _BATCH]
            pairs = ", ".join([f"({corpus:d}, %s)"] * len(batch))
            cursor.execute(_PROBE.format(columns=selected, values=pairs, table=table, by=by), batch)
            yield from cursor.fetchall()
