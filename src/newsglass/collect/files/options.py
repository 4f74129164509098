"""What the user can say about how files are read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from newsglass.collect.files.roles import ROLES
from newsglass.collect.languages import named_language
from newsglass.errors import InputError


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`columns` maps a role to a column's name, or to "" to switch the role off.

    `source` and `language` are for documents that name none, and `time_zone` is for times that name none.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    day_first: bool | None = None
    source: str | None = None
    language: str | None = None
    time_zone: str = "UTC"
    max_text_chars: int = 5_000_000
    max_page_bytes: int = 15 << 20
    # The names that mark the header of a table that holds something other than articles.
    headings: tuple[str, ...] = ()
    # Whether a document that is read from a page gets its `structure`.
    structure: bool = False

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.columns) - set(ROLES)):
            raise InputError(f'"{unknown[0]}" is not a role. In --column ROLE=NAME, use one of: {", ".join(ROLES)}.')
        named_language(self.language)
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(
                f'"{self.encoding}" is not a known encoding. Give --encoding a name such as utf-8 or windows-1251.'
            ) from None
        try:
            ZoneInfo(self.time_zone)
        except (KeyError, ValueError, OSError):
            raise InputError(f'"{self.time_zone}" is not a time zone. Use a name such as Asia/Almaty.') from None

    @property
    def named_columns(self) -> tuple[str, ...]:
        return (*self.columns.values(), *self.headings)

    @property
    def max_row_chars(self) -> int:
        """Room for the longest text with every character escaped, as JSON may write it, and the other cells."""
        return 6 * self.max_text_chars + (1 << 20)
