"""Parquet."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from newsglass.collect.files.table import Row, Table
from newsglass.collect.files.values import as_json

_ROWS_AT_ONCE = 256


def parquet_table(name: str, stream: IO[bytes]) -> Table:
    # Without a buffer size, a whole row group is loaded at once, and a file may be a single group.
    file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    columns = tuple(file.schema_arrow.names)

    def rows() -> Iterator[Row]:
        number = 0
        for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            for cells in zip(*map(_values, batch.columns), strict=True):
                number += 1
                yield Row(number, dict(zip(columns, cells, strict=True)))

    return Table(name, rows, columns)


def _values(column: pa.Array) -> list[Any]:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    try:
        values: list[Any] = column.to_pylist(maps_as_pydicts="lossy" if pa.types.is_nested(column.type) else None)
    except (OverflowError, ValueError):
        # A year beyond Python's range must not cost the other rows.
        values = column.cast(pa.string()).to_pylist()
    return list(map(as_json, values)) if "binary" in str(column.type) else values
