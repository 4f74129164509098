"""Files, wherever they are: on disk, in folders, in gzip or in zip."""

import gzip
import io
import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from newsglass.collect.files.charsets import detect_encoding
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import DAMAGE, UnusableFileError, refusal
from newsglass.collect.files.values import clean
from newsglass.errors import InputError

HEAD_BYTES = 200_000
# How files begin. Excel and Word files are zips, and were once of the OFFICE kind.
ZIP, OFFICE, PARQUET, PDF, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"%PDF", b"\x1f\x8b"
# Text shrinks 3 to 10 times. Small files get a floor, counted in pages, since short repetitive ones shrink far more.
_MAX_RATIO = 100
_FLOOR_PAGES = 16
_ENCRYPTED, _UTF8_NAME = 1, 1 << 11
_CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})


@dataclass
class Entry:
    """One file, which can be opened any number of times. `allowance` is how many bytes it may unpack to."""

    name: str
    size: int
    allowance: int
    opener: Callable[[], IO[bytes]]
    gzipped: bool = False
    _stored: IO[bytes] | None = field(default=None, init=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.opener() as self._stored:
            yield io.BufferedReader(_Gunzipped(self._stored, self.allowance), 1 << 18) if self.gzipped else self._stored

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """For formats that jump about, which in a compressed stream would mean unpacking it again at each jump."""
        with self.open() as stream:
            if not self.gzipped and not isinstance(stream, zipfile.ZipExtFile):
                yield stream
                return
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(stream, copy)
                copy.seek(0)
                yield copy

    def fraction_read(self) -> float:
        return self._stored.tell() / max(self.size, 1) if self._stored and not self._stored.closed else 1.0


class _Gunzipped(io.RawIOBase):
    def __init__(self, stored: IO[bytes], allowance: int) -> None:
        self._stream = gzip.GzipFile(fileobj=stored, mode="rb")
        self._allowance = allowance
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto1(buffer)
        self._position += count
        check_unpacked_size(self._position, self._allowance)
        return count


def check_unpacked_size(size: int, allowance: int) -> None:
    if size > allowance:
        raise UnusableFileError(
            "unpacks too large",
            f"unpacks to more than {allowance:,} bytes, the limit for a compressed file of its size. "
            "If you trust it, unpack it and import the result, or raise NEWSGLASS_MAX_PAGE_BYTES.",
        )


def entries_at(path: Path, options: ReadOptions) -> list[Entry]:
    """The file at `path`, or the files below that folder in sorted order."""
    try:
        if path.is_file():
            return [_on_disk(path, path.name, options)]
        if not path.is_dir():
            problem = "is not a file or a folder" if path.exists() else "does not exist"
            raise InputError(f"{clean(str(path))} {problem}. Check the path.")
        files = sorted(files_below(path))
        return [_on_disk(file, (path.resolve().name / file.relative_to(path)).as_posix(), options) for file in files]
    except OSError as error:
        raise InputError(f"{clean(str(error.filename or path))} cannot be read: {error.strerror}.") from error


@contextmanager
def named_file(path: Path, options: ReadOptions) -> Iterator[Entry]:
    """The one file that a command takes. Whatever is found wrong with it inside the block is raised under its name."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name one file.")
    (entry,) = entries_at(path, options)
    try:
        yield unwrapped(entry)
    except DAMAGE as error:
        raise InputError(refusal(entry.name, error).detail) from error


def unwrapped(entry: Entry) -> Entry:
    """Gzip is told by content, because downloads often unpack a file and leave its name, or the reverse."""
    return replace(entry, gzipped=True) if entry.head.startswith(GZIP) else entry


def members(entry: Entry, archive: zipfile.ZipFile) -> list[Entry]:
    """The files in a zip. They share its allowance, so that nesting archives gains nothing."""
    names = _names(archive.infolist())
    files = [
        info
        for info in sorted(names, key=lambda info: PurePosixPath(names[info]))
        if not info.is_dir() and not any(map(is_clutter, PurePosixPath(names[info]).parts))
    ]
    if any(info.flag_bits & _ENCRYPTED for info in files):
        raise UnusableFileError("protected by a password", "is protected by a password. Unpack it first.")
    total = max(sum(info.file_size for info in files), 1)
    return [
        Entry(
            f"{entry.name}/{clean(names[info])}",
            info.file_size,
            entry.allowance * info.file_size // total,
            partial(archive.open, info),
        )
        for info in files
    ]


def _names(files: list[zipfile.ZipInfo]) -> dict[zipfile.ZipInfo, str]:
    """Windows writes names in its console's code page and macOS in UTF-8, and neither says so."""
    names = {info: info.filename for info in files}
    unmarked = {
        info: info.orig_filename.encode("cp437")
        for info in files
        if not (info.flag_bits & _UTF8_NAME or info.filename.isascii())
    }
    encoding = detect_encoding(b"\n".join(unmarked.values()))[0] if unmarked else ""
    if encoding in ("utf-8", "cp866", "cp932"):
        names |= {info: name.decode(encoding, "replace") for info, name in unmarked.items()}
    return names


def files_below(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not is_clutter(name)]
        yield from (file for name in names if not is_clutter(name) and (file := Path(parent, name)).is_file())


def _on_disk(path: Path, name: str, options: ReadOptions) -> Entry:
    size = path.stat().st_size
    allowance = max(_MAX_RATIO * size, _FLOOR_PAGES * options.max_page_bytes)
    return Entry(clean(name), size, allowance, lambda: path.open("rb"))


def is_clutter(name: str) -> bool:
    return name != ".." and (name.startswith((".", "~$")) or name.lower() in _CLUTTER)
