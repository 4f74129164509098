"""The commands about events: `stories`, `story` and `today`."""

from typing import Annotated, Any, Literal

import typer

from newsglass.cli.alerts import show_alert
from newsglass.cli.context import workspace
from newsglass.cli.filters import filtered, select
from newsglass.cli.options import Json, Query, Words
from newsglass.cli.output import printable, show, show_json, tell, when

app = typer.Typer()

Limit = Annotated[int, typer.Option(metavar="N", min=0, help="How many to print.")]
_BARS = "▁▂▃▄▅▆▇█"


@app.command()
@filtered
def stories(
    ctx: typer.Context,
    query: Words = None,
    limit: Limit = 20,
    sort: Annotated[Literal["largest", "widest", "newest"], typer.Option(help="Widest is by sources.")] = "largest",
    least: Annotated[int, typer.Option(metavar="N", min=1, help="Only stories with this many documents.")] = 2,
    as_json: Json = False,
) -> None:
    """List the events that the documents report."""
    selection = select(ctx, " ".join(query or []))
    found = selection.stories(limit, sort=sort, least=least)
    for row in found.iter_rows(named=True):
        (show_json if as_json else _show_story)(row)
    if not as_json:
        tell(f"{len(found)} of {selection.count_stories(least)} stories with {least} or more documents")


@app.command()
def story(ctx: typer.Context, id: Annotated[int, typer.Argument(metavar="ID")], as_json: Json = False) -> None:
    """Show one story, and how it spread across sources."""
    news = workspace(ctx)
    found, spread = news.story(id), news.select(story=id).spread().to_dicts()
    counterparts = news.counterparts(id).to_dicts()
    if as_json:
        show_json(found | {"spread": spread, "counterparts": counterparts})
        return
    _show_story(found)
    for row in spread:
        first = when(row["time"]) if row["time"] else str(row["day"] or "undated")
        reprints = f", {row['reprints']} reprinted" if row["reprints"] else ""
        show(f"{first:<21} {row['source']}: {row['documents']}{reprints}")
    for other in counterparts:
        show(f"In {other['language']}: #{other['id']}  {other['headline']}")


@app.command()
@filtered
def today(
    ctx: typer.Context,
    day: Annotated[str | None, typer.Argument(metavar="[DAY]", help="Default: the latest day with documents.")] = None,
    limit: Limit = 10,
    query: Query = "",
    as_json: Json = False,
) -> None:
    """Show a day's top stories, hot and new topics, and open alerts."""
    from newsglass.reports.wording import counted

    selection = select(ctx, query)
    found = selection.today(day, limit)
    new_topics = selection.new_topics(found.day)
    alerts = workspace(ctx).alerts.open_on(found.day) if found.day else []
    tables = {"stories": found.stories.to_dicts(), "hot_topics": found.hot_topics.to_dicts()}
    if as_json:
        show_json(vars(found) | tables | {"new_topics": new_topics, "alerts": alerts})
    elif found.day is None:
        tell("No selected document has a date. `newsglass stories` works without dates.")
    else:
        show(f"{found.day}: {counted(found.documents, 'document')}\n")
        for alert in {alert.title: alert for alert in (*new_topics, *alerts)}.values():
            show_alert(alert)
        for row in tables["stories"]:
            _show_story(row)
        for row in tables["hot_topics"]:
            most = max(share or 0 for share in row["shares"])
            line = "".join(" " if share is None else _BARS[round(7 * share / most)] for share in row["shares"])
            show(f"{line} {row['share']:6.1%}, usually {row['usual_share']:5.1%}  {row['name']} (topic {row['id']})")


def _show_story(row: dict[str, Any]) -> None:
    from newsglass.reports.wording import counted

    facts = [
        f"story {row['id']}",
        " to ".join(str(day) for day in dict.fromkeys([row["first"], row["last"]]) if day),
        counted(row["documents"], "document") + (f" of {row['total']:,}" if row["total"] > row["documents"] else ""),
        row["sources"] and counted(row["sources"], "source"),
        row["first_source"] and f"first in {row['first_source']}",
    ]
    byline = typer.style(printable(" · ".join(filter(None, facts))), dim=True)
    typer.echo(
        "\n  ".join([typer.style(printable(row["headline"]), bold=True), byline, *map(printable, row["summary"])])
        + "\n"
    )
