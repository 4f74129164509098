"""Decides which place each name means."""

import numpy as np
import polars as pl

from newsglass.places import weighing
from newsglass.places.evidence import Candidates
from newsglass.places.gazetteer import NOWHERE, Gazetteer, Kind, Rows

# Two places gain from sharing an area as much as the area is smaller than this, within these bounds.
_BOND_POPULATION, _LEAST_BOND, _MOST_BOND = 1.5e9, 4, 200
_LEAST_CERTAINTY = 0.4


def resolve(candidates: Candidates, gazetteer: Gazetteer, homes: Rows | None = None) -> pl.DataFrame:
    """The spans that are places, each with its `place`. `homes` has each document's own place, or NOWHERE.

    A name has one meaning in a document, unless the document itself tells two apart.
    """
    told = pl.col("name").sort_by("settled", descending=True, maintain_order=True).first().over("document", "key")
    spans = candidates.spans.with_columns(name=pl.when("settled").then("name").otherwise(told))
    names = spans.group_by("document", "name", maintain_order=True).agg(pl.min("doubt"))
    senses = candidates.senses.select(pl.col("name").cast(pl.Int64), "place", "weight")
    names = names.cast({"document": pl.Int64, "name": pl.Int64, "doubt": pl.Float64})
    if homes is not None:
        names, senses = _with_homes(names, senses, homes)
    known, wanted = senses["name"].to_numpy(), names["name"].to_numpy()
    firsts = np.searchsorted(known, wanted)
    counts = np.searchsorted(known, wanted, side="right") - firsts
    bounds = np.concatenate([[0], counts.cumsum()])
    rows = np.repeat(firsts - bounds[:-1], counts) + np.arange(bounds[-1])
    places, codes = np.unique(senses["place"].to_numpy(), return_inverse=True)
    documents, doubts = (names[column].to_numpy(writable=True) for column in ("document", "doubt"))
    weights = senses["weight"].to_numpy()[rows]
    best, certainty = weighing.weigh(documents, bounds, doubts, codes[rows], weights, _traits(places, gazetteer))
    chosen = names.select("document", "name", place=places[codes[rows[best]]]).filter(certainty >= _LEAST_CERTAINTY)
    return spans.cast({"name": pl.Int64}).join(chosen, on=["document", "name"], maintain_order="left")


def _with_homes(names: pl.DataFrame, senses: pl.DataFrame, homes: Rows) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A document's home counts as one more name in it, which is certain. Its number is below any other."""
    documents = np.flatnonzero(homes != NOWHERE)
    added = pl.DataFrame({"document": documents, "name": -1 - homes[documents], "doubt": 0.0}, names.schema)
    places = np.unique(homes[documents])[::-1]
    meanings = pl.DataFrame({"name": -1 - places, "place": places, "weight": 1.0}, senses.schema)
    return pl.concat([added, names]).sort("document", maintain_order=True), pl.concat([meanings, senses])


def _traits(places: Rows, gazetteer: Gazetteer) -> weighing.Floats:
    kinds = gazetteer.column("kind")[places]
    columns = [gazetteer.points(places), (kinds == Kind.DISTRICT) | (kinds == Kind.TOWN)]
    for kind in (Kind.COUNTRY, Kind.REGION):
        areas = gazetteer.enclosing(places, kind)
        bonds = (_BOND_POPULATION / gazetteer.column("population")[areas].clip(1)).clip(_LEAST_BOND, _MOST_BOND)
        columns += [areas, np.where(areas == NOWHERE, 0, bonds)]
    return np.ascontiguousarray(np.column_stack(columns), np.float64)
