"""What the documents are about."""

from datetime import timedelta

import polars as pl

from newsglass.reports.composed.content import Block, Chart, Column
from newsglass.reports.composed.kinds import Choices, Option, Subject, section
from newsglass.reports.composed.tables import (
    BY,
    DOCUMENTS,
    LIMIT,
    MEASURE,
    SHARES,
    lines,
    ranking,
    step_of_lines,
    table_of,
)
from newsglass.reports.scope import Scope
from newsglass.reports.selection import Selection
from newsglass.reports.today import hot_topics
from newsglass.reports.topics import topic_shares
from newsglass.reports.wording import moment, span

_LEVELS = {"topic": "Topics", "theme": "Themes", "finer": "Finer topics"}
_LEVEL = Option("level", "Level", choices=_LEVELS)
_LINES = 5


@section("topics", "Top topics or themes", _LEVEL, LIMIT)
def topics(subject: Subject, level: str, limit: int) -> Block:
    columns = {"name": Column(_LEVELS[level][:-1]), **SHARES}
    table = table_of(_largest(subject, level, limit), columns, lambda row: subject.link(f"/topics/{row['id']}"))
    return ranking(f"Top {_LEVELS[level].lower()}", "Share of documents", table)


@section("trends", "Top topics over time", _LEVEL, MEASURE, BY)
def trends(subject: Subject, level: str, measure: str, by: str) -> Block:
    names = dict(_largest(subject, level, _LINES).select("id", "name").iter_rows())
    subject = subject.over_time()
    frame = subject.selection.topic_timeline(list(names), step_of_lines(subject, by))
    return lines(
        subject, f"Top {_LEVELS[level].lower()} over time", "Share of documents", frame, names, measure == "share"
    )


@section("rising", "Rising topics", LIMIT)
def rising(subject: Subject, limit: int) -> Block:
    frame = Selection(subject.during(None, subject.period.until)).rising().head(limit).sort("share", descending=True)
    columns = {"name": Column("Topic"), "share": Column("Share", "share"), "previous_share": Column("Before", "share")}
    table = table_of(frame, columns | DOCUMENTS, lambda row: subject.link(f"/topics/{row['id']}", since=row["since"]))
    caption = f"{span(frame['since'][0], frame['until'][0])}, against the time before" if len(frame) else ""
    return Block("Rising topics", caption, table=table, chart=Chart("bars", (1, 2)))


@section("hot", "Hot topics of the last day", LIMIT)
def hot(subject: Subject, limit: int) -> Block:
    days = subject.selection.days()
    if not days:
        return Block("Hot topics")
    # The first hours of a day are too few to judge by.
    is_early = subject.period.so_far and subject.period.so_far.hour < 12
    day = max(days[0], days[1] - timedelta(1)) if is_early else days[1]
    frame = hot_topics(subject.during(None, None), day).head(limit).sort("share", descending=True)
    columns = {"name": Column("Topic"), "share": Column("Share", "share"), "usual_share": Column("Usually", "share")}
    table = table_of(frame, columns | DOCUMENTS, lambda row: subject.link(f"/topics/{row['id']}", since=day, until=day))
    caption = f"Share of {moment(day)}, against the four weeks before"
    notice = "" if len(frame) else "No topic is clearly above its usual share."
    return Block("Hot topics", caption, table=table, chart=Chart("bars", (1, 2)), notice=notice)


def _all_topics(scope: Scope) -> Choices:
    return {str(topic.id): topic.name for topic in sorted(scope.topics.values(), key=lambda topic: topic.name)}


@section("words", "Words of a topic", Option("topic", "Topic", choices=_all_topics), LIMIT)
def words(subject: Subject, topic: str, limit: int) -> Block:
    found = subject.scope.topic(int(topic))
    frame = pl.DataFrame({"word": found.words, "weight": found.weights}).head(limit)
    return ranking("Words", found.name, table_of(frame, {"word": Column("Word"), "weight": Column("Weight", "share")}))


def _largest(subject: Subject, level: str, limit: int) -> pl.DataFrame:
    return topic_shares(subject.scope, level).filter(pl.col("documents") > 0).head(limit)
