"""The commands that work on texts and need no corpus: `sentences` and `annotate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from newsglass.cli.output import show_json, tell

app = typer.Typer()

Language = Annotated[str | None, typer.Option(metavar="CODE", help="The texts' language. Default: detected in each.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The input's encoding. Default: detected.")]


@app.command()
def annotate(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help='JSON Lines with "text", or a folder of such files.')],
    language: Language = None,
    only: Annotated[
        Literal["sentences", "lemmas", "entities", "places"] | None, typer.Option(help="Find nothing else.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Print the sentences, lemmas and names of each text, with their offsets."""
    from newsglass.collect.files.options import ReadOptions
    from newsglass.pipeline.annotating import annotate_file
    from newsglass.settings import home_path, load_settings

    models = load_settings(home_path(ctx.obj.home)).entity_models
    for row in annotate_file(file, ReadOptions(language=language, encoding=encoding), only, tell, models):
        show_json(row)
