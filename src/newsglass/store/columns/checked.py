"""Reads from folders that are too large for their checksum, so that damage is an error and cannot end the process."""

from pathlib import Path

import polars as pl
import pyarrow as pa

from newsglass.store.columns.files import DamagedError, map_table
from newsglass.store.columns.manifest import Segment


def read_checked(segment: Segment, step: str, name: str) -> pl.DataFrame:
    folder = segment.folder / segment.outputs[step]
    return checked(map_table(folder, name), folder)


def checked(table: pa.Table, folder: Path, columns: list[str] | None = None) -> pl.DataFrame:
    """Each string lies within the file."""
    try:
        table = table.select(columns) if columns else table
        table.validate(full=True)
    except (pa.ArrowException, KeyError, UnicodeError) as error:
        raise DamagedError(folder) from error
    return pl.DataFrame(table)
