"""The commands that look after a home: `corpora`, `backup`, `restore`, `check` and `rebuild`."""

from pathlib import Path
from typing import Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Yes
from newsglass.cli.output import progress_bar, show

app = typer.Typer()
corpora = typer.Typer(help="List the corpora, or remove one.", no_args_is_help=True)
app.add_typer(corpora, name="corpora")

File = Annotated[Path, typer.Argument(help="The backup, a zip file.")]


@corpora.command("list")
def list_corpora(ctx: typer.Context) -> None:
    """Print each corpus with the number of its documents."""
    news = workspace(ctx)
    for name in news.corpora():
        show(f"{name}\t{news.switch(name).status().documents}")


@corpora.command()
def remove(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(help="The corpus.")],
    yes: Yes = False,
) -> None:
    """Delete a corpus for good, with its documents and topics."""
    news = workspace(ctx).switch(name)
    if not yes and name in news.corpora():
        typer.confirm(f"Delete {name} and all that it holds?", abort=True, err=True)
    show(f"Removed {name} and its {news.remove()} documents")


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
def check(
    ctx: typer.Context,
    deploy: Annotated[bool, typer.Option("--deploy", help="Check the web app's security settings instead.")] = False,
) -> None:
    """Check that the stores of all corpora agree."""
    if deploy:
        from newsglass.web.application import deployment_problems

        problems = deployment_problems(workspace(ctx))
        show("\n".join(problems) or "Django's deployment checks found no issues.")
        raise typer.Exit(1 if problems else 0)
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
