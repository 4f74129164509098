"""Finds the places that a user may mean by what they typed."""

from typing import Any

import numpy as np
import polars as pl

from newsglass.places.gazetteer import NOWHERE, Gazetteer, Kind, Rows, Usage
from newsglass.places.keys import name_keys, spelled
from newsglass.places.languages import LANGUAGES, language_of

_LONGEST = 200
_LONGEST_ID = 18


def look_up(text: str, gazetteer: Gazetteer) -> Rows:
    """The likeliest first. The text is an id, a country's ISO code, or a name with or without places around it."""
    text = text.strip()[:_LONGEST].encode(errors="replace").decode()
    if text.isascii() and text.isdigit():
        rows = gazetteer.rows_of(np.array([int(text[:_LONGEST_ID])]))
        return np.asarray(rows[rows != NOWHERE])
    name, *around = text.split(",")
    rows = _named(name, gazetteer, qualifies=False)
    for outer in around:
        rows = rows[np.isin(gazetteer.lineage(rows)[:, 1:], _named(outer, gazetteer, qualifies=True)).any(axis=1)]
    return rows


def full_name(place: dict[str, Any]) -> str:
    """Paris, Texas, US: enough to tell a place from its namesakes."""
    country = None if place["kind"] == "country" else place["country"]
    return ", ".join(dict.fromkeys(filter(None, (place["name"], place["region"], country))))


def _named(name: str, gazetteer: Gazetteer, qualifies: bool) -> Rows:
    written = spelled(pl.Series([name]))
    entries = gazetteer.named(name_keys(written)[0])[1]
    if not len(entries):
        bases = pl.concat([language_of(code).bases(written) for code in LANGUAGES])["base"]
        entries = gazetteer.named(name_keys(bases.unique(maintain_order=True))[0])[1]
    if not qualifies:
        entries = entries[gazetteer.column("usage")[entries] & int(Usage.QUALIFIER) == 0]
    rows = gazetteer.column("place")[entries[np.argsort(255 - gazetteer.column("weight")[entries], kind="stable")]]
    countries = np.flatnonzero(gazetteer.column("kind") == Kind.COUNTRY)
    coded = countries[np.array(gazetteer.places["country"].take(countries)) == name.strip().upper()]
    found = np.concatenate([coded, rows]) if qualifies or not len(coded) else coded
    return pl.Series(found).unique(maintain_order=True).to_numpy()
