"""What is extracted from a page."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

Kind = Literal["article", "listing", "other"]


@dataclass(frozen=True, slots=True)
class Article:
    """A page's main content. `published` keeps the page's own offset, and is naive when the page names none."""

    title: str = ""
    text: str = ""
    published: datetime | date | None = None
    authors: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    url: str | None = None
    language: str | None = None
    kind: Kind = "other"
