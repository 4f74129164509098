"""The records on a PostgreSQL server, which several machines share."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast

import psycopg
from django.db import ProgrammingError, connection, connections, transaction
from django.db.models import QuerySet
from psycopg.conninfo import conninfo_to_dict

from newsglass.errors import InputError, NewsglassError
from newsglass.settings import Settings
from newsglass.store.database import schema
from newsglass.store.database.interface import BEFORE_UPGRADE, Row
from newsglass.store.database.pairing import Pairing
from newsglass.store.database.postgres import moving
from newsglass.store.database.postgres.base import DatabaseWrapper
from newsglass.store.database.postgres.cursor import TURN, TURN_AT_SUBJECT, TURN_IN_CORPUS, Cursor

_DEFAULTS = {"application_name": "newsglass", "connect_timeout": 10, "keepalives_idle": 30, "tcp_user_timeout": 60_000}
_BROKEN_INDEXES = """
    SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid
    WHERE NOT indisvalid AND relnamespace = current_schema()::regnamespace"""
_BROKEN_PAGES = "SELECT checksum_failures FROM pg_stat_database WHERE datname = current_database()"
_QUOTED_COLUMNS = """
    SELECT tablename, array_agg(s.attname::text) FROM pg_stats s
        JOIN pg_attribute a ON attrelid = to_regclass(quote_ident(tablename)) AND a.attname = s.attname
    WHERE schemaname = current_schema() AND tablename = ANY(%s) AND atttypid = 'text'::regtype GROUP BY tablename"""
# Whoever comes after a statement that waits for a table's readers has to wait too.
_SECONDS_BEHIND_READERS = 5


class Postgres:
    skip_locked = "FOR NO KEY UPDATE SKIP LOCKED"

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder, self._connections = folder, settings.database_connections
        self._options = _parse(settings.database_url)
        host, port, name = (self._options.get(part) for part in ("host", "port", "dbname"))
        self._place = f"{host or 'localhost'}:{port or 5432}/{name}"
        # Slow work must leave connections for pages and sign-ins.
        self._holders = threading.Semaphore(self._connections // 2)

    def django_settings(self) -> dict[str, Any]:
        # Borrowers make the pool try again, so it need not do so by itself at ever longer intervals.
        pool = {"min_size": 0, "max_size": self._connections, "max_idle": 60, "reconnect_timeout": 0}
        return {
            "ENGINE": __package__,
            "NAME": self._options["dbname"],
            "PLACE": self._place,
            "CONN_HEALTH_CHECKS": True,
            "OPTIONS": _DEFAULTS | self._options | {"pool": pool, "cursor_factory": Cursor},
        }

    def prepare(self) -> None:
        pairing = Pairing(self._folder)
        if not self._is_ready(pairing):
            # The turn is the lock between machines. Whoever gets it second finds nothing left to do.
            with self._atomic(f"SET LOCAL lock_timeout = 0; {TURN}"):
                if not self._is_ready(pairing):
                    self._upgrade(pairing)
            self._is_ready(pairing)

    def close(self) -> None:
        _wrapper().close_pool()

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        if listed := list(rows):
            with connection.cursor() as cursor:
                cursor.executemany(f"COPY {table} ({moving.quoted(columns)}) FROM STDIN", listed)

    def atomic_in(self, corpus: int) -> AbstractContextManager[object]:
        return self._atomic(TURN_IN_CORPUS.format(corpus))

    def atomic_apart(self) -> AbstractContextManager[object]:
        return self._atomic(turn="")

    def take_turn(self, subject: str) -> None:
        _run(TURN_AT_SUBJECT, subject)

    @contextmanager
    def holding_first(self, rows: QuerySet[Row]) -> Iterator[Row | None]:
        if not connection.in_atomic_block:
            connection.close()
        with self._holders, self.atomic_apart():
            yield rows.select_for_update(skip_locked=True, no_key=True, of=("self",)).first()

    def save(self, file: Path) -> None:
        wrapper = _wrapper()
        with wrapper.wrap_database_errors, wrapper.connect_directly() as source:
            moving.to_sqlite(source, file)

    def load(self, file: Path) -> None:
        wrapper = _wrapper()
        with wrapper.wrap_database_errors, wrapper.connect_directly() as target:
            moving.from_sqlite(file, target)

    def erase_freed_space(self) -> None:
        """Not VACUUM FULL, which would keep every reader out. ANALYZE renews the values that statistics quote."""
        with connection.cursor() as cursor:
            cursor.execute(f"VACUUM (ANALYZE) {moving.quoted(connection.introspection.django_table_names())}")
        for table, columns in _run(_QUOTED_COLUMNS, connection.introspection.django_table_names()):
            if not _run(f'SELECT 1 FROM "{table}" LIMIT 1'):
                # ANALYZE leaves an empty table's statistics as they were. They go with a change of type.
                retyped = ", ".join(f'ALTER "{column}" TYPE text COLLATE "C"' for column in columns)
                with self._atomic(f"{TURN}; SET LOCAL lock_timeout = '{_SECONDS_BEHIND_READERS}s'"):
                    _run(f'ALTER TABLE "{table}" {retyped}')

    def faults(self) -> list[str]:
        faults = [f"the index {name} is not valid" for (name,) in _run(_BROKEN_INDEXES)]
        faults += [f"pages have failed their checksums {n} times" for (n,) in _run(_BROKEN_PAGES) if n]
        missing = set(connection.introspection.django_table_names()) - set(connection.introspection.table_names())
        return faults + [f"the table {name} is missing" for name in sorted(missing)]

    @contextmanager
    def _atomic(self, turn: str) -> Iterator[None]:
        wrapper = _wrapper()
        with ExitStack() as stack:
            wrapper.turn = turn
            try:
                stack.enter_context(transaction.atomic())
            finally:
                wrapper.turn = TURN
            yield

    def _is_ready(self, pairing: Pairing) -> bool:
        if not _has_table("newsglass_home"):
            return False
        pairing.confirm(self._place, _run("SELECT id FROM newsglass_home")[0][0])
        return schema.is_current(set(_run(schema.READ_APPLIED)))

    def _upgrade(self, pairing: Pairing) -> None:
        try:
            if _has_table("newsglass_home"):
                self.save(self._folder / BEFORE_UPGRADE)
            else:
                self._claim(pairing)
            schema.migrate()
        except ProgrammingError as error:
            cause = str(error).partition("\n")[0]
            raise NewsglassError(
                f"The tables cannot be made in {self._place}: {cause}. Give Newsglass a database that its user owns."
            ) from None

    def _claim(self, pairing: Pairing) -> None:
        if _has_table("django_migrations") or _has_table("alembic_version"):
            raise NewsglassError(f"Another program uses the database {self._place}. Give Newsglass an empty one.")
        if _run("SHOW server_encoding") != [("UTF8",)]:
            raise NewsglassError(f"The database {self._place} cannot hold all scripts. Create it with ENCODING UTF8.")
        _run("CREATE TABLE newsglass_home AS SELECT %s::text AS id", pairing.offer(self._place))


def _parse(url: str) -> dict[str, Any]:
    """No message quotes the address, or a part of it that may be a piece of the password."""
    try:
        options: dict[str, Any] = conninfo_to_dict(url)
    except (psycopg.ProgrammingError, UnicodeError):
        options = {}
    name, host, port = (options.get(part, "") for part in ("dbname", "host", "port"))
    if not 0 < len(name) < 64 or "@" in name + host or port.strip("0123456789,"):
        raise InputError(
            "Check the setting NEWSGLASS_DATABASE_URL: write it like postgresql://USER:PASSWORD@HOST:5432/DATABASE, "
            "with only PostgreSQL's own options after a ?, and with @, / and % in a password as %40, %2F and %25."
        )
    return options


def _wrapper() -> DatabaseWrapper:
    return cast(DatabaseWrapper, connections["default"])


def _has_table(name: str) -> bool:
    return bool(_run("SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = %s", name))


def _run(statement: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        return list(cursor.fetchall()) if cursor.description else []
