"""The map of a selection as a page carries it. static/map.js draws it, and the table beside it."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import polars as pl

from newsglass.places.lookup import full_name
from newsglass.web.formatting import counted, span
from newsglass.web.page import REQUIREMENTS, Option, Page

_KINDS = {"town": "Towns", "region": "Regions", "country": "Countries"}
_COUNTED = {"about": "Main place", "place": "Any mention"}
_MOST_PLACES = 1500
_MOST_STEPS = 400
_PERIOD_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_COUNTS = ("documents", "total", "previous")


@dataclass(frozen=True)
class Map:
    page: Page

    @cached_property
    def places(self) -> pl.DataFrame:
        return self.page.selection.places(self._kind[0], mentioned=self._filter[0] == "place")

    @cached_property
    def timeline(self) -> pl.DataFrame:
        return self.page.selection.place_timeline(self._kind[0], self._by[0], mentioned=self._filter[0] == "place")

    @property
    def title(self) -> str:
        return _KINDS[self._kind[0]]

    @property
    def caption(self) -> str:
        verb = "about" if self._filter[0] == "about" else "that name"
        return {
            "count": f"Documents {verb} each {self._kind[0]}",
            "share": f"The selection’s share of all documents {verb} each {self._kind[0]}",
            "growth": f"Documents {verb} each {self._kind[0]}, against the period before",
        }[self._measure[0]]

    def summary(self) -> str:
        placed = self.page.selection.places("country")["documents"].sum()
        shown = f"; the first {_MOST_PLACES:,} places are drawn" if len(self.places) > _MOST_PLACES else ""
        return f"{placed:,} of {counted(self.page.selection.count())} are about a country or a place in one{shown}"

    def switches(self) -> list[list[Option]]:
        return [self._kind[1], self._measure[1], self._filter[1]]

    def periods(self) -> list[Option]:
        return self._by[1] if len(self._steps) else []

    def description(self) -> dict[str, Any]:
        places = self.places.head(_MOST_PLACES).with_row_index("place")
        dated = self.timeline.join(places.select("id", "place"), on="id", maintain_order="left")
        counts = dated.partition_by("period", as_dict=True)
        whole = places.with_columns(previous=None)
        steps = [self._step(row, counts.get((row["period"],), dated.clear())) for row in self._steps.to_dicts()]

        return {
            "name": "map",
            "kind": "map",
            "title": self.title,
            "caption": self.caption,
            "level": self._kind[0],
            "measure": self._measure[0],
            "places": [
                {name: place[name] for name in ("id", "name", "lat", "lon", "country")} | {"label": full_name(place)}
                for place in places.iter_rows(named=True)
            ],
            "steps": [{"label": "The whole period", "counts": whole.select("place", *_COUNTS).rows()}, *steps],
            "search": self.page.link("search"),
            "filter": self._filter[0],
            "outlines": self.page.link("outlines", **dict.fromkeys(self.page.filters)),
        }

    def _step(self, row: dict[str, Any], counts: pl.DataFrame) -> dict[str, Any]:
        first, last = row["period"], row["until"]
        # A period that the documents only reach into would look like a collapse of coverage.
        partial = bool(self._days and (first < self._days[0] or last > self._days[1]))
        return {
            "label": span(first, last) + (" (in part)" if partial else ""),
            "at": first.isoformat(),
            "partial": partial,
            "dates": urlencode(self.page.period(first, last)),
            "counts": counts.select("place", *_COUNTS).rows(),
        }

    @cached_property
    def _steps(self) -> pl.DataFrame:
        return self.page.selection.timeline(self._by[0]).filter(pl.col("total") > 0)

    @cached_property
    def _days(self) -> tuple[date, date] | None:
        return self.page.workspace.select(since=self.page.value("since"), until=self.page.value("until")).days()

    @cached_property
    def _kind(self) -> tuple[str, list[Option]]:
        return self.page.choose("level", _KINDS)

    @cached_property
    def _filter(self) -> tuple[str, list[Option]]:
        return self.page.choose("counted", _COUNTED)

    @cached_property
    def _measure(self) -> tuple[str, list[Option]]:
        labels = {"count": "Count"}
        # With only dates chosen, every place would be 100% of itself.
        if self.page.filters.keys() - {"since", "until"}:
            # Heat adds up, which shares do not, so towns start with counts.
            is_subject = self._kind[0] != "town" and self.page.filters.keys() & {"q", *REQUIREMENTS} - _COUNTED.keys()
            labels = {"share": "Share"} | labels if is_subject else labels | {"share": "Share"}
        return self.page.choose("measure", labels | ({"growth": "Growth"} if len(self._steps) > 1 else {}))

    @cached_property
    def _by(self) -> tuple[str | None, list[Option]]:
        length = (self._days[1] - self._days[0]).days if self._days else 0
        usable = [by for by, days in _PERIOD_DAYS.items() if 1 <= length / days <= _MOST_STEPS]
        return self.page.choose("by", {by: (by or "auto").capitalize() for by in (None, *usable)})
