"""From cells, whatever their type, to the values of a document."""

import ast
import base64
import json
import math
import re
from datetime import date, time
from decimal import Decimal
from typing import Any

from newsglass.collect.files.numbers import typed

_MAX_DEPTH = 100
_LIST = re.compile(r"""\[\s*(?:["'{].*)?\]""", re.DOTALL)


def clean(text: str) -> str:
    """Text without NULs and lone surrogates, which databases and JSON refuse."""
    if "\0" in text:
        text = text.replace("\0", "")
    try:
        text.encode("utf-32")
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return clean(value)
    value = as_json(value)
    if isinstance(value, list):
        return "\n".join(map(as_text, value))
    if isinstance(value, dict):
        key = next((key for key in ("name", "rendered", "text", "title", "term", "value") if key in value), None)
        return as_text(value[key]) if key else json.dumps(value, ensure_ascii=False) * bool(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def as_json(value: Any, depth: int = 0) -> Any:
    """A value that JSON can hold."""
    match value:
        case str():
            return clean(value)
        case None | bool():
            return value
        case int():
            return value if -(2**63) <= value < 2**63 else str(value)
        case float():
            return value if math.isfinite(value) else None if math.isnan(value) else str(value)
        case dict() if depth < _MAX_DEPTH:
            return {as_text(key): as_json(item, depth + 1) for key, item in value.items()}
        case list() | tuple() if depth < _MAX_DEPTH:
            return [as_json(item, depth + 1) for item in value]
        case date() | time():
            return value.isoformat()
        case Decimal():
            return typed(str(value))
        case bytes():
            try:
                return clean(value.decode())
            except UnicodeDecodeError:
                return base64.b64encode(value).decode()
    return clean(str(value))


def as_names(value: Any, *, people: bool) -> tuple[str, ...]:
    """Authors or tags, from a list or from one cell that holds several."""
    if isinstance(value, str):
        value = _split(value.strip(), people)
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(dict.fromkeys(name for item in items if (name := " ".join(as_text(item).split()))))


def _split(cell: str, people: bool) -> Any:
    if _LIST.fullmatch(cell):
        # The second is how pandas writes a list into a cell.
        for parse in (json.loads, ast.literal_eval):
            try:
                return parse(cell)
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    if re.search(r"[;|\n、；]", cell):
        return re.split(r"[;|\n、；]", cell)
    parts = cell.split(",")
    # "Smith, John" is one person; "John Smith, Jane Doe" are two.
    return [cell] if people and any(len(part.split()) < 2 for part in parts) else parts
