"""What a separate package needs in order to add a step to the analysis. It names one under `newsglass.steps`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

# A number can be charted over time. Anything else is a label, or several, to count and filter by.
Value = int | float | bool | str | Sequence[str] | None


@dataclass(frozen=True)
class Document:
    text: str
    title: str = ""
    language: str | None = None
    source: str | None = None
    url: str | None = None
    # In ISO 8601.
    published: str | None = None
    authors: Sequence[str] = ()
    tags: Sequence[str] = ()
    # The other columns that it was imported with.
    fields: Mapping[str, Any] = field(default_factory=dict)
    corpus: str = "main"


@dataclass(frozen=True)
class Fields:
    """A step that gives each document fields. Its results are kept until `version` or the package's version changes."""

    compute: Callable[[Document], Mapping[str, Value]]
    version: int = 1
    # Only documents in these. By default, all.
    languages: tuple[str, ...] = ()
