"""Configures Django's ORM for a home, and keeps the database's schema current."""

import os
import pkgutil
import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.db import connection, connections, transaction
from django.utils import timezone

from newsglass.errors import NewsglassError

_ASYNC_ALLOWANCE = "DJANGO_ALLOW_ASYNC_UNSAFE"
_OWN_APPS = ("accounts", "records")


def connect(file: Path, secret_key: str, time_zone: str) -> None:
    if not settings.configured:
        _configure()
    disconnect()
    connections.settings["default"]["NAME"] = str(file)
    settings.SECRET_KEY = secret_key
    settings.TIME_ZONE = time_zone
    timezone.get_default_timezone.cache_clear()  # type: ignore[attr-defined]


def disconnect() -> None:
    connections.close_all()
    apps.get_model("contenttypes", "ContentType").objects.clear_cache()


def forbid_blocking_in_event_loops() -> None:
    """A server has no use for the allowance that notebooks get."""
    os.environ.pop(_ASYNC_ALLOWANCE, None)


def _configure() -> None:
    # Jupyter runs every cell inside an event loop, where the ORM would otherwise refuse to block.
    os.environ.setdefault(_ASYNC_ALLOWANCE, "true")
    options = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA cache_size=-65536",
    }
    settings.configure(
        INSTALLED_APPS=[
            *(f"django.contrib.{app}" for app in ("contenttypes", "auth", "sessions")),
            *(f"newsglass.store.{app}" for app in _OWN_APPS),
        ],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "OPTIONS": options}},
        AUTH_USER_MODEL="accounts.User",
        DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
        USE_TZ=True,
        # Django would set the zone of the whole process, which belongs to the program that imports Newsglass.
        TIME_ZONE=None,
        LOGGING_CONFIG=None,
    )
    django.setup()


def migrate(file: Path) -> None:
    applied = applied_migrations(file)
    if _known_migrations() <= applied:
        return
    if applied:
        copy(file, file.with_name("records-before-upgrade.sqlite3"))
    from django.core.management import call_command

    # One transaction for all: Django notes a migration only after committing it, and a kill in between is fatal.
    with connection.constraint_checks_disabled(), transaction.atomic():
        call_command("migrate", verbosity=0, skip_checks=True)


def applied_migrations(file: Path) -> set[tuple[str, str]]:
    """The schema version of a database file. One that a newer Newsglass wrote is refused."""
    try:
        with closing(sqlite3.connect(file, timeout=120)) as database:
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_migrations'").fetchone():
                return set()
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.DatabaseError as error:
        raise NewsglassError(f"{file} cannot be read: {error}. Restore a backup into a new home.") from None
    if any(not app.startswith(("auth", "contenttypes", "sessions")) for app, _ in applied - _known_migrations()):
        raise NewsglassError("These records were written by a newer Newsglass. Upgrade Newsglass to open them.")
    return applied


def _known_migrations() -> set[tuple[str, str]]:
    # Listing the files takes a millisecond; Django's loader imports them all, on every command.
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules(import_module(f"{app.name}.migrations").__path__)
    }


def copy(source: Path, target: Path) -> None:
    """Replace one database with a consistent copy of another, in one transaction, while either is in use."""
    target.touch(mode=0o600)
    with closing(sqlite3.connect(source, timeout=120)) as read, closing(sqlite3.connect(target, timeout=120)) as write:
        read.backup(write)


def erase_freed_space() -> None:
    """Deleted rows stay readable in the file's free pages and in its log until both are written anew."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_busy:
        raise NewsglassError("A long read kept deleted text in the database's log. `newsglass analyze` erases it.")


def faults() -> list[str]:
    """What the database finds wrong with itself."""
    with connection.cursor() as cursor:
        return [fault for (fault,) in cursor.execute("PRAGMA quick_check(3)").fetchall() if fault != "ok"]
