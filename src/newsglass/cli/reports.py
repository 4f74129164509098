"""`newsglass report` writes a report, and `newsglass reports` composes and sends them."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.filters import filtered, given_filters
from newsglass.cli.options import Json, Query, User
from newsglass.cli.output import show, show_json, tell
from newsglass.errors import InputError

if TYPE_CHECKING:
    from newsglass.reporting import Reports
    from newsglass.reports.composed.library import Report

writing = typer.Typer()
app = typer.Typer(help="Compose reports from charts and tables, and send them.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The report's name or id, or digest.")]
Number = Annotated[int, typer.Argument(help="A section's number, as `reports show` gives it.")]
Saved = Annotated[str | None, typer.Option(metavar="NAME", help="The saved selection that it is about.")]
To = Annotated[list[str] | None, typer.Option(metavar="CHANNEL", help="Repeat it for several.")]
Attach = Annotated[list[str] | None, typer.Option(metavar="FORMAT", help="docx (the default), xlsx, html or none.")]
_DAYS = typer.Option(help="Cover this many of the latest days; 0 for all.")


@writing.command()
def report(
    ctx: typer.Context,
    name: Name,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    format: Annotated[
        str | None, typer.Option(help="docx, xlsx, html, text or json. Default: by FILE, or text.")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Begin with this day.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="End with this day.")] = None,
    user: User = None,
) -> None:
    """Write a saved report, or the morning digest."""
    from newsglass.reports.composed.output.files import as_file

    reports = _reports(ctx, user)
    if pending := workspace(ctx).status().pending:
        tell(f"{pending} documents await `newsglass analyze`, and are not in the report.")
    if output:
        reports.write(name, output, format, since, until)
        tell(f"Wrote {output}.")
    elif format in ("docx", "xlsx") and sys.stdout.isatty():
        raise InputError("Name a file with --output.")
    else:
        sys.stdout.buffer.write(as_file(reports.edition(name, since, until), format or "text"))


@app.command("list")
def list_reports(ctx: typer.Context, user: User = None, as_json: Json = False) -> None:
    """List the reports."""
    for found in _reports(ctx, user).all():
        if as_json:
            show_json(found)
        else:
            whose = ("shared" if found.shared else "private") + (f" ({found.owner})" if found.owner else "")
            show(f"{found.id}\t{found.name}\t{whose}\t{found.sending or ''}".rstrip())


@app.command()
def create(
    ctx: typer.Context,
    name: Name,
    saved: Saved = None,
    days: Annotated[int, _DAYS] = 7,
    empty: Annotated[bool, typer.Option("--empty", help="Start without sections.")] = False,
    user: User = None,
    shared: Annotated[bool, typer.Option("--shared", help="Let others see a user's report.")] = False,
) -> None:
    """Make a report, with five sections to start from."""
    _describe(_reports(ctx, user).create(name, saved, days, shared, empty))


@app.command()
def copy(ctx: typer.Context, name: Name, new_name: str, user: User = None) -> None:
    """Copy a report, without its schedule."""
    _describe(_reports(ctx, user).copy(name, new_name))


@app.command()
def change(
    ctx: typer.Context,
    name: Name,
    rename: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    saved: Saved = None,
    days: Annotated[int | None, _DAYS] = None,
    shared: Annotated[bool | None, typer.Option("--shared/--private")] = None,
    user: User = None,
) -> None:
    """Change a report's name, selection, period or sharing."""
    _describe(_reports(ctx, user).change(name, name=rename, selection=saved, days=days, shared=shared))


@app.command("show")
def show_report(ctx: typer.Context, name: Name, user: User = None) -> None:
    """List a report's sections."""
    _describe(_reports(ctx, user).get(name))


@app.command()
def kinds(ctx: typer.Context, user: User = None) -> None:
    """List the kinds of section, with their options."""
    for kind in _reports(ctx, user).kinds():
        options = (
            f"{o.name}={'|'.join(o.choices) if isinstance(o.choices, dict) else o.default or '…'}" for o in kind.options
        )
        show(f"{kind.name:14} {kind.label:40} {' '.join(options)}".rstrip())


