"""Lists. Each has its `items`, and a cursor to the `next` page unless it is the last.

A cursor remembers the last item as well as its position. News that arrives between two requests moves that item, and
the next page still starts right after it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import polars as pl
from django.core import signing
from django.http import HttpRequest
from ninja import Field, Schema
from pydantic import BaseModel

from newsglass.errors import InputError
from newsglass.web.api.shapes import Row

Item = TypeVar("Item")
# How far down an item that has moved is looked for.
_DRIFT = 1_000


class Page(BaseModel, Generic[Item]):
    count: int | None = Field(description="Of all pages together, where it is known.")
    next: str | None = Field(description="Repeat the request with this as `cursor`. Null on the last page.")
    items: list[Item]


class Paging(Schema):
    limit: int = Field(50, ge=0, le=1000)
    cursor: str | None = Field(None, description="The `next` of the page before.")


@dataclass(frozen=True)
class Cursors:
    """A cursor is signed together with its request, so it cannot be used in another list."""

    request: HttpRequest

    def write(self, position: int, last: object) -> str:
        return self._signer.sign_object([position, last])

    def read(self, cursor: str | None) -> tuple[int, Any]:
        try:
            position, last = self._signer.unsign_object(cursor) if cursor else (0, None)
        except signing.BadSignature:
            raise InputError("This cursor belongs to another request. Change nothing but the limit.") from None
        return position, last

    @property
    def _signer(self) -> signing.Signer:
        asked = sorted(pair for pair in self.request.GET.lists() if pair[0] not in ("cursor", "limit"))
        return signing.Signer(salt=f"cursor {self.request.path} {asked}", sep="~")


def whole(items: Sequence[object] | pl.DataFrame) -> Row:
    """A list that is short, or of use only as a whole, as a timeline is."""
    return {"count": len(items), "next": None, "items": _rows(items)}


def listed(request: HttpRequest, paging: Paging, table: pl.DataFrame, key: str = "id") -> Row:
    def keys(_: int) -> list[Any]:
        return table[key].to_list()

    return paged(request, paging, lambda limit, offset: table.slice(offset, limit), len(table), key, keys)


def paged(
    request: HttpRequest,
    paging: Paging,
    read: Callable[[int, int], Sequence[Any] | pl.DataFrame],
    count: int | None = None,
    key: str = "id",
    keys: Callable[[int], list[Any]] | None = None,
) -> Row:
    """A page of what `read(limit, offset)` gives.

    `keys(position)` is a cheaper way to the keys from the first to well past that position.
    """

    def key_of(item: Any) -> Any:
        value = item[key] if isinstance(item, dict) else getattr(item, key)
        return value if isinstance(value, int) else str(value)

    cursors = Cursors(request)
    start, last = cursors.read(paging.cursor)
    # With the item before the page and the one after it.
    items = _rows(read(paging.limit + 2, max(start - 1, 0)))
    if start and items and key_of(items[0]) == last:
        del items[0]
    elif start:
        known = keys(start) if keys else [key_of(item) for item in _rows(read(start + _DRIFT, 0))]
        start = known.index(last) + 1 if last in known else start - 1
        items = _rows(read(paging.limit + 1, start))
    shown = items[: paging.limit]
    more = shown and len(items) > len(shown)
    following = cursors.write(start + len(shown), key_of(shown[-1])) if more else None
    return {"count": count, "next": following, "items": shown}


def _rows(items: Sequence[Any] | pl.DataFrame) -> list[Any]:
    return items.to_dicts() if isinstance(items, pl.DataFrame) else list(items)
