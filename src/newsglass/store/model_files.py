"""The files of trained models. Each is named after its content, and is stored before a record names it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import transaction
from filelock import Timeout

from newsglass.store.atomic import atomic_file
from newsglass.store.home import Home
from newsglass.store.records import models

_LOCK = "models"
_OWNERS = {"topics": models.TopicModel, "classifier": models.Classifier}


def is_sound(file: Path) -> bool:
    return file.exists() and _name(file.name.partition("-")[0], file.read_bytes()) == file.name


@contextmanager
def storing(home: Home, kind: str, content: bytes) -> Iterator[str]:
    """Write the file, and give its name to a transaction."""
    name = _name(kind, content)
    with home.lock(_LOCK):
        with atomic_file(home.models / name) as file:
            file.write(content)
        with transaction.atomic():
            yield name


def delete_unused_files(home: Home) -> None:
    """Corpora with the same documents share a file. While a backup is made or restored, this waits for another time."""
    with suppress(Timeout), home.lock("backup").acquire(blocking=False), home.lock(_LOCK):
        for kind, owner in _OWNERS.items():
            needed = set(owner._default_manager.values_list("file", flat=True))
            for file in home.models.glob(f"{kind}-*"):
                if file.name not in needed:
                    file.unlink(missing_ok=True)


def _name(kind: str, content: bytes) -> str:
    return f"{kind}-{hashlib.sha256(content).hexdigest()[:32]}.npz"
