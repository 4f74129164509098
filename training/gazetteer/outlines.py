"""Natural Earth's provinces, regrouped into the regions and countries of GeoNames."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import shapely
from sources import Place, call_as_natural_earth, read_shapes

from newsglass.places.gazetteer import Kind

# In degrees.
_TOLERANCE = 0.04
_SMALLEST_ISLAND = 0.01
# Natural Earth gives Altai Krai the names of the Altai Republic.
_MISNAMED = "RU.04"


def read_outlines(folder: Path, places: dict[int, Place], coded: dict[str, Place]) -> dict[Place, shapely.Geometry]:
    """Also gives the countries and regions their label points and their names in other languages."""
    for record, _ in read_shapes(folder, "ne_10m_admin_0_countries"):
        country = coded.get(record["iso_a2_eh"])
        if country and (country.lat is None or record["homepart"] == 1):
            country.lat, country.lon = record["label_y"], record["label_x"]
            call_as_natural_earth(country, record)
    records, shapes = zip(*read_shapes(folder, "ne_10m_admin_1_states_provinces_lakes"), strict=True)
    votes = _towns_inside(shapes, places)
    parts = defaultdict(list)
    for number, shape in enumerate(shapely.coverage_simplify([_polygons(s) for s in shapes], _TOLERANCE)):
        record = records[number]
        same = places.get(record["gn_id"])
        if same and same.kind in (Kind.REGION, Kind.DISTRICT):
            same.lat, same.lon = record["latitude"], record["longitude"]
            if same.code != _MISNAMED:
                call_as_natural_earth(same, record)
                same.name = _english(same, record)
        else:
            same = votes[number].most_common(1)[0][0] if votes[number] else coded.get(record["iso_a2"])
        for area in same.line() if same else ():
            if area.kind in (Kind.COUNTRY, Kind.REGION):
                parts[area].append(shapely.make_valid(shape, method="structure"))
    return {area: _without_specks(shapely.union_all(shapes, grid_size=0.01)) for area, shapes in parts.items()}


def outline_table(outlines: dict[Place, shapely.Geometry]) -> pa.Table:
    drawn = sorted((area.id, _geojson(shape)) for area, shape in outlines.items() if not shape.is_empty)
    return pa.table(list(zip(*drawn, strict=True)), names=["id", "geometry"])


def _english(area: Place, record: dict) -> str:
    """Natural Earth's name, which is easier to read than a romanised one, with the word that tells it from a town."""
    name = record["name_en"] or area.name
    return f"{name} Region" if re.search("(?i)obl[ay]s", area.name) and not re.search("Oblast|Region", name) else name


def _towns_inside(shapes: tuple[shapely.Geometry, ...], places: dict[int, Place]) -> list[Counter[Place]]:
    towns = [place for place in places.values() if place.kind == Kind.TOWN]
    tree = shapely.STRtree(shapely.points([(town.lon, town.lat) for town in towns]))
    votes: list[Counter[Place]] = [Counter() for _ in shapes]
    for shape, town in tree.query(shapes, predicate="contains").T:
        votes[shape][next(area for area in towns[town].line() if area.kind <= Kind.REGION)] += 1
    return votes


def _polygons(shape: shapely.Geometry) -> shapely.MultiPolygon:
    return shapely.MultiPolygon([p for p in shapely.get_parts(shapely.get_parts(shape)) if p.geom_type == "Polygon"])


def _without_specks(shape: shapely.Geometry) -> shapely.MultiPolygon:
    polygons = _polygons(shape).geoms
    least = min(_SMALLEST_ISLAND, max((polygon.area for polygon in polygons), default=0))
    return shapely.MultiPolygon(
        [
            (polygon.exterior, [hole for hole in polygon.interiors if shapely.Polygon(hole).area >= least])
            for polygon in polygons
            if polygon.area >= least
        ]
    )


def _geojson(shape: shapely.MultiPolygon) -> str:
    polygons = [
        [np.round(ring.coords, 2).tolist() for ring in (polygon.exterior, *polygon.interiors)]
        for polygon in shapely.orient_polygons(shape).geoms
    ]
    return json.dumps({"type": "MultiPolygon", "coordinates": polygons}, separators=(",", ":"))
