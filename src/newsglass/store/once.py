"""Values that are computed once, however many threads ask. A thread waits only for the value that it asked for."""

import threading
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Self, TypeVar, cast, overload

Value = TypeVar("Value")


class once(cached_property[Value]):  # noqa: N801
    """`cached_property` has one lock for all instances in Python 3.11, and none in later versions."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        super().__init__(compute)
        self._computing: dict[int, threading.RLock] = {}

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> Value: ...
    def __get__(self, instance: object, owner: type | None = None) -> Self | Value:
        if instance is None:
            return self
        values, name = vars(instance), str(self.attrname)
        try:
            with self._computing.setdefault(id(instance), threading.RLock()):
                if name not in values:
                    values[name] = self.func(instance)
                return cast(Value, values[name])
        finally:
            self._computing.pop(id(instance), None)


class Kept:
    """Each slot holds one value, which is computed again when it is asked for with another `version`."""

    def __init__(self) -> None:
        self._values: dict[Hashable, tuple[object, Any]] = {}
        self._locks: dict[Hashable, threading.RLock] = {}

    def __call__(self, slot: Hashable, version: object, compute: Callable[[], Value]) -> Value:
        with self._locks.setdefault(slot, threading.RLock()):
            found = self._values.get(slot)
            if found is None or found[0] != version:
                found = self._values[slot] = version, compute()
        return cast(Value, found[1])
