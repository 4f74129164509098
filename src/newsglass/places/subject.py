"""The place that a document is mainly about."""

import numpy as np
import polars as pl

from newsglass.places.gazetteer import NOWHERE, Gazetteer, Kind

# One mention after the opening is less than this.
_LEAST_SALIENCE = 1.25
# A document is about a part of an area if that part has this share of what it says of the area.
_LEAST_SHARE = 0.4


def with_main(named: pl.DataFrame, gazetteer: Gazetteer) -> pl.DataFrame:
    """`named` has `row`, `place`, `mentions` and `salience`, with each row's places in the order of the text.

    The result marks each row's `main` place. That may be one more, with no mentions: the region of several towns.
    """
    main = _main_places(named, gazetteer).cast({"place": named["place"].dtype}).with_columns(main=True)
    marked = named.join(main, on=["row", "place"], how="full", coalesce=True, maintain_order="left_right")
    filled = marked.with_columns(pl.col("mentions", "salience").fill_null(0), pl.col("main").fill_null(False))
    return filled.sort("row", maintain_order=True)


def _main_places(named: pl.DataFrame, gazetteer: Gazetteer) -> pl.DataFrame:
    """The most salient country, and within it the smallest place that still dominates."""
    lines = gazetteer.lineage(named["place"].to_numpy())
    # A continent does not collect its countries, or every story of two neighbours would be about it.
    lines[:, 1:][gazetteer.column("kind")[lines[:, 1:]] == Kind.CONTINENT] = NOWHERE
    owners, steps = np.nonzero(lines[:, :-1] != NOWHERE)
    areas = named[owners].select(
        "row", "salience", order=owners, place=lines[owners, steps], parent=lines[owners, steps + 1]
    )
    areas = areas.group_by("row", "parent", "place").agg(pl.sum("salience"), pl.min("order"))
    ranked = areas.filter(pl.col("salience") >= _LEAST_SALIENCE).sort("salience", "order", descending=[True, False])
    leading = ranked.unique(["row", "parent"], keep="first")
    reached = [leading.filter(pl.col("parent") == NOWHERE)]
    while len(reached[-1]) and len(reached) < lines.shape[1]:
        outer = reached[-1].select("row", parent="place", whole="salience")
        parts = leading.join(outer, on=["row", "parent"])
        reached.append(parts.filter(pl.col("salience") >= _LEAST_SHARE * pl.col("whole")).drop("whole"))
    return pl.concat(reached).unique("row", keep="last").select("row", "place").sort("row")
