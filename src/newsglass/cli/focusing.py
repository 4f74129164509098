"""The commands for focused crawls."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.filters import file_or_name
from newsglass.cli.ontologies import Either
from newsglass.cli.options import Channels, Json
from newsglass.cli.output import progress_bar, show, show_json, tell

if TYPE_CHECKING:
    from newsglass.focusing import FocusedCrawl, Result
    from newsglass.workspace import Workspace

app = typer.Typer(help="Crawl across sites for what an ontology describes.", no_args_is_help=True)

Id = Annotated[int, typer.Argument(metavar="ID", help="As `focus list` shows it.")]
Detach = Annotated[bool, typer.Option("--detach", help="Return at once, and leave the crawling to `serve`.")]


@app.command()
def start(
    ctx: typer.Context,
    ontology: Either,
    addresses: Annotated[list[str], typer.Argument(metavar="URL...", help="Pages, feeds or sitemaps to start at.")],
    pages: Annotated[int | None, typer.Option(metavar="N", help="Fetch at most so many. Default: 1000.")] = None,
    minutes: Annotated[float | None, typer.Option(metavar="N", help="Run at most so long. Default: 30.")] = None,
    depth: Annotated[int | None, typer.Option(metavar="N", help="Links from a start. Default: 20.")] = None,
    patience: Annotated[
        int | None, typer.Option(metavar="N", help="Irrelevant pages in a row to pass through. Default: 3.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="X", help="The least relevance to keep, from 0 to 0.99. Default: 0.5.")
    ] = None,
    channels: Channels = None,
    detach: Detach = False,
    as_json: Json = False,
) -> None:
    """Start a crawl, and print its best results when it ends. A file is stored as an ontology first."""
    news, given = workspace(ctx), file_or_name(ontology)
    name = news.ontologies.add(given).name if isinstance(given, Path) else given
    budget = {"pages": pages, "minutes": minutes, "depth": depth, "patience": patience, "threshold": threshold}
    limits = {key: value for key, value in budget.items() if value is not None}
    crawl = news.focus.start(name, addresses, channels or (), **limits)
    _show(crawl, as_json) if detach else _run(news, crawl.id, as_json)


@app.command()
def pause(ctx: typer.Context, crawl: Id, as_json: Json = False) -> None:
    """Pause a crawl, in whichever process it runs."""
    _show(workspace(ctx).focus.control(crawl, "pause"), as_json)


@app.command()
def resume(ctx: typer.Context, crawl: Id, detach: Detach = False, as_json: Json = False) -> None:
    """Go on with a crawl that was paused or interrupted."""
    news = workspace(ctx)
    resumed = news.focus.control(crawl, "resume")
    _show(resumed, as_json) if detach else _run(news, crawl, as_json)


@app.command()
def stop(ctx: typer.Context, crawl: Id, as_json: Json = False) -> None:
    """End a crawl. Its results stay."""
    _show(workspace(ctx).focus.control(crawl, "stop"), as_json)


@app.command("list")
def list_crawls(ctx: typer.Context, as_json: Json = False) -> None:
    """List the crawls, and why each ended."""
    crawls = workspace(ctx).focus.all()
    for crawl in crawls:
        _show(crawl, as_json)
    if not crawls:
        tell("There are no focused crawls yet. Start one with `newsglass focus start ONTOLOGY URL`.")


@app.command()
def results(
    ctx: typer.Context,
    crawl: Id,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many to print.")] = 20,
    as_json: Json = False,
) -> None:
    """Print a crawl's results so far, the most relevant first."""
    _show_results(workspace(ctx).focus.results(crawl, limit), as_json)


@app.command()
def remove(ctx: typer.Context, crawl: Id) -> None:
    """Forget a crawl. Its documents stay."""
    workspace(ctx).focus.remove(crawl)
    show(f"Crawl {crawl} removed; its documents stay")


def _run(news: "Workspace", id_: int, as_json: bool) -> None:
    tell(f"Crawl {id_} is running. Ctrl+C pauses it.")
    try:
        with progress_bar() as progress:
            crawl = news.focus.run(id_, progress, lambda place, found: tell(f"New at place {place}: {found.title}"))
    except KeyboardInterrupt:
        if news.focus.get(id_).state == "running":
            news.focus.control(id_, "pause")
            tell(f"Paused. `newsglass focus resume {id_}` goes on.")
        raise
    _show_results(news.focus.results(id_), as_json)
    tell(_described(crawl))
    if crawl.channels:
        tell(f"Messages: {news.channels.send()}")
    if news.status().pending:
        tell("`newsglass analyze` or `serve` makes the new documents searchable.")


def _show(crawl: "FocusedCrawl", as_json: bool) -> None:
    show_json(crawl) if as_json else show(_described(crawl))


def _described(crawl: "FocusedCrawl") -> str:
    counts = f"{crawl.found} relevant of {crawl.pages} pages"
    return f"Crawl {crawl.id} for {crawl.ontology}: {crawl.state}, {counts}. {crawl.reason}".rstrip()


def _show_results(found: list["Result"], as_json: bool) -> None:
    for result in found:
        lines = f"{result.relevance:.2f}  {result.title}", f"#{result.id} · {result.url}", ", ".join(result.concepts)
        show_json(result) if as_json else show("\n      ".join(lines))
