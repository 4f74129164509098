"""Tells a GeoNames dump from a table of places, and reads either a batch at a time."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.delimited import delimited_table
from newsglass.collect.files.entries import Entry, entries_at, members, unwrapped
from newsglass.collect.files.json_records import json_table
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection, UnusableFileError
from newsglass.collect.files.sections import DAMAGE, refusal
from newsglass.collect.files.workbook import workbook_tables
from newsglass.collect.places.dump import is_dump, read_dump
from newsglass.collect.places.table import read_table
from newsglass.errors import InputError

Items = Iterator[pl.DataFrame | Rejection]


def read_places(path: Path, options: ReadOptions) -> Items:
    """Tables with the columns of `places.extending.ADDED`, and the rows that were left out."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name one file of places.")
    (entry,) = entries_at(path, options)
    try:
        yield from _read(unwrapped(entry), options)
    except DAMAGE as error:
        raise InputError(refusal(entry.name, error).detail) from error


def _read(entry: Entry, options: ReadOptions) -> Items:
    if entry.head.startswith((b"PK", b"\xd0\xcf\x11\xe0")) and entry.suffix.startswith((".xls", ".ods")):
        tables = workbook_tables(entry, options)
        yield from (item for table in [table for table in tables if table.columns][:1] for item in read_table(table))
    elif entry.head.startswith(b"PK\x03\x04"):
        with entry.open_seekable() as stream, zipfile.ZipFile(stream) as archive:
            files = [file for file in members(entry, archive) if not file.name.lower().endswith("readme.txt")]
            if len(files) != 1:
                raise UnusableFileError("several files", f"holds {len(files)} files. Unpack it and name one.")
            yield from _read_text(files[0], options)
    else:
        yield from _read_text(entry, options)


def _read_text(entry: Entry, options: ReadOptions) -> Items:
    file = text_file(entry, options.encoding)
    if is_dump(file):
        return read_dump(file)
    return read_table((json_table if "json" in entry.suffix else delimited_table)(file, options))
