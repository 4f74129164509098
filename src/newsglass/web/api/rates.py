"""The rate limit. It is per user, so more tokens give no more requests, and is kept in each server's memory."""

import math
import threading
import time
from weakref import WeakKeyDictionary

from newsglass.errors import NewsglassError
from newsglass.workspace import Workspace

_MINUTE = 60
_lock = threading.Lock()
# For each user, the requests that were left and when.
_left: WeakKeyDictionary[Workspace, dict[int, tuple[float, float]]] = WeakKeyDictionary()


class TooManyError(NewsglassError):
    def __init__(self, limit: int, seconds: int) -> None:
        super().__init__(
            f"A user can make {limit:,} requests a minute (NEWSGLASS_API_REQUESTS_PER_MINUTE). Wait {seconds} s."
        )
        self.seconds = seconds


def count_request(served: Workspace, user: int) -> None:
    """A minute's allowance can be spent at once, and comes back evenly."""
    limit = served.settings.api_requests_per_minute
    if not limit:
        return
    with _lock:
        now, users = time.monotonic(), _left.setdefault(served, {})
        left, then = users.get(user, (limit, now))
        left = min(limit, left + (now - then) * limit / _MINUTE)
        if left < 1:
            raise TooManyError(limit, math.ceil((1 - left) * _MINUTE / limit))
        users[user] = left - 1, now
