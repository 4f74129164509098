"""`newsglass jobs`: the history of long work, its schedules, and the documents that broke it."""

from typing import TYPE_CHECKING, Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.loading import run_analysis
from newsglass.cli.options import Json
from newsglass.cli.output import progress_bar, show, show_json, when

if TYPE_CHECKING:
    from newsglass.jobs.schedules import Schedule

app = typer.Typer(help="See, cancel and retry jobs, and change their schedules.", no_args_is_help=True)

Id = Annotated[int, typer.Argument(metavar="ID")]


@app.command("list")
def list_jobs(
    ctx: typer.Context,
    state: Annotated[str | None, typer.Option(help="queued, running, done, failed or cancelled.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=0, max=10**9)] = 20,
    as_json: Json = False,
) -> None:
    """List the jobs, newest first."""
    for job in workspace(ctx).jobs.recent(limit, state):
        if as_json:
            show_json(job)
        else:
            rate = f"{job.rate:.0f}/s" if job.rate else ""
            show(f"{job.id}\t{when(job.created)}\t{job.kind}\t{job.state}\t{rate}\t{job.outcome}")


@app.command()
def log(ctx: typer.Context, job: Id, as_json: Json = False) -> None:
    """Show a job's log."""
    for line in workspace(ctx).jobs.log(job):
        if as_json:
            show_json(line)
        else:
            show(f"{when(line.at, seconds=True)}\t{line.level}\t{line.text}")


@app.command()
def cancel(ctx: typer.Context, job: Id) -> None:
    """Stop a job. What it has stored stays."""
    jobs = workspace(ctx).jobs
    jobs.cancel(job)
    show(f"Job {job} is {found.state if (found := jobs.get(job)).finished else 'being cancelled'}.")


@app.command()
def retry(ctx: typer.Context, job: Id) -> None:
    """Do a failed or cancelled job again, here and now."""
    with progress_bar() as progress:
        outcome = workspace(ctx).jobs.retry_here(job, progress)
    show(outcome)


@app.command()
def aside(
    ctx: typer.Context,
    documents: Annotated[list[int] | None, typer.Argument(metavar="[ID]...", help="Only these documents.")] = None,
    again: Annotated[bool, typer.Option("--retry", help="Analyse them again.")] = False,
    as_json: Json = False,
) -> None:
    """List the documents that broke a step, with the errors."""
    news = workspace(ctx)
    if again:
        news.jobs.release(documents or None)
        run_analysis(news)
        return
    for row in news.jobs.set_aside():
        if documents and row.document not in documents:
            continue
        if as_json:
            show_json(row)
        else:
            show(f"{row.document}\t{row.step}\t{row.error}\t{row.title}")


@app.command()
def schedules(ctx: typer.Context, as_json: Json = False) -> None:
    """List the jobs that repeat."""
    for found in workspace(ctx).schedules.all():
        if as_json:
            show_json(vars(found) | {"every": found.interval if found.is_editable else None})
        else:
            _show_schedule(found)


@app.command()
def schedule(
    ctx: typer.Context,
    schedule: Id,
    every: Annotated[str | None, typer.Option(metavar="INTERVAL", help="Such as weekly or '12 hours'.")] = None,
    due: Annotated[str | None, typer.Option("--next", metavar="TIME", help="When the next job is due.")] = None,
    paused: Annotated[bool | None, typer.Option("--pause/--resume", help="Hold it, or let it go on.")] = None,
) -> None:
    """Change, pause or resume a schedule."""
    _show_schedule(workspace(ctx).schedules.change(schedule, every, due, paused))


@app.command()
def notify(
    ctx: typer.Context,
    channels: Annotated[list[str] | None, typer.Argument(metavar="[CHANNEL]...")] = None,
    nobody: Annotated[bool, typer.Option("--none", help="Send failures to no channel.")] = False,
) -> None:
    """Choose the channels that hear of failed jobs, or show them."""
    news = workspace(ctx)
    if channels or nobody:
        news.failures.send_to(channels or [])
    told = [channel.name for channel in news.channels.all() if channel.id in news.failures.channels()]
    show(f"Failures are sent to {', '.join(told) or 'no channel'}.")


@app.command()
def metrics(ctx: typer.Context) -> None:
    """Print the home's metrics for Prometheus."""
    show(workspace(ctx).metrics().rstrip())


def _show_schedule(found: "Schedule") -> None:
    name, every = f"{found.kind} {found.subject}".strip(), f"every {found.interval}" if found.is_editable else ""
    show(f"{found.id}\t{name}\t{every}\t{'paused' if found.paused else f'next {when(found.due)}'}")