@app.command()
@filtered
def add(
    ctx: typer.Context,
    name: Name,
    kind: Annotated[str, typer.Argument(help="See `reports kinds`.")],
    options: Annotated[list[str] | None, typer.Argument(metavar="[OPTION=VALUE]...")] = None,
    title: Annotated[str, typer.Option(help="In place of the usual one.")] = "",
    query: Query = "",
    table: Annotated[bool, typer.Option("--table", help="Show a chart's numbers below it.")] = False,
    user: User = None,
) -> None:
    """Add a section. Filters apply to it alone."""
    filters, values = given_filters(ctx), dict[str, list[str]]()
    if filters.keys() & {"since", "until"}:
        raise InputError("A section covers its report's period. Set that with `reports change --days`.")
    for key, _, value in (option.partition("=") for option in options or []):
        values.setdefault(key, []).append(value)
    if taken := values.keys() & {"title", "selection", "filters", "table", "replacing"}:
        raise InputError(f"A section has no option {min(taken)}. See `reports add --help`.")
    saved, news = filters.pop("saved", None), workspace(ctx).as_expert(user)
    given = {key: found if len(found) > 1 else found[0] for key, found in values.items()}
    _describe(news.reports.add(name, kind, title, saved, news.select(query, **filters), table, None, **given))


@app.command()
def move(ctx: typer.Context, name: Name, section: Number, to: Number, user: User = None) -> None:
    """Give a section another place."""
    _describe(_reports(ctx, user).move(name, section, to))


@app.command()
def drop(ctx: typer.Context, name: Name, section: Number, user: User = None) -> None:
    """Take a section out."""
    _describe(_reports(ctx, user).drop(name, section))


@app.command()
def remove(ctx: typer.Context, name: Name, user: User = None) -> None:
    """Delete a report and its schedule."""
    _reports(ctx, user).remove(name)
    show(f"Removed “{name}”.")


@app.command()
def send(ctx: typer.Context, name: Name, to: To = None, attach: Attach = None, user: User = None) -> None:
    """Send a report now. What a channel refuses waits in the outbox."""
    _reports(ctx, user).send(name, to or [], _formats(attach))
    outcome = workspace(ctx).channels.send()
    show(outcome)
    raise typer.Exit(1 if outcome.waiting else 0)


@app.command()
def schedule(
    ctx: typer.Context,
    name: Name,
    to: To = None,
    every: Annotated[str, typer.Option(help="day, weekday, monday to sunday, or month.")] = "day",
    at: Annotated[str, typer.Option(metavar="HH:MM", help="In the home's time zone.")] = "08:00",
    attach: Attach = None,
    off: Annotated[bool, typer.Option("--off", help="Stop sending it.")] = False,
    user: User = None,
) -> None:
    """Have `serve` send a report again and again."""
    reports = _reports(ctx, user)
    _describe(reports.unschedule(name) if off else reports.schedule(name, to or [], every, at, _formats(attach)))


@app.command()
def prepare(ctx: typer.Context, name: Name, user: User = None) -> None:
    """Compute a report ahead. `serve` does this by itself for costly ones."""
    _reports(ctx, user).prepare(name)
    show(f"“{name}” is ready until the next analysis.")


def _reports(ctx: typer.Context, user: str | None) -> "Reports":
    return workspace(ctx).as_expert(user).reports


def _formats(attach: list[str] | None) -> list[str]:
    return [name for name in attach or ["docx"] if name != "none"]


def _describe(found: "Report") -> None:
    period = f"the latest {found.days} days" if found.days > 1 else "the latest day" if found.days else "all dates"
    show(f"“{found.name}” covers {period}." + (f" Sent: {found.sending}." if found.sending else ""))
    for number, section in enumerate(found.sections, 1):
        options = [f"{key}={value}"[:60] for key, value in (section["options"] or {}).items()]
        own = [section["title"] and f"“{section['title']}”", section["filters"] and f"({section['filters']['text']})"]
        show(" ".join(filter(None, [f"{number:2}", section["kind"], *options, *own])))
