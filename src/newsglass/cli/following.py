"""The commands that follow sites: `sources` and `crawl`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Json
from newsglass.cli.output import progress_bar, show, show_json, tell, when

if TYPE_CHECKING:
    from newsglass.reports.sources import SourceReport
    from newsglass.workspace import Workspace

app = typer.Typer()
sources = typer.Typer(help="Follow sites, feeds and sitemaps, and put sources into groups.", no_args_is_help=True)
app.add_typer(sources, name="sources")

Groups = Annotated[list[str] | None, typer.Option(metavar="NAME", help="A group to put it in. Repeat it for several.")]
Include = Annotated[list[str] | None, typer.Option(metavar="PATTERN", help="Only articles with this in their address.")]
Exclude = Annotated[list[str] | None, typer.Option(metavar="PATTERN", help="Request no address that has this in it.")]

_PROBLEMS_SHOWN = 20
_STATES = {
    "on": "Crawling is on. `newsglass crawl` fetches now, and `newsglass serve` on a schedule.",
    "paused": "Crawling is paused. `newsglass crawl resume` lets it go on.",
    "stopped": "Crawling is stopped. `newsglass crawl` starts it again.",
}


@sources.command()
def add(
    ctx: typer.Context,
    inputs: Annotated[list[str], typer.Argument(metavar="URL|FILE...", help="Addresses, OPML files or tables.")],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The source's name, if not its site's.")
    ] = None,
    group: Groups = None,
    include: Include = None,
    exclude: Exclude = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Fetch the archive back to this day.")] = None,
) -> None:
    """Follow sites, feeds or sitemaps. `crawl` or `serve` fetches them."""
    show(workspace(ctx).follow(*inputs, name=name, group=group, include=include, exclude=exclude, since=since))


@sources.command("list")
def list_sources(ctx: typer.Context, as_json: Json = False) -> None:
    """List the sources, with the health of those that are followed."""
    found = workspace(ctx).sources()
    for source in found:
        show_json(source) if as_json else show(_described(source))
    if not found:
        tell("There are no sources yet. Follow a site with `newsglass sources add URL`.")


@sources.command()
def remove(
    ctx: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="ID|URL|NAME...", help="As `sources list` shows them.")],
) -> None:
    """Stop following. The documents stay."""
    show(f"{workspace(ctx).unfollow(*names)} no longer followed; the documents stay")


@sources.command()
def group(
    ctx: typer.Context,
    source: Annotated[str, typer.Argument(help="The source's name.")],
    groups: Annotated[list[str] | None, typer.Argument(metavar="[GROUP]...", help="All its groups.")] = None,
) -> None:
    """Set the groups of a source, followed or imported."""
    workspace(ctx).group_source(source, groups)
    show(f"{source}: {', '.join(groups or ['in no group'])}")


@sources.command()
def reextract(ctx: typer.Context) -> None:
    """Extract the crawled articles again from their kept HTML, as after an upgrade."""
    with progress_bar() as progress:
        changed = workspace(ctx).reextract(progress)
    show(f"{changed} changed" + ("; `newsglass analyze` or `serve` analyses them again" if changed else ""))


@app.command()
def crawl(
    ctx: typer.Context,
    action: Annotated[
        Literal["pause", "resume", "stop"] | None,
        typer.Argument(help="Control crawling, in whichever process it runs."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Poll every followed source, fetch what is new, and exit."""
    news = workspace(ctx)
    if action:
        found = news.control_crawl(action)
        show_json(found) if as_json else show(_STATES[found.state])
        return
    if not news.crawl_status().following:
        tell(f"The corpus {news.corpus} follows nothing. Add a site with `newsglass sources add URL`.")
    run_crawl(news, as_json)


def run_crawl(news: "Workspace", as_json: bool = False) -> None:
    with progress_bar() as progress:
        summary = news.crawl(progress)
    problems = list(summary.problems.values())
    for problem in problems[:_PROBLEMS_SHOWN]:
        tell(problem)
    if problems[_PROBLEMS_SHOWN:]:
        tell(f"and {len(problems) - _PROBLEMS_SHOWN} more; `newsglass sources list` shows them")
    if summary.state != "on":
        tell(_STATES[summary.state])
    show_json({"added": summary.added, "updated": summary.updated, **vars(summary)}) if as_json else show(summary)


def _described(source: "SourceReport") -> str:
    groups = f"in {', '.join(source.groups)}" if source.groups else None
    facts = (source.name, source.url, source.health, f"{source.documents} documents", groups)
    lines = [f"{source.id or '-':<4} {' · '.join(filter(None, facts))}"]
    if source.last_article:
        lines.append(f"last article {when(source.last_article)}: {source.last_title}")
    if source.last_error_at:
        lines.append(f"last error {when(source.last_error_at)}: {source.last_error}")
    return "\n     ".join(lines)
