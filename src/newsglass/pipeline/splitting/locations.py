"""Where text is read from and written to: on disk or in S3."""

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol

from newsglass.collect.files.entries import Entry, entries_at, files_below
from newsglass.collect.files.options import ReadOptions
from newsglass.errors import InputError
from newsglass.store.atomic import PARTIAL, user_file


class Location(Protocol):
    """A file or a folder, which need not exist yet. As text, it is its one full address."""

    @property
    def name(self) -> str: ...

    def is_folder(self) -> bool: ...

    def exists(self) -> bool:
        """Whether this folder does."""

    def below(self, name: str) -> "Location": ...

    def files(self) -> dict[str, float]:
        """When each file below this folder was written, by its relative name, in sorted order."""

    def entry(self) -> Entry: ...

    def writing(self) -> AbstractContextManager[IO[bytes]]:
        """A file that appears only once it is complete."""

    def discard_unfinished(self, names: set[str]) -> None:
        """Remove what a killed run left of these files below this folder."""


def locate(address: str) -> Location:
    if address.startswith("s3://"):
        from newsglass.pipeline.splitting.s3 import in_bucket

        return in_bucket(address)
    return OnDisk(Path(address), named_as_folder=address.endswith(("/", os.sep)))


@dataclass(frozen=True)
class OnDisk:
    path: Path
    named_as_folder: bool = False

    def __str__(self) -> str:
        return self.path.resolve().as_posix()

    @property
    def name(self) -> str:
        return self.path.name

    def is_folder(self) -> bool:
        return self.path.is_dir() or (self.named_as_folder and not self.path.exists())

    def exists(self) -> bool:
        return self.path.is_dir()

    def below(self, name: str) -> "OnDisk":
        if self.path.is_file():
            raise InputError(f"{self.path} is a file. Name a folder for the output of a folder.")
        # A key in a bucket may hold "..", or start with a slash.
        if ".." in Path(name).parts or Path(name).anchor:
            raise InputError(f"{name} would be written outside {self.path}. Rename it.")
        return OnDisk(self.path / name)

    def files(self) -> dict[str, float]:
        found = sorted(files_below(self.path)) if self.path.is_dir() else []
        return {file.relative_to(self.path).as_posix(): file.stat().st_mtime for file in found}

    def entry(self) -> Entry:
        return entries_at(self.path, ReadOptions())[0]

    def writing(self) -> AbstractContextManager[IO[bytes]]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return user_file(self.path)

    def discard_unfinished(self, names: set[str]) -> None:
        for name in self.files():
            if name.endswith(PARTIAL) and name.rsplit(".", 2)[0] in names:
                (self.path / name).unlink(missing_ok=True)
