"""How much was published, when and by whom."""

from dataclasses import replace
from datetime import date

import polars as pl

from newsglass.reports.composed.content import Block, Column, Figure
from newsglass.reports.composed.kinds import Choices, Option, Subject, section
from newsglass.reports.composed.period import Period, day_of
from newsglass.reports.composed.tables import (
    BY,
    DOCUMENTS,
    LIMIT,
    MEASURE,
    SHARES,
    course,
    lines,
    ranking,
    step,
    step_of_lines,
    table_of,
)
from newsglass.reports.numbers import numeric_fields
from newsglass.reports.saved_selections import SavedSelections
from newsglass.reports.scope import Scope
from newsglass.reports.selection import Selection
from newsglass.reports.wording import counted, field_title, language_name, percent
from newsglass.store.records.owning import Asker

_FACETS = {
    "source": "Sources",
    "group": "Groups of sources",
    "author": "Authors",
    "tag": "Tags",
    "language": "Languages",
    "category": "Categories",
}
_STATISTICS = {"sum": "Total", "mean": "Mean", "median": "Median"}


@section("summary", "Key figures")
def summary(subject: Subject) -> Block:
    now, before = _figures(subject.scope), subject.period.before()
    earlier = subject.during(*before) if before and _is_covered(subject, before[0]) else None
    then = _figures(earlier) if earlier and earlier.coverage.any() else None
    figures = [Figure(name, value, "count", _change(value, then[name]) if then else "") for name, value in now.items()]
    if subject.scope.count < (whole := int(subject.scope.coverage.sum())):
        was = f"{percent(earlier.count / earlier.coverage.sum())} before" if earlier and then else ""
        figures.insert(1, Figure("Share of coverage", subject.scope.count / whole, "share", was))
    caption = f"Compared with {Period(before[0], day_of(before[1]))}" if before and then else ""
    return Block("Key figures", caption, figures=tuple(figures))


@section("text", "Your own text", Option("text", "Text", "text"))
def own_text(subject: Subject, text: str) -> Block:
    return Block("", text="\n".join(text.splitlines()))


@section("timeline", "Coverage over time", MEASURE, BY)
def timeline(subject: Subject, measure: str, by: str) -> Block:
    subject = subject.over_time()
    frame = subject.selection.timeline(step(by))
    if not frame["documents"].sum():
        return Block("Coverage over time")
    # Without a subject, every period would be 100% of itself.
    if measure == "share" and (frame["documents"] < frame["total"]).any():
        return course(subject, "Coverage over time", "Share of coverage", frame, SHARES)
    return course(subject, "Coverage over time", "Documents", frame, DOCUMENTS)


def _saved(scope: Scope) -> Choices:
    return {str(saved.id): saved.name for saved in SavedSelections(scope.snapshot.corpus, Asker(scope.expert)).all()}


@section(
    "voice", "Share of voice", Option("selections", "Saved selections", "choices", _saved), MEASURE, BY, stored=False
)
def voice(subject: Subject, selections: list[str], measure: str, by: str) -> Block:
    totals, longer = subject.selection.compare(*selections), subject.over_time()
    frame = longer.selection.compare_timeline(*selections, by=step_of_lines(longer, by))
    names = dict(totals.select("id", "name").iter_rows())
    block = lines(longer, "Share of voice", "Share of voice", frame, names, measure == "share")
    if longer.period != subject.period:
        block = replace(block, caption=f"Totals for {subject.period}. {block.caption}")
    figures = (Figure(row["name"], row["share"], "share", counted(row["documents"])) for row in totals.to_dicts())
    return replace(block, figures=tuple(figures))


def _facets(scope: Scope) -> Choices:
    return _FACETS | {name: field_title(name) for name in scope.snapshot.plugin_facets}


@section("sources", "Sources, authors, tags or categories", Option("facet", "List", choices=_facets), LIMIT)
def sources(subject: Subject, facet: str, limit: int) -> Block:
    frame = subject.selection.facet(facet).head(limit)
    names = pl.Series([language_name(v) if facet == "language" else v for v in frame["value"]], dtype=pl.String)
    columns = {"name": Column(field_title(facet)), **SHARES}
    by, prefix = (facet, "") if facet in _FACETS else ("category", f"{facet}:")
    table = table_of(
        frame.with_columns(name=names), columns, lambda row: subject.link("/search", **{by: prefix + row["value"]})
    )
    return ranking(_facets(subject.scope)[facet], "Share of documents", table)


@section(
    "field",
    "A numeric field over time",
    Option("field", "Numeric field", choices=lambda scope: {name: name for name in numeric_fields(scope)}),
    Option("statistic", "Statistic", choices=_STATISTICS),
    BY,
)
def numeric_field(subject: Subject, field: str, statistic: str, by: str) -> Block:
    subject, label = subject.over_time(), _STATISTICS[statistic]
    frame = subject.selection.field_timeline(field, step(by))
    columns = {statistic: Column(label, "number"), **DOCUMENTS}
    return course(subject, f"{field_title(field)} over time", label, frame, columns)


def _figures(scope: Scope) -> dict[str, int]:
    selection = Selection(scope)
    reprints = scope.snapshot.stories["reprint_of"].filter(scope.mask).count()
    sources, stories = len(selection.facet("source")), selection.count_stories(1)
    return {"Documents": scope.count, "Sources": sources, "Stories": stories, "Reprints": reprints}


def _is_covered(subject: Subject, day: date) -> bool:
    """A period that begins before the corpus does would make any other look like growth."""
    return bool((subject.snapshot.documents["day"] <= day).any())


def _change(now: int, then: int) -> str:
    if now == then:
        return "no change"
    return f"{now / then - 1:+.0%} from {then:,}".replace("-", "−") if then else "none before"
