"""Makes a gazetteer from tables of places and names."""

from collections.abc import Iterable

import numpy as np
import polars as pl
import pyarrow as pa

from newsglass.places.gazetteer import BEGINNINGS, NAMES, NOWHERE, PLACES, WEIGHT_STEP, Gazetteer, Kind, shortened
from newsglass.places.keys import name_keys

# What a place of unknown population is taken to have.
_LEAST = {Kind.COUNTRY: 3e6, Kind.REGION: 1e5, Kind.DISTRICT: 1e4, Kind.TOWN: 300, Kind.FEATURE: 300}
# The news names a country more often than a town of its size.
_PROMINENCE = {Kind.COUNTRY: 20.0, Kind.REGION: 2.0}
# GeoNames gives other names without their language, so the alphabet has to stand for it.
LATIN = r"[A-ZÄÖÜÉÅ][A-Za-zäöüßéèåáíóçñ .'’-]{2,}[a-zäöüßéèåáíó.]"
CYRILLIC = r"[А-ЯЁӘҒҚҢӨҰҮІ][А-яЁёӘәҒғҚқҢңӨөҰұҮүҺһІі .-]*[а-яёәғқңөұүі]"
KATAKANA = "[ァ-ヿ＝]{3,}[州県市]?"
KANJI = "[一-鿿][一-鿿々ぁ-ヿ]+"
# How much less a place is meant by one of its other Latin names than by its own.
ALTERNATE = 0.1


def fame() -> pl.Expr:
    """How likely a place is to be meant, as the population of a town that is as likely."""
    kind = pl.col("kind").cast(pl.Int64)
    least = kind.replace_strict({int(k): float(v) for k, v in _LEAST.items()}, default=1e8)
    prominence = kind.replace_strict({int(k): v for k, v in _PROMINENCE.items()}, default=1.0)
    return pl.max_horizontal("population", least) * prominence


def compile_gazetteer(places: pl.DataFrame, names: Iterable[pl.DataFrame], base: Gazetteer | None = None) -> Gazetteer:
    """`places` has the gazetteer's columns with an id as `parent`; `names` have `id`, `name`, `fame` and `usage`.

    A place of the base is replaced by one with its id, and keeps its names with their weights.
    """
    places = places.select(PLACES.names).cast(
        pl.Schema(PLACES.set(PLACES.names.index("parent"), pa.field("parent", pa.int64())))
    )
    if base:
        places = pl.concat([with_parent_ids(base), places])
    places = places.unique("id", keep="last").sort("id")
    ids, parents = places["id"].to_numpy(), places["parent"].fill_null(NOWHERE).to_numpy()
    rows = np.searchsorted(ids, parents).clip(max=len(ids) - 1)
    places = places.with_columns(parent=np.where((ids[rows] == parents) & (parents != ids), rows, NOWHERE))
    keyed, beginnings = [], []
    if base:
        moved = np.searchsorted(ids, base.column("id")).astype(np.int32)
        keyed.append(pl.DataFrame(base.names).with_columns(place=moved[base.column("place")]))
        beginnings.append(base.beginnings["key"].to_numpy())
    for batch in names:
        # Of two spellings with one key, the first stays.
        batch = batch.sort("fame", "usage", descending=[True, False])
        keys, begun = name_keys(batch["name"])
        weight = (pl.col("fame").log() / WEIGHT_STEP).round().clip(0, 255)
        batch = batch.select("usage", key=keys, place=np.searchsorted(ids, batch["id"].to_numpy()), weight=weight)
        keyed.append(batch.filter(pl.col("key") != 0).select(NAMES.names).cast(pl.Schema(NAMES)))
        beginnings.append(np.unique(shortened(begun)))
    ordered = pl.concat(keyed).sort("key", "place", maintain_order=True)
    is_first = pl.any_horizontal(pl.col(name).ne_missing(pl.col(name).shift()) for name in ("key", "place"))
    return Gazetteer(
        places.to_arrow().cast(PLACES).combine_chunks(),
        ordered.filter(is_first).to_arrow().cast(NAMES).combine_chunks(),
        pa.table([np.unique(np.concatenate(beginnings))], schema=BEGINNINGS),
    )


def with_parent_ids(gazetteer: Gazetteer) -> pl.DataFrame:
    parents = gazetteer.column("parent")
    ids = np.where(parents == NOWHERE, NOWHERE, gazetteer.column("id")[parents])
    return pl.DataFrame(gazetteer.places).with_columns(parent=ids)
