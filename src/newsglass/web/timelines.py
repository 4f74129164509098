"""The charts of a selection over time."""

from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urlencode

import polars as pl

from newsglass.reports.timeline import period_unit
from newsglass.reports.translating import translated
from newsglass.reports.wording import field_title
from newsglass.store.once import once
from newsglass.web.charts import Chart, Point
from newsglass.web.formatting import counted, number, percent, span
from newsglass.web.page import ALTERNATIVES, REQUIREMENTS, Option, Page

_PERIOD_DAYS = {"day": 1, "week": 7, "month": 30}
_MOST_COLUMNS = 1500
_MOST_STORY_COLUMNS = 120
_LINES = 5
_MOST_POINTS_ON_A_LINE = 40
# At most this part of the documents, at either end, counts as stray dates.
_STRAY = 0.005
_NOT_SQUEEZED = 0.75
_FEW_DOCUMENTS = 100

Row = dict[str, Any]


@dataclass(frozen=True)
class Timelines:
    page: Page

    def volume(self) -> Chart:
        filters, table = self.page.filters.keys(), self._volume
        measure, measures = self.page.measure("volume")
        # With only dates chosen, every period would be 100% of itself.
        comparable = bool(filters - {"since", "until", "originals"})
        shares = comparable and measure == "share"
        of_outlets = filters & set(ALTERNATIVES) and filters & {"q", *REQUIREMENTS}
        whole = "these outlets’ coverage" if of_outlets else "all coverage"
        search, few = _search(self.page), _few(table) if shares else 0
        points = [
            self._point(search, row, "share" if shares else "documents", [_amount(row, whole, comparable)], few)
            for row in self.drawn(table)
        ]
        caption = _caption(whole, shares, table) + self._left_out()
        switches = [measures, self._by[1]] if comparable else [self._by[1]]
        return Chart("volume", "columns", "Coverage over time", caption, [("", points)], table, shares, switches)

    def course(self, first: date, last: date) -> Chart:
        """The documents of a short run of days, such as a story's."""
        by = next(
            (by for by, days in _PERIOD_DAYS.items() if (last - first).days / days <= _MOST_STORY_COLUMNS), "year"
        )
        table = self.page.selection.timeline(by).filter(pl.col("until") >= first, pl.col("period") <= last)
        search = _search(self.page)
        points = [self._point(search, row, "documents", [_amount(row, "all coverage")]) for row in table.to_dicts()]
        return Chart("volume", "columns", "Timeline", f"Documents per {by}", [("", points)], table)

    def topics(self, topics: pl.DataFrame) -> Chart:
        """A line for each of the first of `topics`."""
        names = dict(topics.head(_LINES).select("id", "name").iter_rows())
        table = self.page.selection.topic_timeline(list(names), by=self.period_of_lines())
        measure, measures = self.page.measure("trends")
        shares = measure == "share"
        whole = "the selection" if self.page.filters else "all coverage"
        value, few = ("share", _few(table)) if shares else ("documents", 0)
        enough = pl.col("period").filter(pl.col("total") >= few)
        inner = table.filter(pl.col("period").is_between(enough.min(), enough.max()))
        series = []
        for topic, name in names.items():
            search, rows = _search(self.page.narrowed("topic", topic)), self.drawn(inner.filter(id=topic))
            series.append((name, [self._point(search, row, value, [name, _amount(row, whole)], few) for row in rows]))
        caption = _caption(whole, shares, table)
        if table["total"].is_between(0, few, closed="none").any():
            caption += ", " + translated("where there are enough documents")
        named = table.with_columns(name=pl.col("id").replace_strict(names, return_dtype=pl.String))
        return Chart("trends", "lines", "Top topics over time", caption, series, named, shares, [measures])

    def field(self) -> Chart | None:
        """One of the numbers that came with the documents, such as views."""
        names = self.page.selection.numeric_fields()
        if not names or not self._window:
            return None
        name, fields = self.page.choose("field", {name: name for name in names}, "field")
        labels = {"sum": "Total", "mean": "Mean", "median": "Median"}
        value, statistics = self.page.choose("statistic", labels, "field")
        table = self.page.selection.field_timeline(name, by=self._by[0])
        search = _search(self.page)
        points = [
            self._point(search, row, value, [f"{labels[value]}: {number(row[value] or 0)}", counted(row["documents"])])
            for row in self.drawn(table)
        ]
        title, caption = f"{field_title(name)} over time", f"{labels[value]} per {period_unit(table)}"
        return Chart("field", "columns", title, caption, [(name, points)], table, switches=[fields, statistics])

    def steps(self) -> dict[str | None, str]:
        """The lengths of period that can be drawn."""
        days = self.page.workspace.select(since=self.page.value("since"), until=self.page.value("until")).days()
        length = (days[1] - days[0]).days if days else 0
        drawable = [by for by, days in _PERIOD_DAYS.items() if length / days <= _MOST_COLUMNS]
        return {by: (by or "auto").capitalize() for by in (None, *drawable)}

    @once
    def _by(self) -> tuple[str | None, list[Option]]:
        return self.page.choose("by", self.steps(), "volume")

    @once
    def _volume(self) -> pl.DataFrame:
        return self.page.selection.timeline(by=self._by[0])

    @once
    def _window(self) -> tuple[date, date] | None:
        """The days that are drawn: all, unless a few stray dates would squeeze the rest into a corner."""
        table = self._volume
        if not table["documents"].sum():
            return None
        counts = pl.col("documents", "total")
        busy = [pl.any_horizontal(counts.cum_sum(reverse=back) > counts.sum() * _STRAY) for back in (False, True)]
        drawn = table.filter(kept | (kept.mean() > _NOT_SQUEEZED) for kept in busy)
        return drawn["period"][0], drawn["until"][-1]

    def drawn(self, table: pl.DataFrame) -> list[Row]:
        if not self._window:
            return []
        return table.filter(pl.col("until") >= self._window[0], pl.col("period") <= self._window[1]).to_dicts()

    def _left_out(self) -> str:
        dated = int(self._volume["documents"].sum())
        undated = self.page.selection.count() - dated
        outside = dated - sum(row["documents"] for row in self.drawn(self._volume))
        missing = {f"{undated:,} undated": undated, f"{outside:,} outside these dates": outside}
        parts = [text for text, count in missing.items() if count]
        return ", " + translated(f"leaving out {' and '.join(parts)}") if parts else ""

    def period_of_lines(self) -> str:
        length = (self._window[1] - self._window[0]).days if self._window else 0
        return next((by for by, days in _PERIOD_DAYS.items() if length / days <= _MOST_POINTS_ON_A_LINE), "year")

    def _point(self, search: str, row: Row, value: str, tip: list[str], few: float = 0) -> Point:
        first, last = row["period"], row["until"]
        faint = bool(few) and 0 < row["total"] < few
        lines = (span(first, last), *tip, *(["Too few documents to rely on"] if faint else []))
        link = f"{search}&{urlencode(self.page.period(first, last))}"
        return Point(first.isoformat(), row[value], link, lines, faint=faint)


def _caption(whole: str, shares: bool, table: pl.DataFrame) -> str:
    unit = period_unit(table)
    return translated(f"Share of {whole} per {unit}" if shares else f"Documents per {unit}")


def _search(page: Page) -> str:
    return page.link("search", since=None, until=None)


def _few(table: pl.DataFrame) -> float:
    """A share of fewer documents than this is chance, and must not tower over those of ordinary periods."""
    ordinary = table.select((pl.col("total") ** 2).sum() / pl.sum("total")).fill_nan(0).item()
    return float(min(_FEW_DOCUMENTS, ordinary / 8))


def _amount(row: Row, whole: str, with_share: bool = True) -> str:
    share = [translated(f"{percent(row['share'])} of {whole}")] if with_share and row["share"] else []
    return ", ".join([counted(row["documents"]), *share])
