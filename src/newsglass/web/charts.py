"""A chart as a page carries it: points that each open their documents, and the table behind them.

static/charts.js turns the description into a Plotly figure.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from newsglass.web.page import Option


@dataclass(frozen=True)
class Point:
    label: str
    value: float | None
    link: str
    tip: tuple[str, ...]
    text: str = ""
    faint: bool = False
    id: str = ""
    parent: str = ""


@dataclass(frozen=True)
class Chart:
    name: str
    kind: Literal["columns", "lines", "bars", "treemap"]
    title: str
    caption: str
    series: Sequence[tuple[str, Sequence[Point]]]
    table: pl.DataFrame
    shares: bool = False
    switches: Sequence[Sequence[Option]] = ()

    def __bool__(self) -> bool:
        return any(points for _, points in self.series)

    def description(self) -> Mapping[str, Any]:
        series = [{"name": name, "points": [vars(point) for point in points]} for name, points in self.series]
        return {name: getattr(self, name) for name in ("name", "kind", "title", "caption", "shares")} | {
            "series": series
        }

    def bars(self) -> list[tuple[Point, int]]:
        """Each point with its length, in thousandths of the longest."""
        points = self.series[0][1]
        longest = max(point.value or 0 for point in points) or 1
        return [(point, round(1000 * (point.value or 0) / longest)) for point in points]
