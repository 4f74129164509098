"""The commands that look after topic models: `topics history`, `rollback`, `use`, `schedule`, `refine` and `remove`."""

from typing import Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.filters import filtered, select
from newsglass.cli.options import Json, Query
from newsglass.cli.output import progress_bar, show, show_json, tell, when

app = typer.Typer(help="Roll topics back, schedule their retraining, and train finer ones.", no_args_is_help=True)

Model = Annotated[str, typer.Argument(metavar="MODEL", help="An id from `topics history`, or a finer model's name.")]


@app.command()
def history(ctx: typer.Context, as_json: Json = False) -> None:
    """List the models, newest first, each with how it compared with the one before."""
    versions = workspace(ctx).models.history()
    for version in versions:
        if as_json:
            show_json(version)
        else:
            show(f"{when(version.trained)}  {version.reason}\n  {version}")
    if not versions:
        tell("This corpus has no topic model yet. `newsglass analyze` trains the first.")


@app.command()
def rollback(ctx: typer.Context) -> None:
    """Undo the last retraining."""
    with progress_bar() as progress:
        outcome = workspace(ctx).models.roll_back(progress)
    show(outcome)


@app.command()
def use(ctx: typer.Context, model: Model) -> None:
    """Put a model from the history into use, also one that was refused."""
    with progress_bar() as progress:
        outcome = workspace(ctx).models.use(model, progress)
    show(outcome)


@app.command()
def schedule(
    ctx: typer.Context,
    every: Annotated[
        list[str] | None, typer.Argument(metavar="[EVERY]", help="daily, weekly, monthly, 3 days, 12 hours or off.")
    ] = None,
) -> None:
    """Show or set how often the topics are retrained while the home is served."""
    models = workspace(ctx).models
    if every:
        models.set_schedule(" ".join(every))
    if (found := models.schedule()) and found.paused:
        show(f"Retraining is paused. `newsglass jobs schedule {found.id} --resume` lets it go on.")
    elif found:
        show(f"`newsglass serve` retrains the topics every {found.interval}, next at {when(found.due)}.")
    else:
        show("No retraining is scheduled.")


@app.command()
@filtered
def refine(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name for the finer model.")],
    topics: Annotated[int | None, typer.Option(metavar="N", help="Default: as the selection's size suggests.")] = None,
    query: Query = "",
) -> None:
    """Train a finer model on a selection. Its topics can be rated, and then count in the scores."""
    news, selection = workspace(ctx), select(ctx, query)
    with progress_bar() as progress:
        outcome = news.models.refine(name, selection, topics, progress)
    show(outcome)
    found = news.select().finer_topics(news.models.finer()[0].id)
    for topic, documents, label in found.select("id", "documents", "name").iter_rows():
        show(f"{f'#{topic}':<8}{documents:>9,} documents  {label}")


@app.command()
def remove(ctx: typer.Context, model: Model) -> None:
    """Take a finer model out of use."""
    with progress_bar() as progress:
        outcome = workspace(ctx).models.remove(model, progress)
    show(outcome)
