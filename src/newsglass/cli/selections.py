"""`newsglass selections`: queries and filters kept under a name."""

from typing import Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.filters import filtered, given_filters, select
from newsglass.cli.options import Json, User, Words
from newsglass.cli.output import show, show_json

app = typer.Typer(help="Keep a query and filters under a name, for alerts, reports and --saved.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The selection's name.")]


@app.command()
@filtered
def save(
    ctx: typer.Context,
    name: Name,
    query: Words = None,
    user: User = None,
    shared: Annotated[bool, typer.Option("--shared", help="Let others see a user's selection.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Change the selection of this name.")] = False,
) -> None:
    """Save a query and filters."""
    selections, selection = workspace(ctx).as_expert(user).selections, select(ctx, " ".join(query or []))
    if replace:
        saved = selections.change(name, selection=selection, shared=shared or None)
    else:
        saved = selections.save(name, selection, shared)
    show(f"Saved “{saved.name}” ({saved.text}). Documents now: {selection.count():,}.")


@app.command("list")
def list_selections(ctx: typer.Context, user: User = None, as_json: Json = False) -> None:
    """List the saved selections."""
    for saved in workspace(ctx).as_expert(user).selections.all():
        if as_json:
            show_json(saved)
        else:
            whose = " ".join(
                filter(None, ["shared" if saved.shared else "private", saved.owner and f"({saved.owner})"])
            )
            show(f"{saved.id}\t{saved.name}\t{whose}\t{saved.text}")


@app.command()
def remove(ctx: typer.Context, name: Name, user: User = None) -> None:
    """Delete a saved selection. Its documents stay."""
    workspace(ctx).as_expert(user).selections.remove(name)
    show(f"Removed “{name}”.")


@app.command()
def irrelevant(
    ctx: typer.Context,
    name: Name,
    documents: Annotated[list[int] | None, typer.Argument(metavar="[ID]...", help="With none, only list.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take these documents back in.")] = False,
    user: User = None,
) -> None:
    """Leave documents out of a saved selection, and list all that are left out."""
    news = workspace(ctx).as_expert(user)
    for document in documents or []:
        news.selections.mark_irrelevant(name, document, not undo)
    for hit in news.hits(news.selections.irrelevant(name)):
        show(f"{hit.id}\t{hit.title}")


@app.command()
@filtered
def compare(
    ctx: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Two to five saved selections.")],
    by: Annotated[str | None, typer.Option(metavar="PERIOD", help="day, week, month or year.")] = None,
    user: User = None,
    as_json: Json = False,
) -> None:
    """Share of voice: each selection's part of the documents of them all."""
    from newsglass.reports.wording import percent

    within = workspace(ctx).as_expert(user).select(**given_filters(ctx))
    for row in (within.compare_timeline(*names, by=by) if by else within.compare(*names)).to_dicts():
        if as_json:
            show_json(row)
        else:
            share = "-" if row["share"] is None else percent(row["share"])
            show("\t".join(map(str, [*([row["period"]] if by else []), share, row["documents"], row["name"]])))
