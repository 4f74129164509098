"""The charts that compare topics, sources and words."""

from collections.abc import Callable
from typing import Any

import polars as pl

from newsglass.reports.wording import field_title
from newsglass.store.records.topics import Topic
from newsglass.web.charts import Chart, Point
from newsglass.web.formatting import ENTITY_TYPES, counted, level_noun, number, percent, span
from newsglass.web.page import Page

_BARS = 10
_WORDS = 15
_COMPANIONS = 200


def top_topics_chart(page: Page, topics: pl.DataFrame, title: str = "Top topics", bars: int = _BARS) -> Chart:
    return _ranking(page, "topics", title, topics, bars, lambda row: (row["name"], page.link("topic", row["id"])))


def sources_chart(page: Page) -> Chart:
    def describe(row: dict[str, Any]) -> tuple[str, str]:
        return row["value"], page.narrowed("source", row["value"]).link("search")

    return _ranking(page, "sources", "Sources", page.selection.facet("source"), _BARS, describe)


def plugin_chart(page: Page, field: str) -> Chart:
    def describe(row: dict[str, Any]) -> tuple[str, str]:
        return row["value"], page.narrowed("category", f"{field}:{row['value']}").link("search")

    return _ranking(page, f"plugin-{field}", field_title(field), page.selection.facet(field), _BARS, describe)


def companions_chart(page: Page, entity: int, kind: str) -> Chart:
    """The entities of one type that the page's documents mention beside this one."""

    def describe(row: dict[str, Any]) -> tuple[str, str]:
        return row["name"], page.narrowed("entity", row["id"]).link("search")

    table = page.selection.entities(kind, limit=_COMPANIONS + 1).filter(pl.col("id") != entity)
    return _ranking(page, kind.lower(), f"With {ENTITY_TYPES[kind].lower()}", table, _BARS, describe)


def rising_chart(page: Page) -> Chart:
    table = page.selection.rising()
    points = [
        Point(
            label=row["name"],
            value=row["share"] - row["previous_share"],
            link=page.narrowed("topic", row["id"]).link("search", **page.period(row["since"], row["until"])),
            tip=(row["name"], f"{counted(row['documents'])} in {span(row['since'], row['until'])}"),
            text=f"{percent(row['previous_share'])} → {percent(row['share'])}",
        )
        for row in table.head(_BARS).iter_rows(named=True)
    ]
    points.sort(key=lambda point: -(point.value or 0))
    caption = f"{span(table['since'][0], table['until'][0])}, against the time before" if points else ""
    return Chart("rising", "bars", "Rising topics", caption, [("Rise", points)], table, shares=True)


def words_chart(page: Page, topic: Topic) -> Chart:
    table = pl.DataFrame({"word": topic.words, "weight": topic.weights})
    points = [
        Point(word, weight, page.link("search", q=_with_word(page.query, word)), (word,), percent(weight))
        for word, weight in table.head(_WORDS).iter_rows()
    ]
    return Chart(
        "words", "bars", "Words", f"Weight in the {level_noun(topic.level)}", [("Words", points)], table, shares=True
    )


def themes_chart(page: Page, themes: pl.DataFrame, topics: pl.DataFrame) -> Chart:
    table = pl.concat([themes, topics]).filter(pl.col("documents") > 0)
    points = [
        Point(
            label=row["name"],
            value=row["documents"],
            link=page.link("topic", row["id"]),
            tip=(row["name"], f"{counted(row['documents'])}, {percent(row['share'])}"),
            id=str(row["id"]),
            parent=str(row["parent"] or ""),
        )
        for row in table.iter_rows(named=True)
    ]
    caption = "Each topic's area is its share of the documents"
    return Chart("themes", "treemap", "Map of themes", caption, [("Themes", points)], table)


def _ranking(
    page: Page,
    name: str,
    title: str,
    table: pl.DataFrame,
    bars: int,
    describe: Callable[[dict[str, Any]], tuple[str, str]],
) -> Chart:
    measure, measures = page.measure(name)
    shares = measure == "share"
    points = []
    for row in table.filter(pl.col("documents") > 0).head(bars).iter_rows(named=True):
        label, link = describe(row)
        value, text = (row["share"], percent(row["share"])) if shares else (row["documents"], number(row["documents"]))
        points.append(Point(label, value, link, (label, f"{counted(row['documents'])}, {percent(row['share'])}"), text))
    caption = "Share of documents" if shares else "Documents"
    return Chart(name, "bars", title, caption, [(title, points)], table, shares, [measures])


def _with_word(query: str, word: str) -> str:
    phrase = word if word.isalnum() else f'"{word}"'
    return f"({query}) {phrase}" if query else phrase
