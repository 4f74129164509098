"""An alert, with all that explains it."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, Self

from newsglass.store.records import models

KINDS = ("new_topic", "burst", "tone", "silent_source", "match")
KIND_NAMES = dict(zip(KINDS, ("New topic", "Burst", "Tone", "Silent source", "Match"), strict=True))


@dataclass(frozen=True)
class Alert:
    kind: str
    # The day that was judged, in the home's zone.
    at: date
    title: str
    # How far from normal it is, in a sentence.
    summary: str
    words: list[str] = field(default_factory=list)
    documents: int = 0
    expected: float | None = None
    # The first day of those documents.
    since: date | None = None
    # None where the dates cannot tell.
    first_source: str | None = None
    # `id`, `title`, `source` and `url` of the most typical documents.
    top: list[dict[str, Any]] = field(default_factory=list)
    # `family`, `id`, `name`, `documents` and `expected` of each series that the event moved, strongest first.
    moved: list[dict[str, Any]] = field(default_factory=list)
    # The rest is known only of an alert that a rule has raised.
    id: int | None = None
    rule: str | None = None
    # The id of the rule's saved selection.
    saved: int | None = None
    dismissed: bool = False

    @classmethod
    def read(cls, record: models.Alert) -> Self:
        content = record.content | {"since": date.fromisoformat(record.content["since"])}
        content |= {"rule": record.rule.name, "saved": record.rule.selection_id, "dismissed": record.dismissed}
        return cls(record.kind, record.day, id=record.id, **content)

    def content(self) -> dict[str, Any]:
        """What `read` needs beside the record's own columns."""
        columns = ("kind", "at", "id", "rule", "saved", "dismissed")
        return {name: value for name, value in vars(self).items() if name not in columns} | {"since": str(self.since)}

    @property
    def kind_name(self) -> str:
        return KIND_NAMES[self.kind]
