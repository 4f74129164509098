"""A report as HTML: inside the web app, as a file that needs nothing else, or as the body of an e-mail."""

import re
from functools import cache
from pathlib import Path
from typing import Any, Literal

from django.template import Context, Engine
from django.utils.safestring import SafeString, mark_safe

from newsglass.reports.composed.content import Block, Edition, Table
from newsglass.reports.composed.output import axes, drawing

Medium = Literal["app", "file", "mail"]

# Mail programs drop SVG, so a course is given as the numbers of its latest periods.
_MAILED_PERIODS = 7
_MAPPED_ROWS = 10
_FOLDER = Path(__file__).parent


def as_article(edition: Edition, medium: Medium = "app") -> SafeString:
    blocks = [_viewed(block, edition, medium) for block in edition.blocks]
    return (
        _engine().get_template("article.html").render(Context({"edition": edition, "blocks": blocks, "medium": medium}))
    )


def as_page(edition: Edition, medium: Medium = "file") -> str:
    # Outside the app each colour is its fallback, since mail programs know no variables.
    style = re.sub(r"var\(--[\w-]+, (#\w+)\)", r"\1", (_FOLDER / "report.css").read_text(encoding="utf-8"))
    context = {"edition": edition, "style": mark_safe(style), "article": as_article(edition, medium)}
    return str(_engine().get_template("page.html").render(Context(context)))


def _viewed(block: Block, edition: Edition, medium: Medium) -> dict[str, Any]:
    table, chart = block.table, block.chart
    entries = [(e, e.link if medium == "app" else e.url or edition.address + e.link) for e in block.entries]
    view: dict[str, Any] = {"block": block, "entries": entries}
    if not table:
        return view
    links, rows, columns = table.links if medium == "app" else (), range(len(table.rows)), len(table.columns)
    kind = chart.kind if chart else ""
    if kind == "map":
        columns -= 2
        rows = rows if block.with_table else rows[:_MAPPED_ROWS]
        if medium != "mail":
            from newsglass.reports.composed.output.mapping import place_map

            view["picture"] = place_map(block, links)
    elif chart and kind != "bars" and medium != "mail":
        view["picture"] = drawing.plot(block, links)
        view["legend"] = [table.columns[at].name for at in chart.values] if kind == "lines" else []
        rows = rows if block.with_table else range(0)
    elif table.columns[0].unit == "date" and not block.with_table and medium == "mail":
        rows = rows[-_MAILED_PERIODS:]
    view["barred"] = barred = kind in ("bars", "map") and medium != "mail"
    view["columns"] = table.columns[:columns]
    view["rows"] = [_row(table, at, columns) | {"link": links[at] if links else ""} for at in rows]
    if chart and barred:
        ends = [0, *axes.drawn_values(block)]
        numbers = [table.numbers(column) for column in chart.values]
        for at, row in zip(rows, view["rows"], strict=True):
            row["bar"] = drawing.bar([values[at] for values in numbers], min(ends), max(ends))
    return view


def _row(table: Table, at: int, columns: int) -> dict[str, Any]:
    (label, _), *cells = [
        (c.shown(cell), c.is_number) for c, cell in zip(table.columns[:columns], table.rows[at], strict=False)
    ]
    return {"label": label, "cells": cells}


@cache
def _engine() -> Engine:
    return Engine(dirs=[str(_FOLDER)], builtins=["django.templatetags.i18n"])
