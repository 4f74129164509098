"""A text file of any size, in blocks that end where a sentence does."""

import io
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

from newsglass.collect.files.decoding import TextFile, text_file
from newsglass.collect.files.entries import HEAD_BYTES, PARQUET, ZIP, Entry, unwrapped
from newsglass.collect.files.results import UnusableFileError
from newsglass.text.sentences.splitter import sentence_spans

_TAIL = 10_000
# The best place to cut comes first. A line with no last mark may be wrapped, and go on in the next.
_CUTS = (re.compile(r".*\n\r?\n", re.DOTALL), re.compile(r".*[^\W\d]{4}[.!?。]\W?\r?\n", re.DOTALL))
_RECORDS = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_CONTROL = re.compile("[\0-\x08]")
_ARCHIVES = (ZIP, PARQUET, b"%PDF-", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


def open_text(entry: Entry, encoding: str | None) -> TextFile:
    # Nothing is held in memory, so a compressed file may unpack to any size.
    return _checked(text_file(unwrapped(replace(entry, allowance=sys.maxsize)), encoding))


def open_pipe(pipe: IO[bytes], name: str, encoding: str | None) -> TextFile:
    """A stream that can be read only once. Its first bytes are kept, to be looked at first."""
    start = pipe.read(2 * HEAD_BYTES)
    entry = unwrapped(Entry(name, 0, sys.maxsize, lambda: io.BytesIO(start)))
    seen = _checked(text_file(entry, encoding, whole=False))
    return replace(seen, entry=replace(entry, opener=lambda: io.BufferedReader(_Rejoined(start, pipe))))


def read_blocks(file: TextFile, size: int) -> Iterator[str]:
    """The whole text, about `size` characters at a time."""
    with file.open() as stream:
        text = stream.read(size)
        while more := stream.read(size):
            cut = _last_cut(text)
            yield text[:cut]
            text = text[cut:] + more
        yield text


def _checked(file: TextFile) -> TextFile:
    head = file.head
    is_binary = len(_CONTROL.findall(head)) > 3 + len(head) / 50
    if is_binary or file.entry.head.startswith(_ARCHIVES) or _RECORDS.match(head):
        raise UnusableFileError("not plain text", "is not plain text. Import it, and then use `export sentences`.")
    return file


def _last_cut(text: str) -> int:
    tail = max(0, len(text) - _TAIL)
    for pattern in _CUTS:
        if found := pattern.match(text, tail):
            return found.end()
    if line_start := text.rfind("\n") + 1:
        return line_start
    sentences = sentence_spans(text[tail:])
    # The last sentence may seem to start only because its first word is cut short.
    return tail + sentences[-2][0] if len(sentences) > 2 else text.rfind(" ", tail) + 1 or len(text)


class _Rejoined(io.RawIOBase):
    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(content)] = content
        return len(content)
