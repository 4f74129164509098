"""A table of places as a GeoJSON feature collection."""

from collections.abc import Sequence

import numpy as np
import orjson
import polars as pl

from newsglass.places.gazetteer import Kind, shipped
from newsglass.places.outlines import outlines


def outlines_of(countries: Sequence[str]) -> bytes:
    """The regions of the countries with these codes; with none, all countries."""
    gazetteer = shipped()
    areas = gazetteer.describe(np.flatnonzero(gazetteer.column("kind") == (Kind.REGION if countries else Kind.COUNTRY)))
    areas = areas.filter(pl.col("country").is_in(countries)) if countries else areas
    return as_geojson(areas.filter(pl.col("id").is_in(list(outlines(areas["id"])))).select("id"))


def as_geojson(places: pl.DataFrame) -> bytes:
    """A country or a region is its outline, where one is known, and any other place is its point."""
    drawn = outlines(places["id"])
    features = [
        {
            "type": "Feature",
            "id": place["id"],
            "geometry": orjson.Fragment(drawn[place["id"]])
            if place["id"] in drawn
            else {"type": "Point", "coordinates": [place["lon"], place["lat"]]},
            "properties": place,
        }
        for place in places.iter_rows(named=True)
    ]
    return orjson.dumps({"type": "FeatureCollection", "features": features})
