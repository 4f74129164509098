"""CSV and TSV."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from newsglass.collect.files.decoding import TextFile, lines
from newsglass.collect.files.header import Header, Numbered, find_header, rows_under, top_rows
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection, too_long
from newsglass.collect.files.table import Row, Table

_DELIMITERS = "\t,;|"
# Lines after a stray quote are read again. A budget for that keeps the time linear.
_REREADS_PER_LINE = 5
_SPARE_LINES = 100_000


@dataclass(frozen=True, slots=True)
class _Layout:
    delimiter: str
    padded: bool = False
    header_row: int = 0
    # Unknown, and 0, until the header is found.
    width: int = 0


def delimited_table(file: TextFile, options: ReadOptions) -> Table:
    # The limit is global to the process, so it is only ever raised.
    csv.field_size_limit(min(max(csv.field_size_limit(), options.max_row_chars), 2**31 - 1))
    header, layout = _best_layout(file.head, options)
    name = file.entry.name

    def rows() -> Iterator[Row | Rejection]:
        with file.open() as stream:
            yield from rows_under(header, _records(lines(stream, options.max_row_chars), layout, name, options), name)

    return Table(name, rows, header.columns, grid=True, delimiter=layout.delimiter)


def starts_with_header(file: TextFile, options: ReadOptions) -> bool:
    """Whether a .txt file is a table, as Excel's "Unicode text" is."""
    header, _ = _best_layout(file.head, options)
    return header.known > 1 and header.known >= len(header.columns) / 4 and header.number <= 5


def _best_layout(head: str, options: ReadOptions) -> tuple[Header, _Layout]:
    def tried(delimiter: str) -> tuple[tuple[int, float, int], Header, _Layout]:
        top = top_rows(_records(io.StringIO(head, newline=""), _Layout(delimiter), "", options))
        header = find_header(top, options.named_columns)
        width = len(header.columns)
        below = [len(cells) == width for number, cells in top if number >= header.number]
        regular = sum(below) / max(len(below), 1)
        # Any absent delimiter gives one perfectly regular column, so that is the weaker reading.
        score = (header.known, regular if width > 1 else 0.7 * regular, width)
        padded = width > 1 and bool(header.cells) and all(cell.startswith(" ") for cell in header.cells[1:])
        return score, header, _Layout(delimiter, padded, header.number, width)

    _, header, layout = max(map(tried, _DELIMITERS), key=lambda attempt: attempt[0])
    return header, layout


class _Lines:
    """Lines for the CSV parser, which remembers those of the current row and can take them back."""

    def __init__(self, source: Iterable[str | None]) -> None:
        self._source = iter(source)
        self._returned: deque[str] = deque()
        self._credit = _SPARE_LINES
        self.taken: list[str] = []

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if self._returned:
            line: str | None = self._returned.popleft()
        else:
            line = next(self._source)
            self._credit += _REREADS_PER_LINE
        if line is None:
            raise OverflowError
        self.taken.append(line)
        return line

    def keep_only_first(self) -> str:
        self._credit -= len(self.taken)
        if self._credit < 0:
            raise ValueError("its quotes do not pair up")
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0]


def _records(
    source: Iterable[str | None], layout: _Layout, name: str, options: ReadOptions
) -> Iterator[Numbered | Rejection]:
    """Rows by their number in a spreadsheet. A stray quote costs its own row, never the rows that it would swallow."""
    feed = _Lines(source)
    parser = csv.reader(feed, delimiter=layout.delimiter, skipinitialspace=layout.padded, strict=True)
    number, in_damaged_row = 0, False
    while True:
        number += 1
        feed.taken.clear()
        try:
            cells: list[str] | None = next(parser)
        except StopIteration:
            return
        except OverflowError:
            in_damaged_row = True
            yield too_long(f"{name}, row {number}", options.max_text_chars)
            continue
        except csv.Error:
            cells = _with_literal_quotes(feed.keep_only_first(), layout.delimiter, layout.width)
        if number <= layout.header_row:
            continue
        if cells is None or (any(cells) and _is_fragment(cells, feed.taken, layout, in_damaged_row)):
            in_damaged_row = True
            detail = f"The row has an unclosed quote or is cut short: {feed.taken[0][:60].strip()!r}."
            yield Rejection(f"{name}, row {number}", "damaged row", detail)
            continue
        in_damaged_row = in_damaged_row and not any(cells)
        yield number, cells


def _is_fragment(cells: list[str], taken: list[str], layout: _Layout, in_damaged_row: bool) -> bool:
    """Whether a line is the point at which a download stopped, or a paragraph of a damaged row's text."""
    if not in_damaged_row or not layout.width:
        return len(cells) < layout.width and not taken[-1].endswith(("\n", "\r"))
    reads_as_prose = any(cell.startswith(" ") for cell in cells[1:]) or "".join(taken).count('"') % 2 == 1
    return len(cells) != layout.width or reads_as_prose


def _with_literal_quotes(line: str, delimiter: str, width: int) -> list[str] | None:
    """The cells of a line whose writer did not escape quotes, as in `"Nord Stream" stops`."""
    if line.count('"') % 2:
        return None
    cell = re.compile(rf'(?:"((?:[^"]|"")*+)" *|([^{delimiter}]*))[{delimiter}]')
    found = cell.finditer(line.rstrip("\r\n") + delimiter)
    cells = [match[2] if match[1] is None else match[1].replace('""', '"') for match in found]
    return cells if width in (0, len(cells)) else None
