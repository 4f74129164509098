"""A user's own table of places."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import polars as pl

from newsglass.collect.files.results import Rejection, UnusableFileError
from newsglass.collect.files.table import Row, Table
from newsglass.collect.files.values import as_text
from newsglass.places.extending import ADDED
from newsglass.places.gazetteer import OTHER_IDS, Kind

_HEADERS = {
    "name": "name place title название наименование имя место атауы ort 名前 名称 地名",
    "lat": "lat latitude y широта ендік breite breitengrad 緯度",
    "lon": "lon lng long longitude x долгота бойлық länge längengrad 経度",
    "aliases": "aliases alias alternatenames othernames synonyms синонимы другиеназвания 別名",
    "within": "within parent district region country район регион область страна аудан облыс land 国",
    "kind": "kind type тип түрі art typ 種類",
    "population": "population население халқы einwohner 人口",
    "id": "geonamesid geonameid",
}
_KINDS = {kind.name.lower(): int(kind) for kind in Kind}
_BATCH_ROWS = 50_000
_LONGEST_NAME = 200


def read_table(table: Table) -> Iterator[pl.DataFrame | Rejection]:
    rows = table.rows()
    while batch := list(islice(rows, _BATCH_ROWS)):
        headers = _headers([name for row in batch if isinstance(row, Row) for name in row.cells] or [*table.columns])
        read = [_place(row, headers, table) if isinstance(row, Row) else row for row in batch]
        yield from (item for item in read if isinstance(item, Rejection))
        yield pl.DataFrame([item for item in read if not isinstance(item, Rejection)], ADDED)


def _headers(columns: list[str]) -> dict[str, list[str]]:
    """The columns that can play each role, the best first."""
    plain = {re.sub(r"[\W_]", "", column.casefold()): column for column in dict.fromkeys(columns)}
    headers = {role: [plain[name] for name in names.split() if name in plain] for role, names in _HEADERS.items()}
    if missing := [role for role in ("name", "lat", "lon") if not headers[role]]:
        raise UnusableFileError(
            "missing column",
            f"has no column {' or '.join(missing)}. A table of places needs name, lat and lon; "
            f"this one has {', '.join(list(plain.values())[:12])[:300] or 'no columns'}.",
        )
    return headers


def _place(row: Row, headers: Mapping[str, list[str]], table: Table) -> dict[str, Any] | Rejection:
    cells = {role: next(filter(None, (_text(row.cells.get(c)) for c in own)), "") for role, own in headers.items()}
    name, lat, lon = cells["name"], _degrees(cells["lat"], 90), _degrees(cells["lon"], 180)
    if not re.search(r"\w", name) or len(name) > _LONGEST_NAME:
        return Rejection(table.place(row.number), "no name", f"A place needs a name of 1 to {_LONGEST_NAME} letters.")
    if lat is None or lon is None:
        detail = "Give lat from -90 to 90 and lon from -180 to 180 in degrees, such as 51.18 and 71.45."
        return Rejection(table.place(row.number), "bad coordinates", detail)
    digest = hashlib.sha256(f"{name} {lat:.4f} {lon:.4f}".encode()).digest()
    geonames_id = _whole(cells["id"])
    return {
        "id": geonames_id if 0 < geonames_id < OTHER_IDS else 2 * OTHER_IDS + int.from_bytes(digest[:6]),
        "name": name,
        "kind": _KINDS.get(cells["kind"].lower(), int(Kind.TOWN)),
        "lat": lat,
        "lon": lon,
        "population": min(_whole(cells["population"]), 2**32 - 1),
        "within": cells["within"] or None,
        "aliases": [alias.strip() for alias in re.split("[,;|]", cells["aliases"]) if alias.strip()],
        "own": True,
    }


def _text(cell: Any) -> str:
    text = ",".join(map(as_text, cell)) if isinstance(cell, list) else as_text(cell)
    return " ".join(unicodedata.normalize("NFC", text).split())


def _degrees(text: str, most: int) -> float | None:
    number = re.fullmatch(
        r"([-−+]?\d{1,3}(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?) ?°? ?([NSEW]?)", unicodedata.normalize("NFKC", text)
    )
    if not number:
        return None
    degrees = float(number[1].replace(",", ".").replace("−", "-"))
    return (-abs(degrees) if number[2] in ("S", "W") else degrees) if abs(degrees) <= most else None


def _whole(text: str) -> int:
    return int(re.sub(r"\D", "", re.sub(r"[.,]\d\d?$", "", text))[:12] or 0)
