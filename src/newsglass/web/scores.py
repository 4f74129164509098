"""The charts of a criterion's scores."""

from dataclasses import dataclass
from operator import itemgetter
from typing import Any
from urllib.parse import urlencode

import polars as pl

from newsglass.reports.criteria.tables import ScoreReports
from newsglass.reports.timeline import period_unit
from newsglass.reports.translating import ready_translated
from newsglass.store.once import once
from newsglass.store.records.criteria import Criterion
from newsglass.web.charts import Chart, Point
from newsglass.web.formatting import ENTITY_TYPES, counted, interval, percent, short_place_name, signed, span
from newsglass.web.page import Page
from newsglass.web.timelines import Timelines

_SOURCES = 20
_NAMES = 15
_NAMES_IN_TABLE = 200
_TOPICS_AT_EACH_END = 6
# A mean of fewer scores than this is drawn faintly.
_FEW = 5

Row = dict[str, Any]


@dataclass(frozen=True)
class ScoreCharts:
    page: Page
    criterion: Criterion

    @once
    def reports(self) -> ScoreReports:
        return self.page.selection.scores(self.criterion.id)

    def timeline(self) -> Chart:
        timelines = Timelines(self.page)
        by, periods = self.page.choose("by", timelines.steps(), "timeline")
        table = self.reports.timeline(by)
        search, points = self._search(self.page, since=None, until=None), []
        for row in timelines.drawn(table):
            first, last = row["period"], row["until"]
            link = f"{search}&{urlencode(self.page.period(first, last))}"
            points.append(score_point(first.isoformat(), row, link, span(first, last)))
        caption = f"Mean per {period_unit(table)}, with its 95% interval"
        return Chart("timeline", "band", "Score over time", caption, [("", points)], table, switches=[periods])

    def distribution(self) -> Chart:
        table, name, points = self.reports.distribution(), self.criterion.name, []
        for low, high, documents, share in table.iter_rows():
            within = self.page.narrowed("score", f"{name}>={low:g}")
            within = within.narrowed("score", f"{name}{'<' if high < 1 else '<='}{high:g}")
            tip = (f"{signed(low)} to {signed(high)}", f"{counted(documents)}, {percent(share)}")
            points.append(Point(f"{(low + high) / 2:.2f}", share, self._search(within), tip))
        caption = "Share of the documents that have a score"
        return Chart("distribution", "histogram", "Distribution", caption, [("", points)], table, shares=True)

    def sources(self) -> Chart:
        table = self.reports.by("source")
        points = [
            score_point(row["value"], row, self._search(self.page.narrowed("source", row["value"])))
            for row in _largest(table, _SOURCES)
        ]
        caption = f"{f'The {_SOURCES} largest' if len(table) > _SOURCES else 'Mean scores'}, with 95% intervals"
        return Chart("sources", "intervals", "Outlets", caption, [("", points)], table)

    def topics(self) -> Chart:
        table = self.reports.by("topic")
        rows = table.drop_nulls("score").to_dicts()
        del rows[_TOPICS_AT_EACH_END:-_TOPICS_AT_EACH_END]
        points = [score_point(row["name"], row, self._search(self.page.narrowed("topic", row["id"]))) for row in rows]
        return Chart("topics", "intervals", "Topics", "Highest and lowest, by their documents", [("", points)], table)

    def entities(self, kind: str) -> Chart:
        title = ENTITY_TYPES[kind]
        return self._names(
            kind.lower(), title, self.reports.entities(kind, _NAMES_IN_TABLE), "entity", "that name each"
        )

    def places(self, kind: str, title: str) -> Chart:
        return self._names(kind, title, self.reports.places(kind, _NAMES_IN_TABLE), "about", "about each")

    def heat_map(self) -> Chart:
        table = self.reports.source_by_theme(12, 10)
        series = []
        for (source,), cells in table.group_by("source", maintain_order=True):
            within = self.page.narrowed("source", source)
            links = {theme: self._search(within.narrowed("topic", theme)) for theme in cells["id"]}
            rows = cells.to_dicts()
            series.append((source, [score_point(r["name"], r, links[r["id"]], f"{source}: {r['name']}") for r in rows]))
        caption = f"The largest of each. Faint figures rest on fewer than {_FEW} documents"
        return Chart("heat", "heat", "Outlets by theme", caption, series, table)

    def _names(self, name: str, title: str, table: pl.DataFrame, narrowing: str, relation: str) -> Chart:
        shown = short_place_name if narrowing == "about" else itemgetter("name")
        points = [
            score_point(shown(row), row, self._search(self.page.narrowed(narrowing, row["id"])))
            for row in _largest(table, _NAMES)
        ]
        caption = f"The most frequent, by the documents {relation}"
        return Chart(name, "intervals", title, caption, [("", points)], table)

    def _search(self, page: Page, **changes: object) -> str:
        return page.link("search", sort=f"highest:{self.criterion.name}", **changes)


def _largest(table: pl.DataFrame, count: int) -> list[Row]:
    """The groups with the most scored documents, in the table's order."""
    return table.drop_nulls("score").filter(pl.col("documents").rank("ordinal", descending=True) <= count).to_dicts()


def summary_chart(page: Page) -> Chart:
    """The selection's score on every criterion."""
    points, rows = [], []
    for criterion in page.criteria:
        row = page.selection.scores(criterion.id).overall().row(0, named=True)
        if row["score"] is not None:
            rows.append({"criterion": criterion.name, **row})
            points.append(score_point(ready_translated(criterion.name), row, page.link("criterion", criterion.id)))
    return Chart(
        "scores",
        "intervals",
        "Scores",
        "Means of these documents, with 95% intervals",
        [("", points)],
        pl.DataFrame(rows),
    )


def score_point(label: str, row: Row, link: str, title: str = "") -> Point:
    figures = f"{signed(row['score'])} {interval(row)}" if row["score"] is not None else "No score"
    tip = (title or label, figures.strip(), f"{counted(row['documents'])} scored")
    faint = row["documents"] < _FEW
    return Point(label, row["score"], link, tip, signed(row["score"]), faint, low=row["low"], high=row["high"])
