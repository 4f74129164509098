"""The commands that list and correct entities."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from newsglass.cli.context import workspace
from newsglass.cli.exploring import show_score
from newsglass.cli.filters import filtered, select
from newsglass.cli.options import Json, Query
from newsglass.cli.output import printable, show, show_json, tell

if TYPE_CHECKING:
    from newsglass.reports.entity_editing import Entity

app = typer.Typer(help="List and correct people, organisations and places.", no_args_is_help=True)

Reference = Annotated[str, typer.Argument(metavar="ENTITY", help="Its id, or a name that only it has.")]


@app.command("list")
@filtered
def list_entities(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Only those with this in a name.")] = "",
    type: Annotated[Literal["PER", "ORG", "LOC"] | None, typer.Option(help="Only this type.")] = None,
    hidden: Annotated[bool, typer.Option("--hidden", help="List the hidden ones instead.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many to print.")] = 50,
    as_json: Json = False,
    query: Query = "",
) -> None:
    """List the entities with the most documents."""
    for row in select(ctx, query).entities(type, name=name, hidden=hidden, limit=limit).iter_rows(named=True):
        if as_json:
            show_json(row)
        else:
            show(f"#{row['id']:<8} {row['type']} {row['documents']:>8}  {row['name']}")


@app.command("show")
def show_entity(ctx: typer.Context, entity: Reference, as_json: Json = False) -> None:
    """Show an entity with all its names."""
    (show_json if as_json else _describe)(workspace(ctx).entities.get(entity))


@app.command()
@filtered
def tone(
    ctx: typer.Context,
    name: Reference,
    by: Annotated[
        str | None,
        typer.Option(metavar="WHAT", help="source, author, tag, language, topic, theme, day, week, month or year."),
    ] = None,
    sentences: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Print the N most negative and positive sentences instead.")
    ] = None,
    as_json: Json = False,
    query: Query = "",
) -> None:
    """Print the tone towards an entity, from -1 to 1, with 95% intervals."""
    reports = select(ctx, query).tone_towards(name)
    overall = reports.overall()
    if not overall["documents"][0]:
        tell("None of the selected documents in Russian or English mentions it. Other languages have no tone.")
    if sentences is None:
        for row in (reports.by(by) if by else overall).iter_rows(named=True):
            (show_json if as_json else show_score)(row)
        return
    for row in reports.sentences(sentences).iter_rows(named=True):
        if as_json:
            show_json(row)
        else:
            left, match, right = (printable(row[name]) for name in ("left", "match", "right"))
            typer.echo(f"{row['tone']:+.2f}  #{row['id']:<8}{left}{typer.style(match, bold=True)}{right}")


@app.command()
def merge(
    ctx: typer.Context, entity: Reference, others: Annotated[list[str], typer.Argument(metavar="OTHER...")]
) -> None:
    """Make the others part of the first entity."""
    _describe(workspace(ctx).entities.merge(entity, *others))


@app.command()
def split(
    ctx: typer.Context, entity: Reference, names: Annotated[list[str], typer.Argument(metavar="NAME...")]
) -> None:
    """Make some of an entity's names, as `show` lists them, an entity of their own."""
    _describe(workspace(ctx).entities.split(entity, *names))


@app.command()
def rename(ctx: typer.Context, entity: Reference, name: str) -> None:
    """Rename an entity. An empty name brings the automatic one back."""
    _describe(workspace(ctx).entities.rename(entity, name))


@app.command()
def alias(ctx: typer.Context, entity: Reference, name: str) -> None:
    """Give an entity another name, whose mentions then count for it."""
    _describe(workspace(ctx).entities.add_alias(entity, name))


@app.command()
def hide(ctx: typer.Context, entity: Reference) -> None:
    """Leave an entity out of lists, documents and exports."""
    _describe(workspace(ctx).entities.hide(entity))


@app.command()
def unhide(ctx: typer.Context, entity: Reference) -> None:
    """Show a hidden entity again."""
    _describe(workspace(ctx).entities.hide(entity, hidden=False))


def _describe(entity: "Entity") -> None:
    show(f"#{entity.id} {entity.name} ({entity.type}{', hidden' if entity.hidden else ''})")
    for name in entity.aliases:
        show(f"  #{name.id:<8} {name.type} {name.documents:>8}  {name.name}")
