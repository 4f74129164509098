"""All that differs between the databases which can hold the records."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from django.db import OperationalError
from django.db.models import Model, QuerySet

from newsglass.errors import UnavailableError

Row = TypeVar("Row", bound=Model)

# How long a writer waits for its turn.
WAIT_SECONDS = 120
BEFORE_UPGRADE = "records-before-upgrade.sqlite3"


class DatabaseUnavailableError(UnavailableError, OperationalError):
    """The database's server does not answer. The same may be tried again later."""


class Database(Protocol):
    # Ends a SELECT, to reserve its rows for this transaction and pass over those that another has reserved.
    skip_locked: str

    def django_settings(self) -> dict[str, Any]: ...

    def prepare(self) -> None:
        """Create or migrate the tables. Records that are not this home's, or of a newer Newsglass, are refused."""

    def close(self) -> None:
        """Give up the connections that no thread holds."""

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Add rows in the fastest way. They get their ids in this order."""

    def atomic_in(self, corpus: int) -> AbstractContextManager[object]:
        """A transaction that writes to this corpus only, and so need not wait for its like in other corpora."""

    def atomic_apart(self) -> AbstractContextManager[object]:
        """A transaction that no other's reading relies on, such as a sign-in, and so need not wait for its turn."""

    def take_turn(self, subject: str) -> None:
        """Inside either, have something that is shared to oneself until the transaction ends."""

    def holding_first(self, rows: QuerySet[Row]) -> AbstractContextManager[Row | None]:
        """The first row that nobody holds, for slow work that keeps no writer waiting. Write only to it meanwhile."""

    def save(self, file: Path) -> None:
        """Write a consistent copy as an SQLite file, while the records are in use."""

    def load(self, file: Path) -> None:
        """Replace all records with those of a current SQLite file, in one transaction."""

    def erase_freed_space(self) -> None:
        """Clear away what deleted rows have left."""

    def faults(self) -> list[str]:
        """What the database finds wrong with itself."""
