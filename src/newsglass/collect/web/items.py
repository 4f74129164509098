"""What a feed, a sitemap or a page says about another address."""

from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime, time
from typing import Any, Literal, Self


@dataclass(frozen=True, slots=True)
class Item:
    url: str
    listed_in: Literal["feed", "sitemap", "page"]
    title: str = ""
    text: str = ""
    # Both in ISO 8601.
    published: str | None = None
    modified: str | None = None
    authors: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    guid: str = ""
    # The address of the outlet, where an aggregator names it.
    publisher: str | None = None
    # False for a feed's item that has no page to itself, so that the feed's text is all there is.
    has_page: bool = True

    @property
    def timestamp(self) -> float | None:
        """For ordering. A day counts as its last moment."""
        if not (text := self.published or self.modified):
            return None
        moment = datetime.fromisoformat(text)
        return (moment if moment.tzinfo else datetime.combine(moment, time.max, UTC)).timestamp()

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, (), "") or name == "url"}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> Self:
        values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
        return cls(**values)


def iso(moment: date | None) -> str | None:
    return moment.isoformat() if moment else None
