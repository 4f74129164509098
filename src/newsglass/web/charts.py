"""A chart as a page carries it: points that each open their documents, and the table behind them.

static/charts.js turns the description into a Plotly figure.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from newsglass.reports.translating import translated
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
    # The ends of the value's interval.
    low: float | None = None
    high: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "tip", tuple(line if line == self.label else translated(line) for line in self.tip))


@dataclass(frozen=True)
class Ruler:
    """An axis from `least` to `most`, with the places of zero and of each point's interval as percentages."""

    least: float
    most: float
    zero: str
    marks: list[tuple[Point, list[str]]]


@dataclass(frozen=True)
class Chart:
    name: str
    kind: Literal["columns", "lines", "bars", "treemap", "band", "histogram", "intervals", "heat"]
    title: str
    caption: str
    series: Sequence[tuple[str, Sequence[Point]]]
    table: pl.DataFrame
    shares: bool = False
    switches: Sequence[Sequence[Option]] = ()

    def __post_init__(self) -> None:
        for name in ("title", "caption"):
            object.__setattr__(self, name, translated(getattr(self, name)))

    def __bool__(self) -> bool:
        return any(points for _, points in self.series)

    def description(self) -> Mapping[str, Any]:
        series = [{"name": name, "points": [vars(point) for point in points]} for name, points in self.series]
        return {name: getattr(self, name) for name in ("name", "kind", "title", "caption", "shares")} | {
            "series": series
        }

    def ruler(self) -> Ruler:
        points = self.series[0][1]
        ends = [0, *(value or 0 for point in points for value in (point.low, point.value, point.high))]
        least, most = min(ends), max(ends)

        def place(value: float | None) -> str:
            return f"{((value or 0) - least) / (most - least or 1):.2%}"

        marks = [(p, [place(p.value if end is None else end) for end in (p.low, p.value, p.high)]) for p in points]
        return Ruler(least, most, place(0), marks)

    def bars(self) -> list[tuple[Point, int]]:
        """Each point with its length, in thousandths of the longest."""
        points = self.series[0][1]
        longest = max(point.value or 0 for point in points) or 1
        return [(point, round(1000 * (point.value or 0) / longest)) for point in points]
