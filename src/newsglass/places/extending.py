"""Adds a GeoNames dump, or a user's own places, to a gazetteer."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from newsglass.places.compiling import (
    ALTERNATE,
    CYRILLIC,
    KANJI,
    KATAKANA,
    LATIN,
    compile_gazetteer,
    fame,
    with_parent_ids,
)
from newsglass.places.gazetteer import NOWHERE, PLACES, Gazetteer, Kind, Rows, Usage, in_space
from newsglass.places.lookup import look_up

# `within` is the code of the division that a dump puts a place in, or in an `own` table the name of a place.
ADDED = pl.Schema(
    {
        **{name: kind for name, kind in pl.Schema(PLACES).items() if name != "parent"},
        "within": pl.String(),
        "aliases": pl.List(pl.String),
        "own": pl.Boolean(),
    }
)

# A user's own place is preferred to all but the largest of its namesakes.
_OWN_FAME = 2e7
_NEIGHBOURS, _NEIGHBOUR_KM = 3, 300
_CODE_PARTS = 5


def extend(base: Gazetteer, places: pl.DataFrame, batches: Iterable[pl.DataFrame]) -> Gazetteer:
    """`places` is an added table without its aliases; `batches` is all of it, in parts."""
    known = with_parent_ids(base)
    places = _place_own(places, base) if places["own"].any() else _place_dumped(places, known)
    old = known.select("id", pl.col("name", "kind", "code", "country", "population").name.prefix("old_"), old="parent")
    merged = places.join(old, on="id", how="left", maintain_order="left").with_columns(
        *(pl.coalesce(f"old_{name}", name).alias(name) for name in ("name", "kind", "country")),
        code=pl.when(pl.col("old").is_null()).then("code").otherwise("old_code"),
        parent=pl.coalesce("parent", "old"),
        population=pl.coalesce(pl.col("population").replace(0, None), "old_population", 0),
    )
    return compile_gazetteer(merged, (names for batch in batches for names in _names(batch)), base)


def _place_dumped(places: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Each place lies in the smallest of its divisions that is known. One that is known moves only further in."""
    coded = pl.concat([table.select(division="code", parent="id") for table in (known, places)])
    coded = coded.drop_nulls().unique("division", keep="first")
    codes = places.select(pl.col("within").unique().drop_nulls())
    heads = pl.col("within").str.split(".")
    nearest = (
        pl.concat([codes.with_columns(division=heads.list.head(n).list.join(".")) for n in range(1, _CODE_PARTS + 1)])
        .join(coded, on="division")
        .sort(pl.col("division").str.len_bytes())
        .unique("within", keep="last")
    )
    before = known.join(known.select(parent="id", before="code"), on="parent", how="left")
    placed = places.join(nearest, on="within", how="left", maintain_order="left").join(
        before.select("id", pl.col("before").fill_null("?")), on="id", how="left", maintain_order="left"
    )
    is_further_in = pl.col("before").is_null() | pl.col("division").str.starts_with(pl.col("before") + ".")
    return placed.with_columns(parent=pl.when(is_further_in & (pl.col("parent") != pl.col("id"))).then("parent"))


def _place_own(places: pl.DataFrame, base: Gazetteer) -> pl.DataFrame:
    """Each place lies where its table says, or else in the smallest area that the towns nearest to it share."""
    points = in_space(places["lat"].to_numpy(), places["lon"].to_numpy())
    parents, ids = _areas_around(points, base), base.column("id")
    listed = {name.casefold(): id_ for name, id_ in places.select("name", "id").iter_rows()}
    stated = np.full(len(places), NOWHERE)
    for (within,), rows in places.with_row_index("row").drop_nulls("within").group_by("within"):
        own, found = rows["row"].to_numpy(), look_up(within, base)
        if within.casefold() in listed:
            stated[own] = listed[within.casefold()]
        elif len(found):
            distances = np.linalg.norm(points[own, None] - base.points(found), axis=2)
            named = found[distances.argmin(axis=1)]
            agrees = (base.lineage(parents[own]) == named[:, None]).any(axis=1)
            parents[own] = np.where(agrees, parents[own], named)
    parent = np.where(stated != NOWHERE, stated, np.where(parents == NOWHERE, NOWHERE, ids[parents]))
    is_new = base.rows_of(places["id"].to_numpy()) == NOWHERE
    country = pl.Series(base.places["country"].take(parents.clip(0)), dtype=pl.String)
    return places.with_columns(
        parent=pl.when(pl.lit(is_new)).then(pl.lit(parent)), country=pl.when(pl.lit(parents != NOWHERE)).then(country)
    )


def _areas_around(points: np.ndarray, base: Gazetteer) -> Rows:
    towns = np.flatnonzero(base.column("kind") == Kind.TOWN)
    distances, nearest = KDTree(base.points(towns)).query(points, _NEIGHBOURS)
    lines = [base.lineage(base.column("parent")[towns[column]]) for column in nearest.T]
    shared = np.all([(lines[0][:, :, None] == line[:, None, :]).any(axis=2) for line in lines[1:]], axis=0)
    smallest = lines[0][np.arange(len(points)), shared.argmax(axis=1)]
    return np.where(shared.any(axis=1) & (distances[:, 0] < _NEIGHBOUR_KM), smallest, NOWHERE)


def _names(batch: pl.DataFrame) -> Iterator[pl.DataFrame]:
    own = pl.col("own")
    batch = batch.with_columns(
        fame=pl.when(own).then(fame().clip(_OWN_FAME)).otherwise(fame()), usage=own.cast(pl.UInt8) * int(Usage.OWN)
    )
    yield batch.select("id", "name", "fame", "usage")
    others = batch.select("id", "fame", "usage", "own", name="aliases").explode("name", empty_as_null=False)
    is_latin = pl.col("name").str.contains(f"^(?:{LATIN})$") & ~own
    wanted = own | is_latin | pl.col("name").str.contains(f"^(?:{CYRILLIC}|{KATAKANA}|{KANJI})$")
    yield others.filter(wanted).with_columns(pl.col("fame") * pl.when(is_latin).then(ALTERNATE).otherwise(1))
