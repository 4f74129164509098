"""The commands that work on texts and need no corpus: `sentences`, `annotate` and `extract`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from newsglass.cli.options import Encoding
from newsglass.cli.output import show_json, tell
from newsglass.errors import InputError, NewsglassError

app = typer.Typer()

Language = Annotated[str | None, typer.Option(metavar="CODE", help="The texts' language. Default: detected in each.")]
EngineName = Annotated[str, typer.Option(metavar="NAME", help="What splits sentences: builtin or spacy:MODEL.")]


@app.command()
def sentences(
    ctx: typer.Context,
    source: Annotated[
        str,
        typer.Argument(metavar="[INPUT]", help="A text file, a folder or s3://BUCKET/KEY. Default: standard input."),
    ] = "-",
    target: Annotated[str, typer.Argument(metavar="[OUTPUT]", help="The same. Default: standard output.")] = "-",
    language: Language = None,
    engine: EngineName = "builtin",
    encoding: Encoding = None,
    force: Annotated[bool, typer.Option("--force", help="Do a folder's finished files again.")] = False,
) -> None:
    """Turn paragraphs into one sentence per line."""
    from newsglass.collect.files.options import ReadOptions
    from newsglass.collect.languages import language_code
    from newsglass.pipeline.splitting.job import Options, split_files
    from newsglass.pipeline.splitting.locations import locate
    from newsglass.settings import home_path, load_settings
    from newsglass.text.sentences.engines import Engine

    if source == "-" and sys.stdin.isatty():
        raise InputError("Name a file or a folder, or pipe text in: newsglass sentences news.txt")
    options = ReadOptions(language=language, encoding=encoding)
    workers = load_settings(home_path(ctx.obj.home)).workers
    origin, destination = (None if address == "-" else locate(address) for address in (source, target))
    chosen = Options(Engine(engine), language_code(options.language or ""), options.encoding, workers, force)
    summary = split_files(origin, destination, chosen)
    if target != "-":
        tell(f"Sentences: {summary.sentences}. Files written: {summary.written}, already finished: {summary.skipped}.")
    if summary.failures:
        is_unusable = not summary.written + summary.skipped and isinstance(summary.failures[0], InputError)
        raise (InputError if is_unusable else NewsglassError)("\n".join(map(str, summary.failures)))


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

    settings = load_settings(home_path(ctx.obj.home))
    options = ReadOptions(language=language, encoding=encoding, max_text_chars=settings.max_text_chars)
    for row in annotate_file(file, options, only, tell, settings.entity_models, home_path(ctx.obj.home)):
        show_json(row)


@app.command()
def extract(
    ctx: typer.Context,
    pages: Annotated[
        list[str], typer.Argument(metavar="PATH|URL...", help="HTML files, folders of them or addresses.")
    ],
    blocks: Annotated[bool, typer.Option("--blocks", help="Add every block of the page, with its verdict.")] = False,
    render: Annotated[bool, typer.Option("--render", help="Let Chromium run each page's scripts first.")] = False,
) -> None:
    """Print the main content of each web page, with its title, date and authors."""
    from newsglass.collect.extracting import page_at, places_of, row_of, shown_place
    from newsglass.settings import home_path, load_settings

    settings = load_settings(home_path(ctx.obj.home))
    if render:
        from newsglass.collect.web.rendering import browser_path

        browser_path()
    places, failures = [place for name in pages for place in places_of(name)], 0
    for place in places:
        try:
            show_json({"path": shown_place(place)} | row_of(page_at(place, settings, render), blocks))
        except InputError as error:
            tell(f"{shown_place(place)}: {error}")
            failures += 1
    if failures:
        raise typer.Exit(2 if failures == len(places) else 1)
