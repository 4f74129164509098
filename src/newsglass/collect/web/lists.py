"""Lists of addresses to follow: OPML, or a table with an address in each row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.entries import Entry, entries_at, unwrapped
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import DAMAGE, Rejection, UnusableFileError, refusal
from newsglass.collect.files.roles import NAMES, plain_name
from newsglass.collect.files.table import Row, Table
from newsglass.collect.files.tabular import is_text, tables_in
from newsglass.collect.files.values import as_text
from newsglass.collect.web.markup import decoded, local_name, xml_root
from newsglass.errors import InputError

_NAMES = {
    "address": f"feed feedurl rss rssurl xmlurl лента {' '.join(NAMES['url'])} address адрес adresse",
    "name": f"name имя название атауы 名前 名称 {' '.join(NAMES['source'])} title",
    "groups": """group groups country region category folder группа группы страна регион категория топ ел
        gruppe land kategorie グループ 国""",
    "include": "include",
    "exclude": "exclude",
    "since": "since",
}
_HEADERS = {role: names.split() for role, names in _NAMES.items()}
# Exports put titles into attributes with their quotes and tags unescaped.
_ATTRIBUTE = re.compile(r"""="(.{0,5000}?)"(?=\s+[\w:.-]+\s*=\s*["']|\s*[/?]?>)""")
_ADDRESS = re.compile(r"(?i)(?:\w+://\S+|(?:[\w-]+\.)+[^\W\d]{2,}(?:[:/?]\S*)?)")


@dataclass(frozen=True, slots=True)
class Listed:
    """An address with what is said about it. `place` is where it stands in its file."""

    address: str
    place: str = ""
    name: str = ""
    groups: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    since: str = ""


def read_list(path: Path) -> list[Listed | Rejection]:
    options = ReadOptions(columns={"url": "address", "source": "name", "tags": "group"})
    found: list[Listed | Rejection] = []
    for entry in entries_at(path, options):
        try:
            found += _read(unwrapped(entry), options)
        except DAMAGE as error:
            raise InputError(refusal(entry.name, error).detail) from error
    if not any(isinstance(row, Listed) for row in found):
        raise InputError(f"{path} lists no addresses. Give OPML, or a table with a column named url.")
    return found


def _read(entry: Entry, options: ReadOptions) -> Iterator[Listed | Rejection]:
    if is_text(entry) and text_file(entry, None).head.lstrip().startswith("<"):
        yield from _read_opml(entry)
    elif entry.head:
        for table in tables_in(entry, options):
            yield from _rows(table)


def _read_opml(entry: Entry) -> Iterator[Listed]:
    with entry.open() as stream:
        text = decoded(stream.read(), None)
    if (root := xml_root(_ATTRIBUTE.sub(_escaped, text))) is None or local_name(root) != "opml":
        raise UnusableFileError("unsupported format", "is neither OPML nor a table.")
    if not re.search(r"</(\w+:)?opml", text, re.IGNORECASE):
        raise ValueError("it ends before </opml>")
    yield from _outlines(root, (), entry.name)


def _escaped(attribute: re.Match[str]) -> str:
    return '="{}"'.format(attribute[1].replace('"', "&quot;").replace("<", "&lt;"))


def _outlines(parent: Any, folders: tuple[str, ...], file: str) -> Iterator[Listed]:
    """The folders that a feed lies in become its groups."""
    for element in parent:
        values = {name.lower(): value.strip() for name, value in element.items()}
        address = values.get("xmlurl") or values.get("htmlurl") or values.get("url")
        if address:
            yield Listed(address, f"{file}, line {element.sourceline}", groups=folders)
        folder = None if address else values.get("text") or values.get("title")
        yield from _outlines(element, (*folders, folder) if folder else folders, file)


def _rows(table: Table) -> Iterator[Listed | Rejection]:
    read = list(table.rows())
    rows = [row for row in read if isinstance(row, Row)]
    yield from (row for row in read if isinstance(row, Rejection))
    # A bare domain in the first row passes for a header.
    if any(_ADDRESS.fullmatch(name) for name in table.columns):
        rows.insert(0, Row(1, {name: name for name in table.columns}))
    texts = [{name: as_text(cell).replace("\xa0", " ").strip() for name, cell in row.cells.items()} for row in rows]
    columns = table.columns or tuple(dict.fromkeys(name for row in texts for name in row))
    addresses = {name: sum(bool(_ADDRESS.fullmatch(row.get(name, ""))) for row in texts) for name in columns}
    roles = {role: [c for name in names for c in columns if plain_name(c) == name] for role, names in _HEADERS.items()}
    others = [name for name in columns if 2 * addresses[name] > len(rows) and name not in roles["address"]]
    roles["address"] += sorted(others, key=lambda name: -sum("/" in row.get(name, "") for row in texts))
    for row, cells in zip(rows, texts, strict=True) if roles["address"] else ():
        values = {role: [cells[name] for name in names if cells.get(name)] for role, names in roles.items()}
        address = next(iter(values["address"]), "")
        if not address:
            yield Rejection(table.place(row.number), "no address", "The row has no address.")
            continue
        name = next((name for name in values["name"] if not _ADDRESS.fullmatch(name) or "/" not in name), "")
        groups, include, exclude = (_split(values[role]) for role in ("groups", "include", "exclude"))
        since = next(iter(values["since"]), "")
        yield Listed(address, table.place(row.number), "" if name == address else name, groups, include, exclude, since)


def _split(cells: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(part.split()) for cell in cells for part in re.split(r"[;,|\n]", cell))))
