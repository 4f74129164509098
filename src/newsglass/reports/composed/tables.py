"""The options and the shapes of block that many sections share."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, Literal

import polars as pl

from newsglass.reports.composed.content import Block, Chart, Column, Table, Unit
from newsglass.reports.composed.kinds import Option, Subject
from newsglass.reports.timeline import period_unit

Row = dict[str, Any]

LIMIT = Option("limit", "How many", "number", default=10)
BY = Option("by", "Count by", choices={by: by.capitalize() for by in ("auto", "day", "week", "month", "year")})
MEASURE = Option("measure", "Show", choices={"share": "Shares", "count": "Counts"})
DOCUMENTS = {"documents": Column("Documents", "count")}
SHARES = {"share": Column("Share", "share"), **DOCUMENTS}

_MOST_PERIODS = 1500
_MOST_POINTS_ON_A_LINE = 40


def table_of(frame: pl.DataFrame, columns: Mapping[str, Column], link: Callable[[Row], str] | None = None) -> Table:
    cells = frame.select(list(columns)).with_columns(pl.col(pl.Date).cast(pl.String))
    return Table(tuple(columns.values()), tuple(cells.rows()), tuple(map(link, frame.to_dicts())) if link else ())


def ranking(title: str, caption: str, table: Table) -> Block:
    """Bars for the second column, if there is anything to compare."""
    return Block(title, caption, table=table, chart=Chart("bars", (1,)) if len(table.rows) > 1 else None)


def step(by: str) -> str | None:
    return None if by == "auto" else by


def step_of_lines(subject: Subject, by: str) -> str:
    first, last = subject.selection.days() or (date.min, date.min)
    lengths = {"day": 1, "week": 7, "month": 30}
    fitting = (name for name, days in lengths.items() if (last - first).days / days <= _MOST_POINTS_ON_A_LINE)
    return step(by) or next(fitting, "year")


def course(
    subject: Subject,
    title: str,
    what: str,
    frame: pl.DataFrame,
    columns: Mapping[str, Column],
    kind: Literal["columns", "lines"] = "columns",
    drawn: int = 1,
) -> Block:
    """A chart of the first `drawn` columns over the frame's periods. `what` begins the caption."""
    by, since, until = period_unit(frame), subject.period.since or date.min, subject.period.until or date.max

    def link(row: Row) -> str:
        return subject.link("/search", since=max(row["period"], since), until=min(row["until"], until))

    table = table_of(frame.tail(_MOST_PERIODS), {"period": Column(by.capitalize(), "date"), **columns}, link)
    parts = (f"{what} per {by}", str(subject.period), "the latest periods only" * (len(frame) > _MOST_PERIODS))
    return Block(title, ", ".join(filter(None, parts)), table=table, chart=Chart(kind, tuple(range(1, drawn + 1)), by))


def lines(
    subject: Subject, title: str, what: str, frame: pl.DataFrame, names: Mapping[int, str], shares: bool
) -> Block:
    """A line for each of the frame's `id`."""
    if frame.is_empty():
        return Block(title)
    unit: Unit = "share" if shares else "count"
    wide = frame.pivot("id", index=["period", "until"], values="share" if shares else "documents")
    columns = {str(id_): Column(name, unit) for id_, name in names.items()}
    return course(subject, title, what if shares else "Documents", wide, columns, "lines", len(names))
