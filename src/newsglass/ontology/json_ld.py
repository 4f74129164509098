"""JSON-LD as small documents that together say the same. The parser would hold a whole one before giving any of it."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import IO, Any

from newsglass.ontology.concepts import OntologyError
from newsglass.ontology.nesting import MAX_DEPTH, check_depth, check_json
from newsglass.text.json_cursor import TOO_LARGE, InvalidJsonError, JsonCursor

# Gives a text from its start, each time that it is called.
Opener = Callable[[], AbstractContextManager[IO[str]]]

_PIECE_CHARS = 500_000
_FRAMING = ("@context", "@id")
_MOST_REPEATED = 20

# What is repeated in each piece of a large object, by where that starts.
_Frames = dict[int, dict[str, Any]]


def json_ld_pieces(opener: Opener) -> Iterator[str]:
    frames: _Frames = {}
    try:
        # A context or an id may follow the concepts that it holds for, so a first pass only fills the frames.
        for _ in _documents(opener, frames):
            pass
        for document in _documents(opener, frames):
            check_json(document)
            yield json.dumps(document)
    except RecursionError:
        check_depth(MAX_DEPTH + 1)
    except InvalidJsonError as error:
        raise OntologyError(str(error)) from error


def _documents(opener: Opener, frames: _Frames) -> Iterator[Any]:
    with opener() as stream:
        cursor = JsonCursor(stream)
        while cursor.peek():
            value = _whole(cursor)
            yield from _pieces(cursor, frames, 1) if value is TOO_LARGE else [value]


def _whole(cursor: JsonCursor, is_needed: bool = False) -> Any:
    return cursor.value(_PIECE_CHARS if cursor.peek() in ("[", "{") and not is_needed else math.inf)


def _pieces(cursor: JsonCursor, frames: _Frames, depth: int) -> Iterator[Any]:
    check_depth(depth)
    return (_of_array if cursor.peek() == "[" else _of_object)(cursor, frames, depth)


def _of_array(cursor: JsonCursor, frames: _Frames, depth: int) -> Iterator[list[Any]]:
    items, start = [], cursor.position
    cursor.step()
    while cursor.peek() != "]":
        if (item := _whole(cursor)) is not TOO_LARGE:
            items.append(item)
        if item is TOO_LARGE or cursor.position - start > _PIECE_CHARS:
            yield items
            items, start = [], cursor.position
        if item is TOO_LARGE:
            yield from ([piece] for piece in _pieces(cursor, frames, depth + 1))
    cursor.step()
    yield items


def _of_object(cursor: JsonCursor, frames: _Frames, depth: int) -> Iterator[dict[str, Any]]:
    members, start = {}, cursor.position
    frame = frames.setdefault(start, {})
    cursor.step()
    while cursor.peek() != "}":
        key = str(_whole(cursor, is_needed=True))
        if (value := _whole(cursor, is_needed=key in _FRAMING)) is not TOO_LARGE:
            members[key] = value
        # A context may give "@id" any other name, so the first few texts are all repeated.
        if key in _FRAMING or (isinstance(value, str) and len(frame) < _MOST_REPEATED):
            frame[key] = value
        if value is TOO_LARGE or cursor.position - start > _PIECE_CHARS:
            yield frame | members
            members, start = {}, cursor.position
        if value is TOO_LARGE:
            yield from (frame | {key: piece} for piece in _pieces(cursor, frames, depth + 1))
    cursor.step()
    yield frame | members
