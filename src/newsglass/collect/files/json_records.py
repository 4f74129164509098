"""JSON and JSON Lines."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from newsglass.collect.files.decoding import TextFile, lines
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection, UnusableFileError, too_long
from newsglass.collect.files.roles import names_a_role
from newsglass.collect.files.table import Row, Table
from newsglass.text.json_cursor import DECODER, TOO_LARGE, InvalidJsonError, JsonCursor

_RECORD_PER_LINE = re.compile(r"\s*\{.*\}[ \t\r]*\n\s*\{")
_ONE_VALUE = re.compile(r"\s*(\[|\{[ \t\r]*\n)")


def json_table(file: TextFile, options: ReadOptions) -> Table:
    head = file.head
    if _RECORD_PER_LINE.match(head) or (file.entry.suffix in (".jsonl", ".ndjson") and not _ONE_VALUE.match(head)):
        return Table(file.entry.name, partial(_lines, file, options), unit="line")
    return Table(file.entry.name, partial(_items, file, options), unit="item")


def _lines(file: TextFile, options: ReadOptions) -> Iterator[Row | Rejection]:
    with file.open() as stream:
        for number, line in enumerate(lines(stream, options.max_row_chars), 1):
            place = f"{file.entry.name}, line {number}"
            if line is None:
                yield too_long(place, options.max_text_chars)
            elif line := line.strip().lstrip("\ufeff").removesuffix(","):
                try:
                    yield _row(number, DECODER.decode(line), place)
                except (ValueError, RecursionError) as error:
                    yield Rejection(
                        place, "invalid JSON", f"The line is not valid JSON: {getattr(error, 'msg', error)}."
                    )


def _items(file: TextFile, options: ReadOptions) -> Iterator[Row | Rejection]:
    with file.open() as stream:
        try:
            for number, item in enumerate(_records(JsonCursor(stream), options.max_row_chars), 1):
                yield _row(number, item, f"{file.entry.name}, item {number}")
        except InvalidJsonError as error:
            raise UnusableFileError("invalid JSON", str(error)) from error


def _row(number: int, item: Any, place: str) -> Row | Rejection:
    if isinstance(item, dict):
        return Row(number, item)
    if isinstance(item, str):
        return Row(number, {"text": item})
    return Rejection(place, "not a record", "Each item should be an object with a title or a text.")


def _records_in(value: Any) -> list[Any]:
    """The articles in an object, which is either one of them or a wrapper around them."""
    if not isinstance(value, dict):
        return [value]
    return _articles_in(value) or max(filter(_holds_objects, value.values()), key=len, default=[value])


def _articles_in(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value if any(map(_is_article, value)) else []
    if not isinstance(value, dict):
        return []
    if _is_article(value, "text"):
        return [value]
    main = [
        column
        for key, column in value.items()
        if names_a_role(key, "title", "text") and isinstance(column, list | dict)
    ]
    if main and all(isinstance(column, list) and len(column) == len(main[0]) for column in value.values()):
        if not _holds_objects(main[0]):
            return [dict(zip(value, cells, strict=True)) for cells in zip(*value.values(), strict=True)]
    elif main and all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in value.values()):
        # pandas writes a table column by column unless told otherwise.
        return [{key: column.get(index) for key, column in value.items()} for index in main[0]]
    inner = [article for member in value.values() for article in _articles_in(member)]
    return inner or ([value] if _is_article(value) else [])


def _is_article(value: Any, *roles: str) -> bool:
    return isinstance(value, dict) and any(
        isinstance(cell, str) and names_a_role(key, *(roles or ("title", "text"))) for key, cell in value.items()
    )


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _records(cursor: JsonCursor, limit: int) -> Iterator[Any]:
    while mark := cursor.peek():
        value = TOO_LARGE if mark == "[" else cursor.value(limit)
        yield from _descend(cursor, limit) if value is TOO_LARGE else _records_in(value)


def _descend(cursor: JsonCursor, limit: int) -> Iterator[Any]:
    """The items of an array, or those of the arrays in an object that is too large to load."""
    opening = cursor.peek()
    if opening not in "[{":
        raise _too_large(limit)
    cursor.step()
    while (mark := cursor.peek()) != ("]" if opening == "[" else "}"):
        if opening == "{" and mark in ("[", "{"):
            yield from (item for item in _descend(cursor, limit) if isinstance(item, dict))
        elif (value := cursor.value(limit)) is TOO_LARGE:
            raise _too_large(limit)
        elif opening == "[":
            yield value
    cursor.step()


def _too_large(limit: int) -> UnusableFileError:
    message = f"holds an item of over {limit:,} characters. Remove it, or raise NEWSGLASS_MAX_TEXT_CHARS."
    return UnusableFileError("text too long", message)
