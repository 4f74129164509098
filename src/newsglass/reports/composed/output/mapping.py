"""Places as circles on the outlines of countries, as SVG."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import orjson
from django.utils.html import escape
from django.utils.safestring import SafeString
from numpy.typing import NDArray

from newsglass.reports.composed.content import Block
from newsglass.reports.composed.output.drawing import linked, picture, tip
from newsglass.reports.geojson import outlines_of

_SIZE = np.array([760, 380])
_LEAST_DEGREES = 12
_LARGEST_RADIUS = 22
_LABELS = 10


def place_map(block: Block, links: Sequence[str]) -> SafeString:
    table = block.table
    assert table
    places = np.array([table.numbers(-1), table.numbers(-2)], np.float64).T
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    stretch = np.array([max(0.5, np.cos(np.radians(middle[1]))), -1])
    scale = (_SIZE / (1.25 * np.maximum(np.ptp(places, axis=0), _LEAST_DEGREES) * abs(stretch))).min()

    def project(points: NDArray[np.float64]) -> NDArray[np.int64]:
        return np.asarray(((points - middle) * stretch * scale + _SIZE / 2).round(), np.int64)

    parts = [f'<path class="land" d="{"".join(_outline(project(ring)) for ring in _rings())}"/>']
    values = np.array(table.numbers(1), np.float64)
    radii = np.maximum(2.5, _LARGEST_RADIUS * np.sqrt(values / values.max()))
    labelled: dict[tuple[int, int], str] = {}
    for at, ((x, y), radius) in enumerate(zip(project(places).tolist(), radii, strict=True)):
        circle = f'<circle class="place" cx="{x}" cy="{y}" r="{radius:.1f}"><title>{tip(table, at, 2)}</title></circle>'
        parts.append(linked(circle, links[at] if links else ""))
        top = round(y - radius - 4)
        if len(labelled) < _LABELS and all(abs(x - a) > 90 or abs(top - b) > 24 for a, b in labelled):
            labelled[x, top] = escape(table.rows[at][0])
    parts += [
        f'<text class="name" x="{x}" y="{y}" text-anchor="middle">{name}</text>' for (x, y), name in labelled.items()
    ]
    return picture(block, _SIZE[0], _SIZE[1], parts)


def _outline(ring: NDArray[np.int64]) -> str:
    """What is out of sight is pressed to just beyond the edge, where most of its points coincide."""
    ring = ring.clip(-2, _SIZE + 2)
    coarse = ring // 2
    ring = ring[np.r_[True, (coarse[1:] != coarse[:-1]).any(axis=1)]]
    return "M" + " ".join(map(str, ring.ravel().tolist())) + "Z" if np.ptp(ring, axis=0).min() > 1 else ""


@cache
def _rings() -> list[NDArray[np.float64]]:
    shapes = [feature["geometry"] for feature in orjson.loads(outlines_of([]))["features"]]
    polygons = [p for s in shapes for p in ([s["coordinates"]] if s["type"] == "Polygon" else s["coordinates"])]
    return [np.array(polygon[0], np.float64) for polygon in polygons]
