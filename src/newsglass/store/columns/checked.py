"""Reads from folders that are too large for their checksum, so that damage is an error and cannot end the process."""

from pathlib import Path

import polars as pl
import pyarrow as pa

from newsglass.store.columns.files import DamagedError, map_table
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns


def read_checked(segment: Segment, step: str, name: str, columns: list[str] | None = None) -> pl.DataFrame:
    folder = segment.folder / segment.outputs[step]
    return checked(map_table(folder, name), folder, columns)


def checked(table: pa.Table, folder: Path, columns: list[str] | None = None) -> pl.DataFrame:
    """Each string lies within the file."""
    try:
        table = table.select(columns) if columns else table
        table.validate(full=True)
    except (pa.ArrowException, KeyError, UnicodeError) as error:
        raise DamagedError(folder) from error
    return pl.DataFrame(table)


def forms_in(segment: Segment, row: int, columns: list[str]) -> pl.DataFrame:
    """These columns for each token of one document."""
    runs, forms = TokenRuns.read(segment), read_checked(segment, "words", "lexicon", columns)
    ids = runs.ids[runs.offsets[2 * row] : runs.offsets[2 * row + 2]]
    if ids.max(initial=0) >= max(1, len(forms)):
        raise DamagedError(segment.folder / segment.outputs["tokens"])
    return forms[ids]
