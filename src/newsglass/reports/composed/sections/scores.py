"""Scores on criteria, and the tone towards an entity."""

from dataclasses import replace

import polars as pl

from newsglass.reports.composed.content import Block, Chart, Column, Figure
from newsglass.reports.composed.kinds import Option, Subject, section
from newsglass.reports.composed.sections.names import TYPE, with_full_names
from newsglass.reports.composed.tables import BY, DOCUMENTS, LIMIT, SHARES, course, ranking, step, table_of
from newsglass.reports.criteria.tables import ScoreReports
from newsglass.reports.wording import ENTITY_TYPES, counted, signed
from newsglass.store.accounts.roles import Permission

_CRITERION = Option(
    "criterion", "Criterion", choices=lambda scope: {str(c.id): c.name for c in scope.criteria.values()}
)
_PLACES = ("country", "region", "town")
_GROUPS = {by: by.capitalize() for by in ("source", "group", "author", "tag", "topic", "theme", *_PLACES)}
_ENTITY = Option("entity", "Name or id of the entity", "line")
_SCORES = {
    "score": Column("Score", "score"),
    "low": Column("95% from", "score"),
    "high": Column("95% to", "score"),
    **DOCUMENTS,
}
_THEMES = 6


@section("score", "A criterion over time", _CRITERION, BY)
def score(subject: Subject, criterion: str, by: str) -> Block:
    longer = subject.over_time()
    return _course(longer, _scores(subject, criterion), _scores(longer, criterion), by)


@section("criteria", "All criteria")
def all_criteria(subject: Subject) -> Block:
    known = subject.scope.criteria.values()
    means = [subject.selection.scores(c.id).overall().with_columns(id=c.id, name=pl.lit(c.name)) for c in known]
    if not means:
        return Block("Scores")
    columns = {"name": Column("Criterion"), **_SCORES}
    table = table_of(pl.concat(means).drop_nulls("score"), columns, lambda row: subject.link(f"/criteria/{row['id']}"))
    return ranking("Scores", "Means of these documents", table)


@section("scores", "A criterion by source, topic or place", _CRITERION, Option("by", "By", choices=_GROUPS), LIMIT)
def scores(subject: Subject, criterion: str, by: str, limit: int) -> Block:
    reports = _scores(subject, criterion)
    frame = with_full_names(reports.places(by, limit)) if by in _PLACES else reports.by(by, limit)
    return _ranked(subject, reports, frame, by, "about" if by in _PLACES else "topic" if by == "theme" else by)


@section("entity-scores", "A criterion by person or organisation", _CRITERION, TYPE, LIMIT, needs=Permission.ENTITIES)
def entity_scores(subject: Subject, criterion: str, type: str, limit: int) -> Block:
    reports = _scores(subject, criterion)
    block = _ranked(subject, reports, reports.entities(type, limit), "name", "entity")
    return replace(block, title=f"{_name(reports)}: {ENTITY_TYPES[type].lower()}")


@section("distribution", "A criterion’s distribution", _CRITERION)
def distribution(subject: Subject, criterion: str) -> Block:
    reports = _scores(subject, criterion)
    frame = reports.distribution().filter(pl.sum("documents") > 0)
    steps = pl.Series([signed(low) for low in frame["low"]], dtype=pl.String)
    table = table_of(frame.with_columns(step=steps), {"step": Column("Score from"), **SHARES})
    caption = "Share of the scored documents in each step of 0.1"
    return Block(f"{_name(reports)}: distribution", caption, table=table, chart=Chart("columns", (1,)))


@section("heat", "A criterion by source and theme", _CRITERION, LIMIT)
def heat(subject: Subject, criterion: str, limit: int) -> Block:
    reports = _scores(subject, criterion)
    frame, title = reports.source_by_theme(limit, _THEMES), f"{_name(reports)} by source and theme"
    if frame["score"].is_null().all():
        return Block(title)
    themes = {str(id_): Column(name, "score") for id_, name in frame.select("id", "name").iter_rows()}
    table = table_of(frame.pivot("id", index="source", values="score"), {"source": Column("Source"), **themes})
    return Block(title, _scale(reports), table=table)


@section("tone", "Tone towards a name over time", _ENTITY, BY, needs=Permission.ENTITIES)
def tone(subject: Subject, entity: str, by: str) -> Block:
    longer = subject.over_time()
    return _course(longer, subject.selection.tone_towards(entity), longer.selection.tone_towards(entity), by)


@section("tone-sources", "Tone towards a name by source", _ENTITY, LIMIT, needs=Permission.ENTITIES)
def tone_by_source(subject: Subject, entity: str, limit: int) -> Block:
    reports = subject.selection.tone_towards(entity)
    return _ranked(subject, reports, reports.by("source", limit), "source", "source")


def _scores(subject: Subject, criterion: str) -> ScoreReports:
    return subject.selection.scores(int(criterion))


def _course(longer: Subject, within: ScoreReports, reports: ScoreReports, by: str) -> Block:
    frame, mean = reports.timeline(step(by)), within.overall().row(0, named=True)
    title = _name(reports) + " over time" * bool(reports.criterion.id)
    if not frame["documents"].sum():
        return Block(title)
    block = course(longer, title, _scale(reports) + ",", frame, _SCORES)
    detail = f"{counted(mean['documents'])}; 95% from {signed(mean['low'])} to {signed(mean['high'])}"
    return replace(block, figures=(Figure("Mean in the report’s period", mean["score"], "score", detail),))


def _ranked(subject: Subject, reports: ScoreReports, frame: pl.DataFrame, by: str, parameter: str) -> Block:
    label, key = ("value", "value") if "value" in frame else ("name", "id")
    columns = {label: Column(by.capitalize()), **_SCORES}
    table = table_of(frame.drop_nulls("score"), columns, lambda row: subject.link("/search", **{parameter: row[key]}))
    return ranking(f"{_name(reports)} by {by}", f"{_scale(reports)}, of those with the most documents", table)


def _name(reports: ScoreReports) -> str:
    return reports.criterion.name[:1].upper() + reports.criterion.name[1:]


def _scale(reports: ScoreReports) -> str:
    criterion = reports.criterion
    least = "−1" if criterion.least else "0"
    return f"Mean score from {least} ({criterion.low or 'low'}) to 1 ({criterion.high or 'high'})"
