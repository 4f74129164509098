"""The place that a document is mainly about."""

import numpy as np
import polars as pl

from newsglass.places.gazetteer import NOWHERE, Gazetteer, Kind

# One mention after the opening is less than this.
_LEAST_SALIENCE = 1.25
# A document is about a part of an area if that part has this share of what it says of the area.
_LEAST_SHARE = 0.4


def main_places(mentions: pl.DataFrame, gazetteer: Gazetteer) -> pl.DataFrame:
    """`document` and `place`: the most salient country, and within it the smallest place that still dominates."""
    named = mentions.group_by("document", "place").agg(pl.col("salience").cast(pl.Float64).sum(), pl.min("start"))
    lines = gazetteer.lineage(named["place"].to_numpy())
    # A continent does not collect its countries, or every story of two neighbours would be about it.
    lines[:, 1:][gazetteer.column("kind")[lines[:, 1:]] == Kind.CONTINENT] = NOWHERE
    owners, steps = np.nonzero(lines[:, :-1] != NOWHERE)
    areas = named[owners].with_columns(place=lines[owners, steps], parent=lines[owners, steps + 1])
    areas = areas.group_by("document", "parent", "place").agg(pl.sum("salience"), pl.min("start"))
    ranked = areas.sort("salience", "start", "place", descending=[True, False, False])
    leading = ranked.unique(["document", "parent"], keep="first").filter(pl.col("salience") >= _LEAST_SALIENCE)
    reached = [leading.filter(pl.col("parent") == NOWHERE)]
    while len(reached[-1]) and len(reached) < lines.shape[1]:
        outer = reached[-1].select("document", parent="place", whole="salience")
        parts = leading.join(outer, on=["document", "parent"])
        reached.append(parts.filter(pl.col("salience") >= _LEAST_SHARE * pl.col("whole")).drop("whole"))
    return pl.concat(reached).unique("document", keep="last").select("document", "place").sort("document")
