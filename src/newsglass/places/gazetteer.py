"""Places, what lies inside what, and the names by which they are found."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from newsglass.places.keys import Keys

# Raise this with any change of the shipped data, or of the code, that changes a result.
VERSION = 3
DATA = Path(__file__).with_name("data")
NOWHERE = -1
# The ids of GeoNames are below this. Places from elsewhere are numbered from it.
OTHER_IDS = 10**9
# A name's weight is stored in these steps of its natural logarithm.
WEIGHT_STEP = 0.125
_DEEPEST = 12
_EARTH_KM = 6371

Rows = NDArray[np.integer]


class Kind(IntEnum):
    CONTINENT = 0
    COUNTRY = 1
    REGION = 2
    DISTRICT = 3
    TOWN = 4
    # Seas, rivers, mountains, and lands without a government of their own.
    FEATURE = 5


class Usage(IntFlag):
    """How a name is used."""

    # An adjective, or the word for an inhabitant.
    DERIVED = 1
    # Written in capitals only.
    ACRONYM = 2
    # Understood only after the name of a place inside it: Long Beach, CA.
    QUALIFIER = 4
    # Also an everyday word.
    ORDINARY = 8
    # From a user's own table, and so a place whatever the tagger thinks.
    OWN = 16


KINDS = pl.Series([kind.name.lower() for kind in Kind])
PLACES = pa.schema(
    {
        "id": pa.int64(),
        "name": pa.string(),
        "kind": pa.uint8(),
        "lat": pa.float32(),
        "lon": pa.float32(),
        "population": pa.uint32(),
        "country": pa.string(),
        # What a GeoNames dump calls this place when it lists another inside it: KZ, KZ.12, KZ.12.1537266.
        "code": pa.string(),
        "parent": pa.int32(),
    }
)
NAMES = pa.schema({"key": pa.uint64(), "place": pa.int32(), "weight": pa.uint8(), "usage": pa.uint8()})
BEGINNINGS = pa.schema({"key": pa.uint32()})
_TABLES = ("places", "names", "beginnings")


@dataclass(frozen=True, eq=False)
class Gazetteer:
    """Places are in order of id and are addressed by row; names and their beginnings are in order of key."""

    places: pa.Table
    names: pa.Table
    beginnings: pa.Table

    @classmethod
    def open(cls, folder: Path) -> "Gazetteer":
        return cls(*(read_arrow(folder / f"{name}.arrow") for name in _TABLES))

    def save(self, folder: Path, compression: str | None = None) -> None:
        for name in _TABLES:
            write_arrow(getattr(self, name), folder / f"{name}.arrow", compression)

    def column(self, name: str) -> NDArray[Any]:
        """A numeric column of the places or of the names, without a copy."""
        table = self.places if name in PLACES.names else self.names
        values: NDArray[Any] = table[name].to_numpy()
        return values

    def rows_of(self, ids: Rows) -> Rows:
        """The row of each id, or NOWHERE."""
        known = self.column("id")
        rows = np.searchsorted(known, ids).clip(max=len(known) - 1)
        return np.where(known[rows] == ids, rows, NOWHERE)

    def named(self, keys: Keys) -> tuple[Rows, Rows]:
        """Pairs of a position among the keys and a row of the names."""
        known = self.column("key")
        # Searching in order keeps to the part of the table that is in the processor's cache.
        order = np.argsort(keys)
        firsts = np.searchsorted(known, keys[order])
        found = known[firsts.clip(max=len(known) - 1)] == keys[order]
        order, firsts = order[found], firsts[found]
        counts = np.searchsorted(known, keys[order], side="right") - firsts
        return np.repeat(order, counts), np.repeat(firsts - counts.cumsum() + counts, counts) + np.arange(counts.sum())

    def may_go_on(self, keys: Keys) -> NDArray[np.bool_]:
        """Whether some longer name begins so."""
        known, wanted = self.beginnings["key"].to_numpy(), shortened(keys)
        found: NDArray[np.bool_] = known[np.searchsorted(known, wanted).clip(max=len(known) - 1)] == wanted
        return found

    def lineage(self, rows: Rows) -> Rows:
        """For each place a line of itself, its parent and so on, filled up with NOWHERE."""
        parents, line = self.column("parent"), [rows.astype(np.int32)]
        while len(line) < _DEEPEST and (line[-1] != NOWHERE).any():
            line.append(np.where(line[-1] == NOWHERE, NOWHERE, parents[line[-1]]))
        return np.column_stack(line)

    def enclosing(self, rows: Rows, kind: Kind) -> Rows:
        """The place of this kind that each place is or lies in, or NOWHERE."""
        lines = self.lineage(rows)
        return np.asarray(np.where(self.column("kind")[lines] == kind, lines, NOWHERE).max(axis=1))

    def describe(self, rows: Rows) -> pl.DataFrame:
        """`id`, `name`, `kind`, `lat`, `lon`, `geonames_id`, `country` (its ISO code) and `region` (its name)."""
        regions = self.enclosing(rows, Kind.REGION)
        region = self.places["name"].take(pa.array(regions, mask=(regions == NOWHERE) | (regions == rows)))
        return pl.DataFrame(self.places.take(rows)).select(
            "id",
            "name",
            pl.lit(KINDS).gather("kind").alias("kind"),
            pl.col("lat", "lon").cast(pl.Float64).round(3),
            geonames_id=pl.when(pl.col("id") < OTHER_IDS).then("id"),
            country="country",
            region=pl.Series(region),
        )

    def points(self, rows: Rows) -> NDArray[np.float64]:
        return in_space(self.column("lat")[rows], self.column("lon")[rows])


@cache
def shipped() -> Gazetteer:
    return Gazetteer.open(DATA)


def in_space(lat: NDArray[np.floating], lon: NDArray[np.floating]) -> NDArray[np.float64]:
    """Three coordinates for each point, in kilometres from the Earth's centre."""
    north, east = np.radians(lat, dtype=np.float64), np.radians(lon, dtype=np.float64)
    unit = np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    return np.asarray(_EARTH_KM * unit)


def shortened(keys: Keys) -> NDArray[np.uint32]:
    """Half a key is enough for a beginning: a false match only costs the look-up of one more word."""
    return (keys ^ keys >> np.uint64(32)).astype(np.uint32)


def read_arrow(path: Path) -> pa.Table:
    with pa.memory_map(str(path)) as file:
        return pa.ipc.open_file(file).read_all()


def write_arrow(table: pa.Table, path: Path, compression: str | None) -> None:
    options = pa.ipc.IpcWriteOptions(compression=compression and pa.Codec(compression, 19))
    with pa.ipc.new_file(str(path), table.schema, options=options) as file:
        file.write_table(table.combine_chunks())
