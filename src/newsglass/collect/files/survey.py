"""A first pass over a whole table.

Whatever is decided for a column (its role, its day order) rests on all its cells, so the order of the rows makes no
difference, and damage anywhere in a file is found before any of it is imported.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from newsglass.collect.files.numbers import decimal_marks
from newsglass.collect.files.results import Rejection
from newsglass.collect.files.table import Row, Table
from newsglass.text.dates import MAX_DATE_CHARS
from newsglass.text.days import DayOrderVotes

# A table of up to this many characters stays in memory, which saves parsing it a second time.
_KEPT_CHARS = 96_000_000
_CELL_OVERHEAD = 30
_BLOCK_CHARS = 2_000_000
_TYPE_SHAPES = {date: "date", datetime: "date", bool: "truth", int: "number", float: "number"}
_SHAPE = re.compile(
    r"""\s*(?:(?P<url>(?:https?://|www\.)\S+\s*$)
    |(?P<date>(?:\d{4}[-./年]\d\d?[-./月]\d\d?|\d\d?(?P<dot>[-./])\d\d?(?P=dot)(?:\d{4}|\d\d))日?(?:[T,\ ].{0,25})?$)
    |(?P<number>[-−]?\d[\d.,．，'’\ \u00a0\u202f\u2009]{0,30}(?:[Ee][-+]\d+)?$)
    |(?P<truth>(?i:true|false|yes|no)$)
    |(?P<prose>\S++\s++\S++\s++\S|.{0,20}[\u3040-\u9fff]{5}))""",
    re.VERBOSE,
)


@dataclass(slots=True)
class Column:
    """`shapes` counts the cells that are a url, a date, a number, a truth value or prose."""

    filled: int = 0
    chars: int = 0
    midnights: int = 0
    shapes: Counter[str | None] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)
    votes: DayOrderVotes = field(default_factory=DayOrderVotes)

    def add(self, cells: list[Any]) -> None:
        texts = [cell for cell in cells if isinstance(cell, str)]
        shapes = Counter([match.lastgroup for match in map(_SHAPE.match, texts) if match])
        if shapes["number"]:
            self.marks += decimal_marks(text for text in texts if len(text) <= MAX_DATE_CHARS)
        if len(texts) < len(cells):
            shapes.update(_TYPE_SHAPES.get(type(cell)) for cell in cells)
        if shapes["date"]:
            self.midnights += sum(str(cell).endswith(" 00:00:00") for cell in cells)
        self.filled += len(cells)
        self.chars += sum(map(len, texts))
        self.shapes += shapes
        self.votes.add([text for text in texts if len(text) <= MAX_DATE_CHARS])

    def mostly(self, *shapes: str) -> bool:
        return sum(self.shapes[shape] for shape in shapes) > self.filled / 2

    @property
    def mean_chars(self) -> float:
        return self.chars / max(self.filled, 1)


@dataclass(frozen=True, slots=True)
class Survey:
    table: Table
    columns: dict[str, Column]
    count: int
    kept: list[Row | Rejection] | None

    def rows(self) -> Iterator[Row | Rejection]:
        return self.table.rows() if self.kept is None else iter(self.kept)

    def decimal_mark(self, name: str) -> str | None:
        """`12.500` alone has two readings. The other cells of its column settle it, or else those of the table."""
        if self.table.delimiter == ",":
            return "."
        for columns in ([self.columns[name]], self.columns.values()):
            marks = {mark for column in columns if column.mostly("number") for mark in column.marks}
            if len(marks) == 1:
                return marks.pop()
        return None


def survey(table: Table, stop_after_chars: int | None = None) -> Survey:
    columns: dict[str, Column] = defaultdict(Column, {name: Column() for name in table.columns})
    kept: list[Row | Rejection] | None = []
    count = total = 0
    for rows, cells, chars in _blocks(table.rows()):
        for name, values in cells.items():
            columns[name].add([value for value in values if value is not None and value != ""])
        count, total = count + len(rows), total + chars
        if kept is not None and total <= _KEPT_CHARS:
            kept += rows
        else:
            kept = None
        if stop_after_chars and total > stop_after_chars:
            break
    return Survey(table, dict(columns), count, kept)


def _blocks(rows: Iterable[Row | Rejection]) -> Iterator[tuple[list[Row | Rejection], dict[str, list[Any]], int]]:
    block: list[Row | Rejection] = []
    cells: dict[str, list[Any]] = defaultdict(list)
    chars = 0
    for row in rows:
        block.append(row)
        chars += 10 * _CELL_OVERHEAD
        if isinstance(row, Row):
            for name, value in row.cells.items():
                cells[name].append(value)
            chars += size_of(row.cells.values())
        if chars > _BLOCK_CHARS:
            yield block, cells, chars
            block, cells, chars = [], defaultdict(list), 0
    yield block, cells, chars


def size_of(values: Iterable[Any]) -> int:
    """Roughly the memory that values take, in characters."""
    size = 0
    for value in values:
        size += _CELL_OVERHEAD
        if isinstance(value, str):
            size += len(value)
        elif isinstance(value, list | dict):
            size += len(repr(value))
    return size
