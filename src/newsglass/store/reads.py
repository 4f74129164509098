"""What a computation read from the records, in a form that shows later whether it would read the same again."""

import hashlib
import json
from collections.abc import Callable, Iterator
from datetime import date
from itertools import islice
from typing import Any

from django.db import connection

# More than this takes about as long to read again as the computation did.
_MOST_ROWS = 5_000


class Reads:
    """A wrapper for `connection.execute_wrapper`, which notes each query with a digest of its rows."""

    def __init__(self) -> None:
        self.is_repeatable = True
        self._seen: dict[str, None] = {}
        self._rows = 0

    def __call__(self, execute: Callable[..., Any], sql: str, values: Any, many: bool, context: dict[str, Any]) -> Any:
        wrapper = context["cursor"]
        if isinstance(wrapper.cursor, _Fetched):
            wrapper.cursor = wrapper.cursor.source
        result = execute(sql, values, many, context)
        self.is_repeatable &= sql.lstrip("( \n").startswith("SELECT")
        if self.is_repeatable:
            rows = wrapper.cursor.fetchall()
            wrapper.cursor = _Fetched(wrapper.cursor, rows)
            self._note(sql, values, rows)
        return result

    def written(self) -> bytes:
        """One line of JSON."""
        return f"[{','.join(self._seen)}]".encode()

    def _note(self, sql: str, values: Any, rows: list[Any]) -> None:
        self._rows += len(rows)
        self.is_repeatable = self._rows <= _MOST_ROWS
        try:
            if self.is_repeatable:
                self._seen[json.dumps([sql, values, _digest(rows)], default=_as_text)] = None
        except TypeError:
            self.is_repeatable = False


def still_hold(written: bytes) -> bool:
    with connection.cursor() as cursor:
        for sql, values, digest in json.loads(written):
            cursor.execute(sql, values)
            if _digest(cursor.fetchall()) != digest:
                return False
    return True


def _as_text(value: object) -> str:
    """PostgreSQL reads a time from its text, and is the only one to be handed anything else."""
    if not isinstance(value, date):
        raise TypeError
    return value.isoformat()


def _digest(rows: list[Any]) -> str:
    return hashlib.blake2b(repr(rows).encode(), digest_size=16).hexdigest()


class _Fetched:
    """A cursor whose rows have been taken from it, and are given out from here."""

    def __init__(self, source: Any, rows: list[Any]) -> None:
        self.source, self._rows = source, iter(rows)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.source, name)

    def __iter__(self) -> Iterator[Any]:
        return self._rows

    def fetchone(self) -> Any:
        return next(self._rows, None)

    def fetchmany(self, size: int = 1) -> list[Any]:
        return list(islice(self._rows, size))

    def fetchall(self) -> list[Any]:
        return list(self._rows)
