"""The header of a grid of cells, which may sit below a title or be missing, and the rows under it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from newsglass.collect.files.results import Rejection
from newsglass.collect.files.roles import names_a_role
from newsglass.collect.files.table import Row
from newsglass.collect.files.values import as_text

Numbered = tuple[int, Sequence[Any]]

_SEARCHED_ROWS = 30
_DATA = re.compile(r"https?://|\d+[-./]\d+[-./]\d|[-+]?[\d.,]+$|.{60}|(\S+\s+){5}\S|.*\w{3}[.!。]$", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Header:
    """`number` is the header's row, or 0 when the data starts at once. `known` counts the cells that name a role."""

    number: int
    cells: Sequence[Any]
    columns: tuple[str, ...]
    known: int


def is_blank(cell: Any) -> bool:
    return cell is None or cell == "" or (isinstance(cell, str) and cell.isspace())


def top_rows(rows: Iterable[Numbered | Rejection]) -> list[Numbered]:
    filled = (row for row in rows if isinstance(row, Rejection) or _filled(row[1]))
    return [row for row in islice(filled, _SEARCHED_ROWS) if not isinstance(row, Rejection)]


def find_header(top: list[Numbered], named: Iterable[str] = ()) -> Header:
    """`named` are the columns that the user has asked for, which mark the header as well as a known name does."""
    if not top:
        return Header(0, (), (), 0)
    asked = {name.casefold() for name in named if name}
    known = [sum(names_a_role(cell) or str(cell).strip().casefold() in asked for cell in cells) for _, cells in top]
    widths = [_filled(cells) for _, cells in top]
    usual = sorted(widths)[len(widths) // 2]
    index = next(index for index, width in enumerate(widths) if width > usual / 2 or known[index] > 1)
    best = known.index(max(known))
    stands_out = best > index and (known[best] > 1 or widths[best] > max(widths[:best]))
    if stands_out and not any(map(_is_data, top[best][1])):
        index = best
    number, cells = top[index]
    if not known[index] and any(map(_is_data, cells)):
        width = Counter(len(cells) for _, cells in top).most_common(1)[0][0]
        return Header(0, (), _names([""] * width), 0)
    return Header(number, cells, _names(cells), known[index])


def rows_under(header: Header, rows: Iterable[Numbered | Rejection], name: str) -> Iterator[Row | Rejection]:
    width = len(header.columns)
    for row in rows:
        if isinstance(row, Rejection):
            yield row
            continue
        number, cells = row
        # Files joined end to end repeat their header.
        if number <= header.number or cells == header.cells or all(map(is_blank, cells)):
            continue
        if len(cells) > width and _filled(cells[width:]):
            detail = f"The row has {len(cells)} cells and the header {width}. Quote the cells that hold a separator."
            yield Rejection(f"{name}, row {number}", "too many cells", detail)
        else:
            yield Row(number, dict(zip(header.columns, cells, strict=False)))


def _filled(cells: Sequence[Any]) -> int:
    return len(cells) - sum(map(is_blank, cells))


def _is_data(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(_DATA.match(cell.strip()))


def _names(cells: Sequence[Any]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        name = as_text(cell).strip().strip("\ufeff\u200b") or f"column_{position}"
        while name in names:
            name = f"{name}_{position}"
        names[name] = None
    return tuple(names)
