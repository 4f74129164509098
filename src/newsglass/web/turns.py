"""Lets a few requests compute at a time. More would spend a quarter of their time handing the GIL to each other."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import takewhile

from django.http import HttpRequest, HttpResponseBase

from newsglass.web.protection import Handler

_AT_ONCE = 3
# A request that has taken longer, perhaps waiting for a server, holds nobody up.
_TURN_SECONDS = 1.0


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        # In the order of arrival, the time at which each one's turn ends.
        self._ends: dict[object, float] = {}

    @contextmanager
    def taken(self) -> Iterator[None]:
        ticket = object()
        try:
            with self._changed:
                self._ends[ticket] = math.inf
                while self._ahead_of(ticket) >= _AT_ONCE:
                    self._changed.wait(_TURN_SECONDS / 10)
                self._ends[ticket] = time.monotonic() + _TURN_SECONDS
            yield
        finally:
            with self._changed:
                del self._ends[ticket]
                self._changed.notify_all()

    def _ahead_of(self, ticket: object) -> int:
        now = time.monotonic()
        return sum(self._ends[other] > now for other in takewhile(lambda other: other is not ticket, self._ends))


def take_turns(get_response: Handler) -> Handler:
    turns = Turns()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        with turns.taken() if request.method == "GET" and request.path != "/healthz" else nullcontext():
            return get_response(request)

    return middleware
