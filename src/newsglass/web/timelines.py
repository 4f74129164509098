"""The charts of a selection over time."""

from typing import Any
from urllib.parse import urlencode

import polars as pl

from newsglass.web.charts import Chart, Point
from newsglass.web.formatting import counted, number, percent, span
from newsglass.web.page import ALTERNATIVES, REQUIREMENTS, Option, Page

_LINES = 5
_PERIOD_DAYS = {"day": 1, "week": 7, "month": 30}
_MOST_POINTS = 1500


def volume_chart(page: Page) -> Chart:
    by, periods = _period(page)
    table = page.selection.timeline(by=by)
    measure, measures = page.measure("volume")
    # With only dates chosen, every period would be 100% of itself.
    comparable = bool(page.filters.keys() - {"since", "until"})
    shares = comparable and measure == "share"
    narrow = page.filters.keys() & set(ALTERNATIVES) and page.filters.keys() & {"q", *REQUIREMENTS}
    whole = "these outlets’ coverage" if narrow else "all coverage"
    search = page.link("search", since=None, until=None)
    points = [
        _point(page, search, row, "share" if shares else "documents", _amount(row, whole if comparable else ""))
        for row in table.iter_rows(named=True)
    ]
    caption = f"{f'Share of {whole}' if shares else 'Documents'} per {_unit(table)}"
    if undated := page.selection.count() - int(table["documents"].sum()):
        caption += f", leaving out {number(undated)} undated"
    switches = [measures, periods] if comparable else [periods]
    return Chart("volume", "columns", "Coverage over time", caption, [("Coverage", points)], table, shares, switches)


def topics_chart(page: Page, topics: pl.DataFrame) -> Chart:
    """A line for each of the first of `topics`."""
    names = dict(topics.head(_LINES).select("id", "name").iter_rows())
    table = page.selection.topic_timeline(list(names), by=_period(page)[0])
    measure, measures = page.measure("trends")
    whole = "the selection" if page.filters else "all coverage"
    series = []
    for topic, name in names.items():
        search = page.narrowed("topic", topic).link("search", since=None, until=None)
        rows = table.filter(id=topic).iter_rows(named=True)
        value = "share" if measure == "share" else "documents"
        series.append((name, [_point(page, search, row, value, name, _amount(row, whole)) for row in rows]))
    caption = f"{f'Share of {whole}' if measure == 'share' else 'Documents'} per {_unit(table)}"
    named = table.with_columns(name=pl.col("id").replace_strict(names, return_dtype=pl.String))
    return Chart("trends", "lines", "Top topics over time", caption, series, named, measure == "share", [measures])


def field_chart(page: Page) -> Chart | None:
    """One of the numbers that came with the documents, such as views."""
    names = page.selection.numeric_fields()
    if not names:
        return None
    name, fields = page.choose("field", {name: name for name in names}, "field")
    labels = {"sum": "Total", "mean": "Mean", "median": "Median"}
    statistic, statistics = page.choose("statistic", labels, "field")
    table = page.selection.field_timeline(name, by=_period(page)[0])
    search = page.link("search", since=None, until=None)
    points = [
        _point(
            page,
            search,
            row,
            statistic,
            f"{labels[statistic]}: {number(row[statistic] or 0)}",
            counted(row["documents"]),
        )
        for row in table.iter_rows(named=True)
        if row["documents"]
    ]
    caption = f"{labels[statistic]} per {_unit(table)}"
    title = f"{name[:1].upper()}{name[1:]} over time"
    return Chart("field", "columns", title, caption, [(name, points)], table, switches=[fields, statistics])


def _period(page: Page) -> tuple[str | None, list[Option]]:
    drawable = {by: by.capitalize() for by, days in _PERIOD_DAYS.items() if page.days / days <= _MOST_POINTS}
    return page.choose("by", {None: "Auto", **drawable}, "volume")


def _unit(table: pl.DataFrame) -> str:
    longest = table.select((pl.col("until") - pl.col("period")).dt.total_days().max()).item() or 0
    return "day" if longest < 1 else "week" if longest < 7 else "month" if longest < 31 else "year"


def _amount(row: dict[str, Any], whole: str) -> str:
    return counted(row["documents"]) + (f", {percent(row['share'])} of {whole}" if whole and row["share"] else "")


def _point(page: Page, search: str, row: dict[str, Any], value: str, *tip: str) -> Point:
    first, last = row["period"], row["until"]
    link = f"{search}&{urlencode(page.period(first, last))}"
    return Point(first.isoformat(), row[value], link, (span(first, last), *tip))
