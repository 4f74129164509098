"""From a file's bytes to its text, strictly: a wrong guess is an error rather than garbled documents."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from newsglass.collect.files.charsets import detect_encoding
from newsglass.collect.files.entries import Entry
from newsglass.collect.files.results import UnusableFileError

# Қ, қ and ң in KZ-1048. In Windows-1251 these are letters that only Macedonian has.
_KAZAKH_BYTES = (b"\x8d", b"\x9d", b"\xbe")


@dataclass(frozen=True, slots=True)
class TextFile:
    entry: Entry
    encoding: str

    @property
    def head(self) -> str:
        return self.entry.head.decode(self.encoding, "ignore").lstrip("\ufeff")

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        # Windows programs start a file with a byte-order mark even when the user calls it plain UTF-8.
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        try:
            with self.entry.open() as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
                yield text
        except UnicodeError as error:
            raise UnusableFileError(
                "wrong encoding",
                f"is not valid {self.encoding} text{_near(error)}. Name its encoding with --encoding, "
                "such as --encoding windows-1251, or save it again as UTF-8.",
            ) from error


def text_file(entry: Entry, encoding: str | None, *, whole: bool = True) -> TextFile:
    """Settle a file's encoding. Unless `whole`, only its beginning is looked at."""
    if encoding is None:
        encoding, language = detect_encoding(entry.head)
        # Russian is written alike in both, so Kazakh articles may first appear far into a "Windows-1251" file.
        if encoding == "cp1251" and language not in ("mk", "sr", "uk") and _holds_kazakh(entry, whole):
            encoding = "kz1048"
    return TextFile(entry, encoding)


def lines(stream: IO[str], limit: int) -> Iterator[str | None]:
    """The lines of a text, with None in place of each that is longer than `limit`."""
    while line := stream.readline(limit):
        if len(line) < limit or line.endswith(("\n", "\r")):
            yield line
            continue
        while line and not line.endswith(("\n", "\r")):
            line = stream.readline(limit)
        yield None


def _holds_kazakh(entry: Entry, whole: bool) -> bool:
    with entry.open() as stream:
        blocks = iter(lambda: stream.read(1 << 20), b"") if whole else [entry.head]
        return any(byte in block for block in blocks for byte in _KAZAKH_BYTES)


def _near(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    before = error.object[max(error.start - 60, 0) : error.start].decode(error.encoding, "ignore")
    return f' after "{" ".join(before.replace(chr(0), "").split())}"'
