"""The texts in JSON Lines files, exactly as written, so that offsets into them hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.entries import Entry, entries_at, unwrapped
from newsglass.collect.files.json_records import json_table
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import DAMAGE, Rejection, refusal, too_long
from newsglass.collect.files.roles import NAMES, plain_name
from newsglass.collect.files.table import Row
from newsglass.collect.languages import language_code


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    language: str | None


def read_texts(path: Path, options: ReadOptions) -> Iterator[Text | Rejection]:
    """One item for each row of the file, or of the files in the folder."""
    for entry in entries_at(path, options):
        try:
            yield from _texts(unwrapped(entry), options)
        except DAMAGE as error:
            yield refusal(entry.name, error)


def _texts(entry: Entry, options: ReadOptions) -> Iterator[Text | Rejection]:
    table = json_table(text_file(entry, options.encoding), options)
    for row in table.rows():
        yield row if isinstance(row, Rejection) else _text(row, table.place(row.number), options)


def _text(row: Row, place: str, options: ReadOptions) -> Text | Rejection:
    text = _cell(row, "text")
    if not isinstance(text, str):
        return Rejection(place, "no text", 'The row has no text. Each row should be like {"text": "…"}.')
    if len(text) > options.max_text_chars:
        return too_long(place, options.max_text_chars)
    return Text(text, language_code(options.language or str(_cell(row, "language") or "")))


def _cell(row: Row, role: str) -> Any:
    cells = {plain_name(name): value for name, value in row.cells.items()}
    return next((cells[name] for name in NAMES[role] if name in cells), None)
