"""The tables in a file that can only hold tables, whatever it is called."""

from collections.abc import Iterator

from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.delimited import delimited_table
from newsglass.collect.files.entries import OFFICE, PARQUET, ZIP, Entry
from newsglass.collect.files.json_records import json_table
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import UnusableFileError
from newsglass.collect.files.table import Table


def is_text(entry: Entry) -> bool:
    return not entry.head.startswith((ZIP, OFFICE, PARQUET))


def tables_in(entry: Entry, options: ReadOptions) -> Iterator[Table]:
    """Each must be read before the next is asked for."""
    if not entry.head:
        raise UnusableFileError("empty file", "is empty.")
    if is_text(entry):
        file = text_file(entry, options.encoding)
        yield (json_table if file.head.lstrip().startswith(("{", "[")) else delimited_table)(file, options)
    elif entry.head.startswith(PARQUET):
        from newsglass.collect.files.parquet import parquet_table

        with entry.open_seekable() as stream:
            yield parquet_table(entry.name, stream)
    else:
        from newsglass.collect.files.workbook import workbook_tables

        yield from workbook_tables(entry, options)
