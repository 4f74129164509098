"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from newsglass.collect.files.entries import Entry
from newsglass.collect.files.header import Header, Numbered, find_header, rows_under, top_rows
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection, UnusableFileError
from newsglass.collect.files.table import Row, Table

_DIMENSION = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,9})"')


def workbook_tables(entry: Entry, options: ReadOptions) -> list[Table]:
    try:
        with entry.open_seekable() as stream:
            if entry.head.startswith(b"PK"):
                _check_extent(zipfile.ZipFile(stream), entry.allowance)
                stream.seek(0)
            book = CalamineWorkbook.from_filelike(stream)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = [sheet for name in names if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height]
    except PasswordError as error:
        raise UnusableFileError("protected by a password", "is protected by a password. Save it without.") from error
    except CalamineError as error:
        raise ValueError(error) from error
    return [_table(sheet, f"{entry.name}/{sheet.name}" if sheets[1:] else entry.name, options) for sheet in sheets]


def _check_extent(archive: zipfile.ZipFile, allowance: int) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would take all the memory."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                corner = _DIMENSION.search(sheet.read(4096))
            if corner:
                width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(corner[1][::-1]))
                if 4 * width * int(corner[2]) > allowance:
                    cell = (corner[1] + corner[2]).decode()
                    message = f"has a sheet that reaches the cell {cell}. Delete the unused rows and columns."
                    raise UnusableFileError("sheet too large", message)


def _table(sheet: CalamineSheet, name: str, options: ReadOptions) -> Table:
    header = find_header(top_rows(_cells(sheet)), options.named_columns)
    return Table(name, partial(_rows, sheet, header, name), header.columns, grid=True)


def _rows(sheet: CalamineSheet, header: Header, name: str) -> Iterator[Row | Rejection]:
    return rows_under(header, _cells(sheet), name)


def _cells(sheet: CalamineSheet) -> Iterator[Numbered]:
    # A spreadsheet keeps every number as a fraction.
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells]
