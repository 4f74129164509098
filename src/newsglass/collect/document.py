"""A document as it arrives, before it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any
from urllib.parse import urlsplit


@dataclass(frozen=True, slots=True)
class Document:
    """One article. No string holds a NUL or a lone surrogate, and `fields` can be written as JSON.

    `published` is an aware datetime with the input's own offset, or a plain date when the input has no time.
    """

    title: str = ""
    text: str = ""
    external_id: str | None = None
    url: str | None = None
    source: str | None = None
    authors: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    published: datetime | date | None = None
    language: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    # The counts that describe the page that it was read from, if they were asked for. They are not stored.
    structure: Mapping[str, float] = field(default_factory=dict)


def source_of(url: str | None) -> str | None:
    """The host of an address, without www."""
    if not url:
        return None
    try:
        host = urlsplit(url if "//" in url else f"//{url}").hostname
    except ValueError:
        return None
    return host.removeprefix("www.") if host and "." in host.strip(".") and " " not in host else None
