"""What can come of a link, and the counts of that."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    FEED_TEXT = "feed_text"
    POLLED = "polled"
    LISTING = "listing"
    SKIPPED = "skipped"
    IRRELEVANT = "irrelevant"
    EXCLUDED = "excluded"
    DISALLOWED = "disallowed"
    REFUSED = "refused"
    FAILED = "failed"

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.value)

    def counted(self, count: int) -> str:
        return f"{count} {_SINGULARS.get(self, self.label) if count == 1 else self.label}"


_LABELS = {
    Outcome.FEED_TEXT: "kept as the feed's text",
    Outcome.POLLED: "checks for news",
    Outcome.LISTING: "section pages",
    Outcome.SKIPPED: "not articles",
    Outcome.DISALLOWED: "disallowed by robots.txt",
    Outcome.REFUSED: "refused as private",
}
_SINGULARS = {Outcome.POLLED: "check for news", Outcome.LISTING: "section page", Outcome.SKIPPED: "not an article"}
FAILURES = (Outcome.DISALLOWED, Outcome.REFUSED, Outcome.FAILED)


@dataclass
class CrawlSummary:
    outcomes: Counter[str] = field(default_factory=Counter)
    # The last thing that went wrong with each followed address.
    problems: dict[str, str] = field(default_factory=dict)
    # Links that are due but were left for later, because their sites are failing or asked for a pause.
    waiting: int = 0
    # on, paused or stopped
    state: str = "on"

    @property
    def added(self) -> int:
        return self.outcomes[Outcome.ADDED]

    @property
    def updated(self) -> int:
        return self.outcomes[Outcome.UPDATED]

    def __str__(self) -> str:
        counts = [o.counted(self.outcomes[o]) for o in Outcome if self.outcomes[o] or o == Outcome.ADDED]
        return ", ".join(counts) + (f"; {self.waiting} left for later" if self.waiting else "")
