"""The outlines of countries and regions."""

from collections.abc import Iterable
from functools import cache

from newsglass.places.gazetteer import DATA, read_arrow


def outlines(ids: Iterable[int]) -> dict[int, str]:
    """The GeoJSON geometry, as text, of those places that have one."""
    known = _all_outlines()
    return {place: known[place] for place in ids if place in known}


@cache
def _all_outlines() -> dict[int, str]:
    table = read_arrow(DATA / "outlines.arrow")
    return dict(zip(table["id"].to_pylist(), table["geometry"].to_pylist(), strict=True))
