"""How Newsglass writes values into the cells of an export, and how it reads them back.

Only a table with an export's own columns is read this way, so other people's files are never altered.
"""

import json
import re
from collections.abc import Collection
from typing import Any

_SIGNATURE = frozenset({"external_id", "title", "text", "fields", "reprint_of"})
_DERIVED = frozenset({"id", "topics", "story", "reprint_of", "scores", "entities", "places", "categories"})
_OWN = _SIGNATURE | _DERIVED | {"url", "source", "authors", "tags", "published", "language"}
# A workbook repeats parts of these columns in plain ones, such as `scores.tone`.
_UNPACKED = ("published.", "topics.", "scores.", "fields.")
# Apostrophes already in front of a formula get one more, so that removing one is always right.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_CONTINUATION = re.compile(r"(.*) \(continued \d+\)", re.DOTALL)
_SEPARATOR = "; "


def is_export(columns: Collection[str]) -> bool:
    return all(name in columns for name in _SIGNATURE)


def is_own(column: str) -> bool:
    """Whether an export has this column, rather than the user having added it."""
    return column in _OWN or column.startswith(_UNPACKED) or bool(_CONTINUATION.fullmatch(column))


def looks_like_formula(text: str) -> bool:
    return bool(_FORMULA.match(text))


def guard(text: str) -> str:
    """Text that no spreadsheet will run when it opens a CSV file."""
    return f"'{text}" if looks_like_formula(text) else text


def continuation(column: str, part: int) -> str:
    """The column that holds a later part of cells too long for a spreadsheet."""
    return f"{column} (continued {part})"


def list_cell(items: Collection[Any]) -> str:
    """`Ann Lee; Bo Kim` where that reads back the same, and JSON where it would not."""
    if all(isinstance(item, str) and item and ";" not in item and not item.startswith("[") for item in items):
        return _SEPARATOR.join(items)
    return json.dumps(list(items), ensure_ascii=False)


def restore(cells: dict[str, Any], *, guarded: bool) -> dict[str, Any]:
    """The values that a row of an export was written from."""
    row: dict[str, Any] = {}
    for name, cell in cells.items():
        if guarded and cell.startswith("'") and looks_like_formula(cell):
            cell = cell[1:]
        if name not in _OWN and (part := _CONTINUATION.fullmatch(name)) and part[1] in row:
            row[part[1]] = f"{row[part[1]]}{cell}"
        else:
            row[name] = cell
    for name in ("authors", "tags"):
        if isinstance(cell := row.get(name), str):
            row[name] = _parsed(cell, list) or (cell.split(_SEPARATOR) if cell else [])
    if isinstance(cell := row.get("fields"), str):
        parsed = _parsed(cell or "{}", dict)
        row["fields"] = cell if parsed is None else parsed
    return row


def _parsed(cell: str, kind: type) -> Any:
    try:
        value = json.loads(cell) if cell.startswith(("[", "{")) else None
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, kind) else None
