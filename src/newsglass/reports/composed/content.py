"""What a report says, in a form that every format can show."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from newsglass.reports.wording import moment, number, percent, signed

Cell = str | int | float | None
# A date's cells are ISO text.
Unit = Literal["text", "date", "count", "number", "share", "score"]

# Okabe and Ito's palette, as on the pages.
COLOURS = ("#2f5fe0", "#e69f00", "#009e73", "#cc79a7", "#56b4e9")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Column:
    name: str
    unit: Unit = "text"

    @property
    def is_number(self) -> bool:
        return self.unit not in ("text", "date")

    def shown(self, cell: Cell) -> str:
        if cell is None:
            return "–"
        if isinstance(cell, str):
            return moment(cell) if self.unit == "date" else cell
        return percent(cell) if self.unit == "share" else signed(cell) if self.unit == "score" else number(cell)


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    # Each row's page in the web app, or none at all.
    links: tuple[str, ...] = ()

    def numbers(self, column: int) -> list[float | None]:
        return [None if isinstance(cell := row[column], str) else cell for row in self.rows]


@dataclass(frozen=True)
class Chart:
    """Draws the table's columns `values` against its first. A map's last two are latitude and longitude."""

    kind: Literal["columns", "lines", "bars", "map"]
    values: tuple[int, ...]
    # The length of a row's period, in a chart over time.
    step: str = "day"


@dataclass(frozen=True)
class Figure:
    label: str
    value: float | None
    unit: Unit = "count"
    detail: str = ""

    @property
    def shown(self) -> str:
        return Column("", self.unit).shown(self.value)


@dataclass(frozen=True)
class Entry:
    """A document or a story."""

    title: str
    byline: str
    text: str
    # The page in the web app, and the publisher's.
    link: str
    url: str = ""
    language: str = ""
    note: str = ""
    # Those of `title` and `text` that Newsglass wrote, and that the reader so gets in translation.
    worded: tuple[str, ...] = ()


@dataclass(frozen=True)
class Block:
    """One section as it has been computed."""

    title: str
    caption: str = ""
    text: str = ""
    figures: tuple[Figure, ...] = ()
    table: Table | None = None
    chart: Chart | None = None
    entries: tuple[Entry, ...] = ()
    # Whether a page shows a chart's table as well. A workbook always does.
    with_table: bool = False
    # Why there is nothing to show.
    notice: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.figures or self.entries or (self.table and self.table.rows))


@dataclass(frozen=True)
class Edition:
    """A report as one reader sees it at one time."""

    id: int
    title: str
    subtitle: str
    # The period; None where it is open.
    since: date | None
    until: date | None
    created: datetime
    blocks: tuple[Block, ...]
    link: str
    # What a link is appended to outside the web app.
    address: str
    warning: str = ""

    @property
    def credit(self) -> str:
        return f"Newsglass · {moment(self.created)} {self.created.tzname()}"

    def file_name(self, format: str) -> str:
        name = re.sub(r"[^\w-]+", " ", self.title).strip()[:60] or "Report"
        return f"{name} {self.until or self.created.date()}.{'txt' if format == 'text' else format}"


def writable(text: str) -> str:
    """Without the characters that no XML file can hold, or that a terminal would obey."""
    return _NOT_IN_XML.sub(" ", text)
