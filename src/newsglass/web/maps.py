"""The map of a selection as a page carries it. static/map.js draws it, and the table beside it."""

from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urlencode

import polars as pl

from newsglass.reports.criteria.tables import ScoreReports
from newsglass.reports.translating import ready_translated, translated
from newsglass.store.once import once
from newsglass.web.formatting import counted, place_name, short_place_name, span
from newsglass.web.page import REQUIREMENTS, Option, Page

_KINDS = {"town": "Towns", "region": "Regions", "country": "Countries"}
_COUNTED = {"about": "Main place", "place": "Any mention"}
_MOST_PLACES = 1500
_MOST_STEPS = 400
_PERIOD_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_COUNTS = ("documents", "total", "previous")
_SCORES = ("score", "low", "high")


@dataclass(frozen=True)
class Map:
    page: Page

    @once
    def places(self) -> pl.DataFrame:
        kind, mentioned = self._kind[0], self._filter[0] == "place"
        table = self.page.selection.places(kind, mentioned=mentioned)
        if not self._scores:
            return table
        return _with_scores(table, self._scores.places(kind, mentioned=mentioned), ["id"])

    @once
    def timeline(self) -> pl.DataFrame:
        kind, by, mentioned = self._kind[0], self._by[0], self._filter[0] == "place"
        table = self.page.selection.place_timeline(kind, by, mentioned=mentioned)
        if not self._scores:
            return table
        return _with_scores(table, self._scores.place_timeline(kind, by, mentioned=mentioned), ["id", "period"])

    @property
    def title(self) -> str:
        return _KINDS[self._kind[0]]

    @property
    def caption(self) -> str:
        verb = "about" if self._filter[0] == "about" else "that name"
        if self._scores:
            return f"Mean score on {self._scores.criterion.name} of the documents {verb} each {self._kind[0]}"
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

    def criteria(self) -> list[Option]:
        return self._criterion[1] if self._scores else []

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
            "title": translated(self.title),
            "caption": translated(self.caption),
            "level": self._kind[0],
            "measure": self._measure[0],
            "ends": self._ends(),
            "places": [_described(place) for place in places.iter_rows(named=True)],
            "steps": [{"label": translated("The whole period"), "counts": self._figures(whole)}, *steps],
            "search": self.page.link("search"),
            "filter": self._filter[0],
            "outlines": self.page.link("outlines", **dict.fromkeys(self.page.filters)),
        }

    def _step(self, row: dict[str, Any], counts: pl.DataFrame) -> dict[str, Any]:
        first, last = row["period"], row["until"]
        # A period that the documents only reach into would look like a collapse of coverage.
        partial = bool(self._days and (first < self._days[0] or last > self._days[1]))
        return {
            "label": span(first, last) + (translated(" (in part)") if partial else ""),
            "at": first.isoformat(),
            "partial": partial,
            "dates": urlencode(self.page.period(first, last)),
            "counts": self._figures(counts),
        }

    def _figures(self, table: pl.DataFrame) -> list[tuple[Any, ...]]:
        return table.select("place", *_COUNTS, *(("scored", *_SCORES) if self._scores else ())).rows()

    def _ends(self) -> dict[str, Any] | None:
        """Where a criterion's scale begins, and what its ends are called."""
        if not self._scores:
            return None
        criterion = self._scores.criterion
        return {
            "least": criterion.least,
            "low": ready_translated(criterion.low),
            "high": ready_translated(criterion.high),
        }

    @once
    def _scores(self) -> ScoreReports | None:
        return self.page.selection.scores(int(self._criterion[0])) if self._measure[0] == "score" else None

    @once
    def _criterion(self) -> tuple[str, list[Option]]:
        return self.page.choose("criterion", {str(criterion.id): criterion.name for criterion in self.page.criteria})

    @once
    def _steps(self) -> pl.DataFrame:
        return self.page.selection.timeline(self._by[0]).filter(pl.col("total") > 0)

    @once
    def _days(self) -> tuple[date, date] | None:
        return self.page.workspace.select(since=self.page.value("since"), until=self.page.value("until")).days()

    @once
    def _kind(self) -> tuple[str, list[Option]]:
        return self.page.choose("level", _KINDS)

    @once
    def _filter(self) -> tuple[str, list[Option]]:
        return self.page.choose("counted", _COUNTED)

    @once
    def _measure(self) -> tuple[str, list[Option]]:
        labels = {"count": "Count"}
        # With only dates chosen, every place would be 100% of itself.
        if self.page.filters.keys() - {"since", "until"}:
            # Heat adds up, which shares do not, so towns start with counts.
            is_subject = self._kind[0] != "town" and self.page.filters.keys() & {"q", *REQUIREMENTS} - _COUNTED.keys()
            labels = {"share": "Share"} | labels if is_subject else labels | {"share": "Share"}
        labels |= {"growth": "Growth"} if len(self._steps) > 1 else {}
        return self.page.choose("measure", labels | ({"score": "Score"} if self.page.criteria else {}))

    @once
    def _by(self) -> tuple[str | None, list[Option]]:
        length = (self._days[1] - self._days[0]).days if self._days else 0
        usable = [by for by, days in _PERIOD_DAYS.items() if 1 <= length / days <= _MOST_STEPS]
        return self.page.choose("by", {by: (by or "auto").capitalize() for by in (None, *usable)})


def _described(place: dict[str, Any]) -> dict[str, Any]:
    names = {"name": short_place_name(place), "label": place_name(place)}
    return {key: place[key] for key in ("id", "lat", "lon", "country")} | names


def _with_scores(table: pl.DataFrame, scores: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """`scored` is how many of the documents have a score."""
    wanted = scores.select(*keys, pl.col("documents").alias("scored"), *_SCORES)
    return table.join(wanted, on=keys, how="left", maintain_order="left")
