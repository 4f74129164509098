"""The answer to one request."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Decision:
    at: datetime
    # allow, warn or deny.
    action: str
    # list, class, unknown, unreachable or files.
    basis: str
    reason: str
    # Without credentials. Empty for HTML that came with no address.
    url: str
    method: str
    group: str
    user: str | None
    client: str | None
    label: str | None = None
    confidence: float | None = None
    # What was read: the supplied "html", the "page" at the address, the front page of its "site", or nothing.
    judged: str | None = None
    cached: bool = False

    def __str__(self) -> str:
        return f"{self.action}\t{self.group}\t{self.url or '-'}\t{self.reason}"
