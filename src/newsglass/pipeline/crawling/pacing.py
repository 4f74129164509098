"""When to ask again. These rules are handed the time."""

_LONGEST_REST = 3_600
_LONGEST_POLL = {"start": 1_800, "feed": 1_800, "sitemap": 2 * 3_600, "page": 6 * 3_600}
_RETRIES = (0, 0, 600, 3_600, 6 * 3_600, 24 * 3_600)
_UNKNOWN_RULES_REST = 30


def next_interval(role: str, interval: float, brought_news: bool, shortest: float) -> float:
    """Settles where about one poll in four brings something."""
    return max(shortest, min(interval * (0.5 if brought_news else 1.25), _LONGEST_POLL[role]))


def retry_due(attempts: int, now: float, at_once: bool) -> float | None:
    """When a link is due after this many failures in a row, or None to give it up."""
    waits = _RETRIES if at_once else _RETRIES[2:]
    if attempts > len(waits):
        return None
    return now + waits[attempts - 1] if waits[attempts - 1] else 0


def rest(failures: int, of_robots: bool = False) -> float:
    """Seconds for which a host is left alone after this many failures in a row."""
    return float(min((_UNKNOWN_RULES_REST if of_robots else 0.25) * 2 ** min(failures - 1, 20), _LONGEST_REST))
