"""A text file with one web address a line."""

from collections.abc import Iterator
from pathlib import Path

from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.entries import named_file
from newsglass.collect.files.options import ReadOptions


def listed_lines(path: Path, encoding: str | None) -> Iterator[str]:
    with named_file(path, ReadOptions(encoding=encoding)) as entry, text_file(entry, encoding).open() as stream:
        yield from stream
