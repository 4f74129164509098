"""`newsglass delete`: documents, sources, and the retention period."""

from typing import Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.filters import filtered, given_filters, select
from newsglass.cli.options import Yes
from newsglass.cli.output import progress_bar, show
from newsglass.errors import InputError

app = typer.Typer(help="Delete documents or a source for good, or set a retention period.", no_args_is_help=True)


@app.command()
@filtered
def documents(
    ctx: typer.Context,
    query: Annotated[str, typer.Argument(help="As in `search`.")] = "",
    ids: Annotated[
        list[int] | None, typer.Option("--id", metavar="ID", min=1, max=2**62, help="This document. Repeat it.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Delete the documents that `search` finds with the same query and filters."""
    if bool(ids) == bool(query.strip() or given_filters(ctx)):
        raise InputError("Give either a query or filters, or --id.")
    chosen = ids or _narrowed(ctx, query)
    _confirm(f"Delete {len(chosen):,} documents for good?", yes or not chosen)
    with progress_bar() as progress:
        deleted = workspace(ctx).delete.documents(chosen, progress=progress)
    show(deleted)


@app.command()
def source(
    ctx: typer.Context, name: Annotated[str, typer.Argument(help="As `sources list` shows it.")], yes: Yes = False
) -> None:
    """Stop following a source, and delete it with all its documents."""
    deleter = workspace(ctx).delete
    _confirm(f"Delete {name} and its {deleter.count_source(name):,} documents for good?", yes)
    with progress_bar() as progress:
        deleted = deleter.source(name, progress=progress)
    show(deleted)


@app.command()
def retention(
    ctx: typer.Context,
    days: Annotated[str | None, typer.Argument(metavar="[DAYS|off]", help="For how long documents are kept.")] = None,
    yes: Yes = False,
) -> None:
    """Show or set the retention period, which `serve` applies every day."""
    deleter = workspace(ctx).delete
    if days == "off":
        deleter.retain(None)
    elif days is not None:
        if not (days.isdecimal() and len(days) < 10):
            raise InputError("Give a number of days, or off.")
        older = deleter.count_older(int(days))
        _confirm(f"{older:,} documents are older than that, and will be deleted. Go on?", yes or not older)
        deleter.retain(int(days))
    show(f"Documents are kept for {f'{deleter.retention} days' if deleter.retention else 'ever'}.")


@app.command()
def expired(ctx: typer.Context) -> None:
    """Delete what is past the retention period now."""
    with progress_bar() as progress:
        deleted = workspace(ctx).delete.expired(progress)
    show(deleted)


@app.command("forget-addresses")
def forget_addresses(ctx: typer.Context) -> None:
    """Let crawlers fetch deleted documents again."""
    workspace(ctx).delete.forget_addresses()
    show("Deleted documents may be fetched again.")


def _narrowed(ctx: typer.Context, query: str) -> list[int]:
    """A script's empty variable must not empty the corpus."""
    selection = select(ctx, query)
    if 0 < selection.count() == workspace(ctx).select().count():
        raise InputError("That is every document. To delete them all, use `delete source` or `corpora remove`.")
    return selection.ids()


def _confirm(question: str, is_settled: bool) -> None:
    if not is_settled:
        typer.confirm(question, abort=True, err=True)
