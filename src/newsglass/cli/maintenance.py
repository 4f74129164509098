"""The commands that look after a home: `backup`, `restore`, `check` and `rebuild`."""

from pathlib import Path
from typing import Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.output import progress_bar, show

app = typer.Typer()

File = Annotated[Path, typer.Argument(help="The backup, a zip file.")]


@app.command()
def backup(ctx: typer.Context, file: File) -> None:
    """Save all corpora, models and users in one file."""
    workspace(ctx).backup(file)
    show(f"Saved {file}")


@app.command()
def restore(
    ctx: typer.Context,
    file: File,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite all that the home holds now.")] = False,
) -> None:
    """Fill a home from a backup."""
    news = workspace(ctx)
    with progress_bar() as progress:
        news.restore(file, replace, progress)
    show(f"Restored to {news.home}: {', '.join(news.corpora()) or 'no corpus'}")


@app.command()
def check(ctx: typer.Context) -> None:
    """Check that the stores of all corpora agree."""
    with progress_bar() as progress:
        problems = workspace(ctx).check(progress)
    show("\n".join(problems) or "The stores agree.")
    raise typer.Exit(1 if problems else 0)


@app.command()
def rebuild(ctx: typer.Context) -> None:
    """Make the corpus's index and columns anew."""
    with progress_bar() as progress:
        summary = workspace(ctx).rebuild(progress)
    show(summary)
