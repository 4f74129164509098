"""The one shape that every tabular format is read into."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from newsglass.collect.files.results import Rejection


class Row(NamedTuple):
    number: int
    cells: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Table:
    """`rows` starts from the top at each call. `columns` are those known before any row is read."""

    name: str
    rows: Callable[[], Iterator[Row | Rejection]]
    columns: tuple[str, ...] = ()
    unit: str = "row"
    # In a grid a number may be stored as text, and a list has to be.
    grid: bool = False
    delimiter: str | None = None

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"
