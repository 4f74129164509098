"""What has been worked out about words and names, kept from one batch of documents to the next."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_RESULTS = 2**17
_clearers: list[Callable[[], None]] = []


def remembered(large: bool = False) -> Callable[[Function], Function]:
    """Keep a function's latest results: half as many if they are `large`."""

    def cached(function: Function) -> Function:
        wrapped = lru_cache(_RESULTS // 2 if large else _RESULTS)(function)
        _clearers.append(wrapped.cache_clear)
        return cast(Function, wrapped)

    return cached


def forget_names() -> None:
    for clear in _clearers:
        clear()
