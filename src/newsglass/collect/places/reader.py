"""Tells a GeoNames dump from a table of places, and reads either a batch at a time."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.entries import ZIP, Entry, members, named_file
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection, UnusableFileError
from newsglass.collect.files.tabular import is_text, tables_in
from newsglass.collect.places.dump import is_dump, read_dump
from newsglass.collect.places.table import read_table

Items = Iterator[pl.DataFrame | Rejection]


def read_places(path: Path, options: ReadOptions) -> Items:
    """Tables with the columns of `places.extending.ADDED`, and the rows that were left out."""
    with named_file(path, options) as entry:
        is_archive = entry.head.startswith(ZIP) and not entry.suffix.startswith((".xls", ".ods"))
        yield from (_read_archive if is_archive else _read)(entry, options)


def _read_archive(entry: Entry, options: ReadOptions) -> Items:
    with entry.open_seekable() as stream, zipfile.ZipFile(stream) as archive:
        files = [file for file in members(entry, archive) if not file.name.lower().endswith("readme.txt")]
        if len(files) != 1:
            raise UnusableFileError("several files", f"holds {len(files)} files. Unpack it and name one.")
        yield from _read(files[0], options)


def _read(entry: Entry, options: ReadOptions) -> Items:
    if is_text(entry) and is_dump(file := text_file(entry, options.encoding)):
        yield from read_dump(file)
        return
    for table in tables_in(entry, options):
        if table.columns or not table.grid:
            yield from read_table(table)
            break
