"""Small tables of numbers that people fill in: ratings of topics, labels of documents and word lists."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from newsglass.collect.files.entries import named_file
from newsglass.collect.files.exported import looks_like_formula
from newsglass.collect.files.numbers import read_number
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection, UnusableFileError
from newsglass.collect.files.table import Row, Table
from newsglass.collect.files.tabular import tables_in
from newsglass.collect.files.values import as_text
from newsglass.errors import InputError

MAX_ROWS = 200_000

Headings = Mapping[str, Sequence[str]]

_VALUE = ("value", "rating", "weight", "score", "label", "оценка", "значение", "вес", "баға", "wert", "gewicht", "値")
_EXPERT = ("expert", "rater", "эксперт", "сарапшы", "experte", "評価者")
# The first column says what a row is about. Among the names of one column, an earlier one is preferred.
RATINGS: Headings = {
    "topic": ("topic", "topic_id", "topic id", "id", "тема", "тақырып", "thema", "トピック"),
    "value": _VALUE,
    "expert": _EXPERT,
    "criterion": ("criterion",),
    "provisional": ("provisional",),
}
_DOCUMENT = ("document", "document_id", "документ", "құжат", "dokument", "文書")
LABELS: Headings = {
    "document": (*_DOCUMENT, "id", "external_id"),
    "value": _VALUE,
    "expert": _EXPERT,
    "criterion": ("criterion",),
    "purpose": ("purpose",),
    # Which of these a sheet has says what kind of id its documents go by.
    "document_id": _DOCUMENT,
    "id": ("id",),
    "external_id": ("external_id",),
}
WORDS: Headings = {
    "word": ("word", "words", "term", "phrase", "lemma", "слово", "слова", "термин", "сөз", "wort", "単語"),
    "value": (*_VALUE, "sentiment", "polarity", "valence", "тональность"),
}


@dataclass(frozen=True)
class Line:
    place: str
    subject: str
    cells: Mapping[str, str]

    @property
    def value(self) -> float | None:
        """The number in the column of values, written with a point or a comma."""
        cell = self.cells.get("value", "").replace("–", "-").removeprefix("+")
        cell = cell.replace(",", ".").replace("-.", "-0.")
        number = read_number(f"0{cell}" if cell.startswith(".") else cell, ".")
        return None if isinstance(number, str) else float(number)

    def rejected(self, reason: str, detail: str) -> Rejection:
        return Rejection(self.place, reason, detail)


def read_sheet(path: Path, headings: Headings, encoding: str | None = None) -> list[Line | Rejection]:
    """The filled rows of every table in the file that has the columns. One without a header has them in order."""
    options = ReadOptions(encoding=encoding, headings=tuple(name for names in headings.values() for name in names))
    with named_file(path, options) as entry:
        tables = [list(_lines(table, headings)) for table in tables_in(entry, options)]
    if not any(tables):
        raise InputError(f"{entry.name} has no rows under the columns {' and '.join(list(headings)[:2])}.")
    return [line for lines in tables for line in lines]


def _lines(table: Table, headings: Headings) -> Iterator[Line | Rejection]:
    subject = next(iter(headings))
    columns, rows = table.columns, table.rows()
    if _header_is_data(table, headings):
        headings = {role: [name.casefold()] for role, name in zip(headings, columns, strict=False)}
        rows = chain([Row(1, dict(zip(columns, columns, strict=True)))], rows)
    for count, row in enumerate(rows):
        if count >= MAX_ROWS:
            raise UnusableFileError("too many rows", f"has more than {MAX_ROWS:,} rows.")
        if not isinstance(row, Row):
            yield row
        elif (cells := _cells(row.cells, columns, headings)).get(subject):
            yield Line(table.place(row.number), cells[subject], cells)
        elif subject in cells and cells.get("value"):
            yield Rejection(table.place(row.number), f"no {subject}", f"The row has a value but no {subject}.")


def _header_is_data(table: Table, headings: Headings) -> bool:
    """A bare list begins with an entry that looks like any heading, or with one such as `title` beside its number."""
    first, *others = table.columns or [""]
    if not table.grid or not first or first.startswith("column_") or first.casefold() in next(iter(headings.values())):
        return False
    is_word = headings is WORDS and first.casefold() not in ("weight", "вес")
    return Line("", first, {"value": others[0]}).value is not None if others else is_word


def _cells(row: Mapping[str, Any], columns: Sequence[str], headings: Headings) -> dict[str, str]:
    cells = {name.strip().casefold(): _text(row.get(name)) for name in (*columns, *row)}
    if all(name.startswith("column_") for name in cells):
        return dict(zip(headings, cells.values(), strict=False))
    found = {role: next((name for name in names if name in cells), None) for role, names in headings.items()}
    if headings is WORDS and found["word"] and not found["value"] and sum(map(bool, cells.values())) > 1:
        raise UnusableFileError("no weights", "has several columns. Name one of them weight, or keep only the words.")
    return {role: cells[name] for role, name in found.items() if name}


def _text(cell: Any) -> str:
    text = unicodedata.normalize("NFC", as_text(cell)).strip()
    # Exports and spreadsheets put an apostrophe before text that looks like a formula.
    return text[1:] if text.startswith("'") and looks_like_formula(text) else text
