"""JSON and JSON Lines, read with the standard parser because it keeps long numbers and accepts NaN."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from newsglass.collect.files.decoding import TextFile, lines
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection, UnusableFileError, too_long
from newsglass.collect.files.roles import names_a_role
from newsglass.collect.files.table import Row, Table

_DECODER = json.JSONDecoder(strict=False)
_RECORD_PER_LINE = re.compile(r"\s*\{.*\}[ \t\r]*\n\s*\{")
_ONE_VALUE = re.compile(r"\s*(\[|\{[ \t\r]*\n)")
_FILLER = re.compile(r"[\s,:]*")
_BLOCK_CHARS = 1 << 20
_TOO_LARGE = object()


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
                    yield _row(number, _DECODER.decode(line), place)
                except (ValueError, RecursionError) as error:
                    yield Rejection(
                        place, "invalid JSON", f"The line is not valid JSON: {getattr(error, 'msg', error)}."
                    )


def _items(file: TextFile, options: ReadOptions) -> Iterator[Row | Rejection]:
    with file.open() as stream:
        for number, item in enumerate(_Cursor(stream, options.max_row_chars).records(), 1):
            yield _row(number, item, f"{file.entry.name}, item {number}")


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


class _Cursor:
    """Walks a JSON text of any size, holding no more than one value of `limit` characters."""

    def __init__(self, stream: IO[str], limit: int) -> None:
        self._stream, self._limit = stream, limit
        self._text, self._at, self._lines_dropped = "", 0, 0

    def records(self) -> Iterator[Any]:
        while mark := self._peek():
            value = _TOO_LARGE if mark == "[" else self._value()
            yield from self._descend() if value is _TOO_LARGE else _records_in(value)

    def _descend(self) -> Iterator[Any]:
        """The items of an array, or those of the arrays in an object that is too large to load."""
        opening = self._peek()
        if opening not in "[{":
            raise self._too_large()
        self._at += 1
        while (mark := self._peek()) != ("]" if opening == "[" else "}"):
            if opening == "{" and mark in ("[", "{"):
                yield from (item for item in self._descend() if isinstance(item, dict))
            elif (value := self._value()) is _TOO_LARGE:
                raise self._too_large()
            elif opening == "[":
                yield value
        self._at += 1

    def _peek(self) -> str:
        while True:
            if filler := _FILLER.match(self._text, self._at):
                self._at = filler.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                line = self._lines_dropped + error.lineno
                cut_off = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if cut_off and len(self._text) - self._at > self._limit:
                    return _TOO_LARGE
                if not cut_off or not self._read_more():
                    message = f"is not valid JSON at line {line}: {error.msg.removesuffix(' at')}. Mend it there."
                    raise UnusableFileError("invalid JSON", message) from error
            else:
                # A number at the very end of the block may go on in the next.
                if end < len(self._text) or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        block = self._stream.read(max(_BLOCK_CHARS, len(self._text) - self._at))
        if block:
            self._lines_dropped += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + block, 0
        return bool(block)

    def _too_large(self) -> UnusableFileError:
        message = f"holds an item of over {self._limit:,} characters. Remove it, or raise NEWSGLASS_MAX_TEXT_CHARS."
        return UnusableFileError("text too long", message)
