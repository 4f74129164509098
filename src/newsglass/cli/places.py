"""The commands under `places`."""

from pathlib import Path
from typing import Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Encoding, Json
from newsglass.cli.output import progress_bar, show, show_json
from newsglass.errors import InputError

app = typer.Typer(help="Look places up, correct them, and load your own.", no_args_is_help=True)


@app.command()
def find(ctx: typer.Context, name: Annotated[str, typer.Argument(metavar="NAME")], as_json: Json = False) -> None:
    """List the places of a name, with their ids."""
    from newsglass.places.lookup import full_name

    places = workspace(ctx).places
    places.get(name)
    for place in places.find(name).iter_rows(named=True):
        if as_json:
            show_json(place)
        else:
            show(f"{place['id']:<11} {place['kind']:<9} {full_name(place)} ({place['lat']}, {place['lon']})")


@app.command()
def load(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A GeoNames dump, or a table with name, lat and lon.")],
    encoding: Encoding = None,
) -> None:
    """Add places to the gazetteer, and find the corpus's places again."""
    with progress_bar() as progress:
        summary = workspace(ctx).load_places(file, encoding, progress)
    show(summary)


@app.command()
def loaded(ctx: typer.Context) -> None:
    """List the files that were loaded."""
    for table in workspace(ctx).places.loaded():
        show(f"{table.places:<10} {table.name}")


@app.command()
def unload(ctx: typer.Context, name: Annotated[str, typer.Argument(metavar="FILE")]) -> None:
    """Take the places of a loaded file out again."""
    with progress_bar() as progress:
        workspace(ctx).unload_places(Path(name).name, progress)


@app.command()
def correct(
    ctx: typer.Context,
    wrong: Annotated[str, typer.Argument(metavar="WRONG", help='An id, or a name such as "Paris, France".')],
    right: Annotated[str | None, typer.Argument(metavar="[RIGHT]")] = None,
    no_place: Annotated[bool, typer.Option("--no-place", help="It is not a place at all.")] = False,
    document: Annotated[int | None, typer.Option(metavar="ID", help="Only in this document.")] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Only in this source, now and later.")] = None,
) -> None:
    """Read one place as another."""
    if no_place == (right is not None):
        raise InputError("Give either the right place or --no-place.")
    places = workspace(ctx).places
    added = places.correct(wrong, right, document=document, source=source)
    _show_corrections([correction for correction in places.corrections() if correction["id"] == added])


@app.command()
def corrections(ctx: typer.Context) -> None:
    """List the corrections."""
    _show_corrections(workspace(ctx).places.corrections())


@app.command()
def undo(ctx: typer.Context, correction: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Take a correction back."""
    workspace(ctx).places.undo(correction)


def _show_corrections(listed: list[dict[str, object]]) -> None:
    for row in listed:
        scope = f"document {row['document']}" if row["document"] else row["source"] or "all documents"
        show(f"{row['id']}: {row['wrong']} is {row['right'] or 'no place'} in {scope}")
