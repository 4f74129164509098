"""The records in one file. It is also the form in which a backup holds them."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection, connections, transaction
from django.db.models import QuerySet
from django.db.utils import ConnectionHandler

from newsglass.errors import NewsglassError
from newsglass.store.database import schema
from newsglass.store.database.interface import BEFORE_UPGRADE, WAIT_SECONDS, Row

# Some builds would otherwise lose the last commits with the power.
_PRAGMAS = ("page_size=16384", "journal_mode=WAL", "cache_size=-16384", "synchronous=FULL")


@dataclass
class Sqlite:
    file: Path
    skip_locked: str = ""

    def django_settings(self) -> dict[str, Any]:
        options = {
            "transaction_mode": "IMMEDIATE",
            "timeout": WAIT_SECONDS,
            "init_command": ";".join(f"PRAGMA {pragma}" for pragma in _PRAGMAS),
        }
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(self.file),
            "OPTIONS": options,
            "CONN_MAX_AGE": None,
        }

    def prepare(self) -> None:
        # It holds password hashes and sessions, and the folder may be one that others can read.
        if not self.file.exists():
            self.file.touch(mode=0o600)
        applied = self._applied()
        if schema.is_current(applied):
            return
        if applied:
            self.save(self.file.with_name(BEFORE_UPGRADE))
        self._migrate()

    def upgrade_copy(self) -> None:
        """Bring a file that is not the home's own to the current schema."""
        if not schema.is_current(self._applied()):
            with self.standing_in():
                self._migrate()

    @contextmanager
    def standing_in(self) -> Iterator[None]:
        """In this thread, the ORM uses this file instead of the home's database."""
        own, content_types = connections["default"], apps.get_model("contenttypes", "ContentType").objects
        connections["default"] = ConnectionHandler({"default": self.django_settings()})["default"]
        content_types.clear_cache()
        try:
            with _first_failure():
                yield
        finally:
            connection.close()
            connections["default"] = own
            content_types.clear_cache()

    def is_used(self) -> bool:
        """Whether it holds a corpus or a user."""
        if not (self.file.exists() and self._applied()):
            return False
        with closing(_open(self.file)) as database:
            return bool(database.execute("SELECT 1 FROM records_corpus UNION SELECT 1 FROM accounts_user").fetchone())

    def close(self) -> None:
        pass

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        names, marks = ", ".join(f'"{column}"' for column in columns), ", ".join(["%s"] * len(columns))
        with connection.cursor() as cursor:
            # Rows land all over the indexes. The threads that only serve pages keep the smaller cache.
            cursor.execute("PRAGMA cache_size=-65536")
            cursor.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", list(rows))

    def atomic_in(self, corpus: int) -> AbstractContextManager[object]:
        return transaction.atomic()

    def atomic_apart(self) -> AbstractContextManager[object]:
        return transaction.atomic()

    def take_turn(self, subject: str) -> None:
        """A transaction has the whole file to itself."""

    def holding_first(self, rows: QuerySet[Row]) -> AbstractContextManager[Row | None]:
        """SQLite has no locks on rows. All its users are on one machine, where a lock file does the same."""
        return nullcontext(rows.first())

    def save(self, file: Path) -> None:
        _copy(self.file, file)

    def load(self, file: Path) -> None:
        _copy(file, self.file)

    def erase_freed_space(self) -> None:
        """Deleted rows stay readable in the file's free pages and in its log until both are written anew."""
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if is_busy:
            raise NewsglassError("A long read kept deleted text in the database's log. `newsglass analyze` erases it.")

    def faults(self) -> list[str]:
        with connection.cursor() as cursor:
            return [fault for (fault,) in cursor.execute("PRAGMA quick_check(3)").fetchall() if fault != "ok"]

    def _migrate(self) -> None:
        with _first_failure(), connection.constraint_checks_disabled(), transaction.atomic():
            schema.migrate()

    def _applied(self) -> schema.Migrations:
        try:
            with closing(_open(self.file)) as database:
                if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_migrations'").fetchone():
                    return set()
                return set(database.execute(schema.READ_APPLIED))
        except sqlite3.OperationalError as error:
            raise NewsglassError(
                f"{self.file} cannot be opened: {error}. Check that its disk has room and can be written to."
            ) from None
        except sqlite3.DatabaseError as error:
            raise NewsglassError(f"{self.file} cannot be read: {error}. Restore a backup into a new home.") from None


@contextmanager
def _first_failure() -> Iterator[None]:
    """After a failure, such as a full disk, Django's schema editor runs more statements, whose refusal hides it."""
    try:
        yield
    except transaction.TransactionManagementError as refusal:
        failure: BaseException = refusal
        while isinstance(failure, transaction.TransactionManagementError) and failure.__context__:
            failure = failure.__context__
        raise failure from None


def _open(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=WAIT_SECONDS)


def _copy(source: Path, target: Path) -> None:
    """In one transaction, while either is in use."""
    target.touch(mode=0o600)
    with closing(_open(source)) as read, closing(_open(target)) as write:
        read.backup(write)
