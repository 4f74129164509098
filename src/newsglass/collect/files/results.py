"""What reading files gives back."""

import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

from newsglass.collect.document import Document
from newsglass.errors import InputError

# What the format libraries raise on a damaged file. lxml's error is a SyntaxError, and PDFium's a RuntimeError.
DAMAGE = (OSError, EOFError, ValueError, KeyError, SyntaxError, RuntimeError, zlib.error, zipfile.BadZipFile)


@dataclass(frozen=True, slots=True)
class ColumnMapping:
    """The column that plays each role, and the columns kept as fields."""

    roles: Mapping[str, str]
    fields: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Rejection:
    """Something that was left out. `reason` is a short, stable phrase to count by; `detail` is the full message."""

    place: str
    reason: str
    detail: str
    whole_file: bool = False


@dataclass(frozen=True, slots=True)
class Batch:
    """A run of one file's documents. `mapping` is set on a table's first batch; `done` runs from 0 to 1 overall."""

    file: str
    mapping: ColumnMapping | None
    documents: list[Document]
    rejections: list[Rejection]
    undated: int
    done: float


@dataclass(frozen=True, slots=True)
class Preview:
    columns: tuple[str, ...]
    mapping: ColumnMapping | None
    documents: list[Document]
    problem: str | None


class UnusableFileError(InputError):
    """A file cannot be read as it is. The message continues a sentence that starts with the file's name."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


def refusal(name: str, error: Exception) -> Rejection:
    if isinstance(error, UnusableFileError):
        return Rejection(name, error.reason, f"{name} {error}", whole_file=True)
    if isinstance(error, PermissionError):
        return Rejection(name, "no permission", f"{name} cannot be opened: {error.strerror}.", whole_file=True)
    detail = f"{name} is damaged or incomplete ({str(error).rstrip('.')}). Save or download it again."
    return Rejection(name, "damaged file", detail, whole_file=True)


def too_long(place: str, limit: int) -> Rejection:
    detail = f"The text is longer than {limit:,} characters. NEWSGLASS_MAX_TEXT_CHARS sets the limit."
    return Rejection(place, "text too long", detail)
