"""Writing a table as JSON Lines, CSV, XLSX or Parquet, a batch at a time and without losing anything."""

from __future__ import annotations

import csv
import io
import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO, Literal

import orjson

from newsglass.collect.files import exported
from newsglass.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

Format = Literal["jsonl", "csv", "xlsx", "parquet"]
Batches = Iterable[list[dict[str, Any]]]

_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_CELL_UNITS = 32_767
# XlsxWriter takes "<r>…</r>" for markup, and mangles a literal _xHHHH that runs into another escape. Cut there.
_UNSAFE_IN_CELL = re.compile(r"^<(?=r>)|_(?=x[0-9A-Fa-f]{4}(?:[\x00-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}))")


def write_table(batches: Batches, columns: Mapping[str, pa.DataType], format: Format, output: BinaryIO) -> int:
    """Write the rows to `output`, which is left open, and return how many there were."""
    count = 0

    def counted() -> Iterator[list[dict[str, Any]]]:
        nonlocal count
        for batch in batches:
            count += len(batch)
            yield batch

    for piece in in_pieces(counted(), columns, format):
        output.write(piece)
    return count


def in_pieces(batches: Batches, columns: Mapping[str, pa.DataType], format: Format) -> Iterator[bytes]:
    """The file's bytes, made as they are asked for. The first piece waits for the first batch."""
    return {"jsonl": _as_jsonl, "csv": _as_csv, "xlsx": _as_xlsx, "parquet": _as_parquet}[format](batches, columns)


def _as_jsonl(batches: Batches, columns: Mapping[str, pa.DataType]) -> Iterator[bytes]:
    for batch in batches:
        rows = ({name: row.get(name) for name in columns} for row in batch)
        yield b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)


def _as_csv(batches: Batches, columns: Mapping[str, pa.DataType]) -> Iterator[bytes]:
    def quoted(cell: Any) -> bytes:
        """As the csv module's QUOTE_NONNUMERIC, which goes through a text a character at a time."""
        if isinstance(cell, str):
            return b'"%b"' % exported.guard(cell).encode().replace(b'"', b'""')
        return b'""' if cell is None else str(cell).encode()

    header = io.StringIO()
    csv.writer(header).writerow(map(exported.guard, columns))
    # Without a byte-order mark, Excel reads the file in the machine's old code page.
    start = header.getvalue().encode("utf-8-sig")
    for batch in batches:
        lines = (b",".join([quoted(_cell(row.get(name))) for name in columns]) + b"\r\n" for row in batch)
        yield b"".join([start, *lines])
        start = b""
    yield start


def _as_parquet(batches: Batches, columns: Mapping[str, pa.DataType]) -> Iterator[bytes]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def array(values: list[Any], kind: pa.DataType) -> pa.Array:
        if pa.types.is_string(kind) or pa.types.is_large_string(kind):
            values = [value if value is None or isinstance(value, str) else _json(value) for value in values]
        return pa.array(values, kind)

    schema, sink = pa.schema(columns.items()), _Sink()
    # The writer keeps every batch's least and greatest value to the end, and a text's are long and of no use.
    ranged = [name for name in columns if name != "text"]
    with pq.ParquetWriter(sink, schema, compression="zstd", write_statistics=ranged) as writer:
        for batch in filter(None, batches):
            arrays = [array([row.get(name) for row in batch], kind) for name, kind in columns.items()]
            writer.write_table(pa.table(arrays, schema=schema))
            yield sink.drained()
    yield sink.drained()


class _Sink(io.BytesIO):
    def drained(self) -> bytes:
        """What was written since the last call. The Parquet writer counts its position itself."""
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _as_xlsx(batches: Batches, columns: Mapping[str, pa.DataType]) -> Iterator[bytes]:
    # The header names the columns that long cells continue in, so the rows wait on disk until all are seen.
    parts = dict.fromkeys(columns, 1)
    with tempfile.TemporaryFile() as spool, tempfile.TemporaryFile() as book:
        for batch in batches:
            for row in batch:
                cells = {name: _pieces(_cell(row.get(name))) for name in columns}
                parts = {name: max(count, len(cells[name])) for name, count in parts.items()}
                spool.write(orjson.dumps(cells) + b"\n")
        layout = [(name, 0) for name in parts] + [(name, part) for name in parts for part in range(1, parts[name])]
        if len(layout) > _SHEET_COLUMNS:
            raise InputError("The table needs more columns than a spreadsheet has. Export it as jsonl or parquet.")
        spool.seek(0)
        header = [exported.continuation(name, part + 1) if part else name for name, part in layout]
        rows = (
            [cells[name][part] if part < len(cells[name]) else None for name, part in layout]
            for cells in map(orjson.loads, spool)
        )
        _write_sheets(header, rows, book)
        book.seek(0)
        yield from iter(partial(book.read, 2**20), b"")


def _write_sheets(header: list[str], rows: Iterable[list[Any]], output: BinaryIO) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(output, {"constant_memory": True, "use_zip64": True}) as book:
        # The quote prefix keeps a cell from turning into a formula when someone edits it.
        bold, literal = book.add_format({"bold": True}), book.add_format({"quote_prefix": True})

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(header):
                sheet.set_column(column, column, 60 if name in ("title", "text") else 18)
                sheet.write_string(0, column, name, bold)
            return sheet

        sheet, line = new_sheet(), 0
        for row in rows:
            line += 1
            if line == _SHEET_ROWS:
                sheet, line = new_sheet(), 1
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(line, column, cell, literal if exported.looks_like_formula(cell) else None)
                elif cell is not None:
                    sheet.write(line, column, cell)


def _pieces(cell: Any) -> list[Any]:
    """A cell in as many pieces as a spreadsheet needs to hold it unchanged."""
    if not isinstance(cell, str):
        # A spreadsheet keeps 15 digits.
        return [str(cell) if isinstance(cell, int) and abs(cell) >= 10**15 else cell]
    pieces, start = [], 0
    while start < len(cell):
        piece = cell[start : start + _CELL_UNITS]
        if len(units := piece.encode("utf-16-le")) > 2 * _CELL_UNITS:
            piece = units[: 2 * _CELL_UNITS].decode("utf-16-le", "ignore")
        if piece.startswith("<r>") or "_x" in piece:
            piece = piece[: unsafe.end()] if (unsafe := _UNSAFE_IN_CELL.search(piece)) else piece
        pieces.append(piece)
        start += len(piece)
    return pieces


def _cell(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return exported.list_cell(value)
    if isinstance(value, dict):
        return _json(value) if value else None
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _json(value: Any) -> str:
    return orjson.dumps(value).decode()
