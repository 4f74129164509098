"""Documents with their classes: from a column of a table, or from the folder that each file is in."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from newsglass.collect.document import Document
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.reader import Rejection, read_items
from newsglass.collect.files.roles import column_called
from newsglass.collect.files.sections import Section
from newsglass.collect.files.values import as_names, as_text
from newsglass.errors import InputError

_ATTRIBUTES = {"source": "source", "tags": "tags", "authors": "authors", "language": "language"}
# A comma alone divides nothing, since "Arts, culture" is one class.
_SEVERAL = re.compile(r"[;|\n；]|^\[.*\]$")
_NO_LABEL = frozenset({"", "NaN", "nan", "NULL", "null", "N/A", "#N/A", "<NA>", "\\N"})


@dataclass(frozen=True, slots=True)
class Example:
    document: Document
    labels: tuple[str, ...]


def read_examples(
    paths: Sequence[Path], label: str | None, separator: str | None, options: ReadOptions, done: Callable[[float], None]
) -> Iterator[Example | Rejection]:
    """With no `label`, the classes are the folders at the first level where the files part."""
    items = read_items(paths, replace(options, headings=(label,) if label else ()), done)
    return _by_column(items, label, separator) if label else _by_folder(items)


def labels_of(
    document: Document, label: str, separator: str | None, roles: Mapping[str, str] = _ATTRIBUTES
) -> tuple[str, ...]:
    """`roles` has the column of each role, since a column that plays one is not among the fields."""
    own = {column: getattr(document, role) for role, column in roles.items() if role in _ATTRIBUTES}
    cells = own | dict(document.fields)
    return _split(cells.get(column_called(label, cells) or ""), separator)


def _by_column(
    items: Iterator[tuple[Section, Document | Rejection]], label: str, separator: str | None
) -> Iterator[Example | Rejection]:
    checked = None
    for section, item in items:
        if isinstance(item, Rejection):
            yield item
            continue
        if section.mapping and section is not checked:
            checked = section
            _check_column(section, label, section.mapping.roles)
        yield Example(item, labels_of(item, label, separator, section.mapping.roles if section.mapping else {}))


def _check_column(section: Section, label: str, roles: Mapping[str, str]) -> None:
    if not (column := column_called(label, section.columns)):
        listed = ", ".join(f'"{name[:40]}"' for name in section.columns[:40])
        raise InputError(f'{section.name} has no column "{label}". Its columns are {listed}.')
    if role := next((role for role, name in roles.items() if name == column and role not in _ATTRIBUTES), None):
        raise InputError(
            f'The column "{column}" of {section.name} is read as the {role}. '
            f"If it holds the labels, name another with --column {role}=NAME, or none with --column {role}=."
        )


def _by_folder(items: Iterator[tuple[Section, Document | Rejection]]) -> Iterator[Example | Rejection]:
    found = []
    for section, item in items:
        if isinstance(item, Rejection):
            yield item
        else:
            found.append((item, PurePosixPath(section.name).parts[:-1]))
    depths = range(max((len(folders) for _, folders in found), default=0))
    level = next((at for at in depths if len({folders[at] for _, folders in found if len(folders) > at}) > 1), None)
    if found and level is None:
        raise InputError("Name the column of labels with --label, or give a folder with a folder for each class.")
    for document, folders in found:
        yield Example(document, _tidy(folders[level:][:1]))


def _split(cell: Any, separator: str | None) -> tuple[str, ...]:
    if isinstance(cell, str) and separator:
        cell = cell.split(separator)
    elif isinstance(cell, str) and _SEVERAL.search(cell.strip()):
        cell = as_names(cell, people=False)
    return _tidy(cell if isinstance(cell, list | tuple) else [cell])


def _tidy(values: Sequence[Any]) -> tuple[str, ...]:
    names = (" ".join(as_text(value).split()) for value in values)
    return tuple(dict.fromkeys(name for name in names if name not in _NO_LABEL))
