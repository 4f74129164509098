"""Where a source is at home, judging by the places in its articles."""

import polars as pl

from newsglass.places.gazetteer import NOWHERE, Gazetteer, Kind

_LEAST_DOCUMENTS = 5
# How much of what a source names must lie in one area for that to be its home.
_LEAST_SHARE = {Kind.REGION: 0.3, Kind.COUNTRY: 0.5}


def find_homes(named: pl.DataFrame, gazetteer: Gazetteer) -> dict[int, int]:
    """Source → the place it names most inside its region or, if it has none, its country.

    `named` has `source`, `place` and `documents`. The root of the count lets many small places outvote one that is
    named often, which matters when that one is the source's own town and is taken for a famous namesake.
    """
    named = named.group_by("source", "place").agg(pl.sum("documents")).sort("source", "place")
    named = named.filter(pl.sum("documents").over("source") >= _LEAST_DOCUMENTS)
    homes: dict[int, int] = {}
    for kind, least in _LEAST_SHARE.items():
        votes = named.with_columns(
            area=gazetteer.enclosing(named["place"].to_numpy(), kind),
            votes=pl.col("documents").sqrt(),
            is_part=gazetteer.column("kind")[named["place"].to_numpy()] > kind,
        )
        areas = (
            votes.filter(pl.col("area") != NOWHERE)
            .sort("is_part", "documents", descending=True, maintain_order=True)
            .group_by("source", "area", maintain_order=True)
            .agg(pl.sum("votes"), pl.first("place"), pl.sum("documents"))
            .filter(pl.col("votes") >= least * pl.sum("votes").over("source"), pl.col("documents") >= _LEAST_DOCUMENTS)
            .sort("votes", "area")
        )
        homes = dict(areas.select("source", "place" if kind == Kind.REGION else "area").iter_rows()) | homes
    return homes
