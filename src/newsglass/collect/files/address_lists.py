"""A text file with one web address a line."""

from collections.abc import Iterator
from pathlib import Path

from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.entries import entries_at, unwrapped
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import UnusableFileError
from newsglass.errors import InputError


def listed_lines(path: Path, encoding: str | None) -> Iterator[str]:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the list's file.")
    options = ReadOptions(encoding=encoding)
    entry = entries_at(path, options)[0]
    try:
        with text_file(unwrapped(entry), options.encoding).open() as stream:
            yield from stream
    except UnusableFileError as error:
        raise InputError(f"{path.name} {error}") from error
    except (OSError, EOFError) as error:
        raise InputError(f"{path.name} cannot be read: {error}.") from error
