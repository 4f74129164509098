"""A request and what came of it."""

from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Literal

Fault = Literal["refused", "too large", "timeout", "unreachable", "redirects"]


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    max_bytes: int
    # The setting that a larger body is refused in the name of. Without one the body is cut short instead.
    limit_setting: str = ""
    etag: str = ""
    modified: str = ""
    credentials: str = field(default="", repr=False)
    # A body to post.
    json: bytes | None = field(default=None, repr=False)
    # If any are given, a body that declares another content type is not downloaded.
    wanted_types: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Response:
    """With no status, `fault` is the kind of failure and `explanation` says it in a sentence."""

    url: str
    status: int = 0
    body: bytes = b""
    content_type: str = ""
    etag: str = ""
    modified: str = ""
    location: str | None = None
    retry_after: float = 0
    fault: Fault | None = None
    explanation: str = ""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def may_pass(self) -> bool:
        """Whether the failure is of a kind that trying later can mend."""
        return self.fault in ("timeout", "unreachable") or self.status in (408, 429) or self.status >= 500

    @property
    def problem(self) -> str:
        if self.fault:
            return self.explanation
        phrase = next((f" {known.phrase}" for known in HTTPStatus if known == self.status), "")
        return f"The site answered {self.status}{phrase}."


def too_many_redirects(url: str, limit: int) -> Response:
    explanation = f"It redirects more than {limit} times. NEWSGLASS_MAX_REDIRECTS sets the limit."
    return Response(url, fault="redirects", explanation=explanation)


def too_large(limit: int, setting: str) -> str:
    return f"It is larger than {limit:,} bytes. {setting} sets the limit."
