"""`newsglass alerts`: rules, what they have raised, and what one would have raised."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Channels, Json, User
from newsglass.cli.output import printable, progress_bar, show, show_json, tell

if TYPE_CHECKING:
    from newsglass.reports.alerts.alert import Alert

app = typer.Typer(help="Be told of new topics, bursts, tone, matches and silent sources.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The rule's name.")]
Kinds = Annotated[
    list[str] | None,
    typer.Option(
        "--kind", metavar="KIND", help="new_topic, burst, tone, silent_source or match. Repeat it for several."
    ),
]
Saved = Annotated[str | None, typer.Option(metavar="NAME", help="Watch this saved selection, not the whole corpus.")]
Criterion = Annotated[str | None, typer.Option(metavar="NAME", help="For alerts of tone. Default: tone.")]
Sensitivity = Annotated[
    Literal["low", "normal", "high"] | None,
    typer.Option(help="About 0.25, 1 or 4 false alarms a month. Default: normal."),
]
Batch = Annotated[
    Literal["none", "hourly", "daily", "weekly"] | None, typer.Option(help="Gather matches into one alert.")
]
Shared = Annotated[bool | None, typer.Option("--shared/--private", help="Whether others see a user's rule.")]


@app.command()
def replay(
    ctx: typer.Context,
    kinds: Kinds = None,
    saved: Saved = None,
    criterion: Criterion = None,
    sensitivity: Sensitivity = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="From this day.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Up to and including this day.")] = None,
    user: User = None,
    as_json: Json = False,
) -> None:
    """Show what a rule would have raised over the stored history. Nothing is saved or sent."""
    news = workspace(ctx).as_expert(user)
    if pending := news.status().pending:
        tell(f"{pending} documents await `newsglass analyze` and are left out.")
    settings = _given(kinds=kinds, saved=saved, criterion=criterion, sensitivity=sensitivity)
    with progress_bar() as progress:
        found = news.alerts.replay(**settings, since=since, until=until, progress=progress)
    _show(found, as_json)
    tell(f"Alerts in all: {len(found)}" if news.select().days() else "No analysed document has a date.")


@app.command()
def add(
    ctx: typer.Context,
    name: Name,
    kinds: Kinds = None,
    saved: Saved = None,
    criterion: Criterion = None,
    sensitivity: Sensitivity = None,
    batch: Batch = None,
    channels: Channels = None,
    shared: Shared = None,
    user: User = None,
) -> None:
    """Add a rule. It takes the options of `replay`, so try them there first."""
    settings = _given(kinds=kinds, saved=saved, criterion=criterion, sensitivity=sensitivity, shared=shared)
    rule = workspace(ctx).as_expert(user).alerts.add_rule(name, **settings, **_given(batch=batch, channels=channels))
    show(f"Added the rule “{rule.name}”: {', '.join(rule.kinds)} in {rule.saved_name or 'all documents'}.")


@app.command()
def change(
    ctx: typer.Context,
    name: Name,
    kinds: Kinds = None,
    saved: Saved = None,
    criterion: Criterion = None,
    sensitivity: Sensitivity = None,
    batch: Batch = None,
    channels: Channels = None,
    shared: Shared = None,
    paused: Annotated[bool | None, typer.Option("--pause/--resume", help="Stop or start checking it.")] = None,
    user: User = None,
) -> None:
    """Change the given settings of a rule. An empty --saved or --channel clears it."""
    settings = _given(kinds=kinds, saved=saved, criterion=criterion, sensitivity=sensitivity, shared=shared)
    settings |= _given(batch=batch, channels=channels, paused=paused)
    show(f"Changed the rule “{workspace(ctx).as_expert(user).alerts.change_rule(name, **settings).name}”.")


@app.command()
def remove(ctx: typer.Context, name: Name, user: User = None) -> None:
    """Delete a rule, with its alerts."""
    workspace(ctx).as_expert(user).alerts.remove_rule(name)
    show(f"Removed “{name}”.")


@app.command()
def rules(ctx: typer.Context, user: User = None, as_json: Json = False) -> None:
    """List the rules."""
    for rule in workspace(ctx).as_expert(user).alerts.rules():
        if as_json:
            show_json(rule)
        else:
            watched = f"{', '.join(rule.kinds)} in {rule.saved_name or 'all documents'}"
            state = "paused" if rule.paused else f"{rule.sensitivity}\t{rule.problem}".rstrip()
            show(f"{rule.id}\t{rule.name}\t{watched}\t{state}")


@app.command("list")
def list_alerts(
    ctx: typer.Context,
    dismissed: Annotated[bool, typer.Option("--all", help="Also those that were dismissed.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=0, max=10**9, help="How many to print.")] = 20,
    user: User = None,
    as_json: Json = False,
) -> None:
    """List the open alerts, newest first."""
    _show(workspace(ctx).as_expert(user).alerts.raised(dismissed=dismissed, limit=limit), as_json)


@app.command()
def dismiss(ctx: typer.Context, ids: Annotated[list[int], typer.Argument(metavar="ID…")], user: User = None) -> None:
    """Close alerts."""
    for alert in ids:
        workspace(ctx).as_expert(user).alerts.dismiss(alert)


@app.command()
def check(ctx: typer.Context, as_json: Json = False) -> None:
    """Run the rules now, and send what they raise. `serve` does this by itself."""
    news = workspace(ctx)
    _show(news.alerts.check(), as_json)
    for rule in news.alerts.rules():
        if rule.problem and not rule.paused:
            tell(f"The rule “{rule.name}” was not checked. {rule.problem}")
    tell(f"Messages: {news.channels.send()}")


def show_alert(alert: "Alert") -> None:
    from newsglass.reports.alerts.messages import facts

    heading = f"{alert.at}  {alert.kind_name}: {alert.title}" + (f" (alert {alert.id})" if alert.id else "")
    typer.echo("\n  ".join([typer.style(printable(heading), bold=True), *map(printable, facts(alert))]) + "\n")


def _show(alerts: Sequence["Alert"], as_json: bool) -> None:
    for alert in alerts:
        (show_json if as_json else show_alert)(alert)


def _given(**options: Any) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not None}
    return given | ({"batch": None} if given.get("batch") == "none" else {})
