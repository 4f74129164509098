"""The commands that read a corpus: `status`, `search`, `concordance`, `export` and `scores`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from newsglass.cli.context import workspace
from newsglass.cli.filters import filtered, given_filters, select
from newsglass.cli.options import Json, Query, Words
from newsglass.cli.output import printable, show, show_json, tell
from newsglass.cli.texts import EngineName
from newsglass.errors import InputError

if TYPE_CHECKING:
    from newsglass.reports.hits import Hit
    from newsglass.reports.snippets import Fragment

app = typer.Typer()


@app.command()
def status(ctx: typer.Context, as_json: Json = False) -> None:
    """Show what the corpus holds, and its latest jobs."""
    news = workspace(ctx)
    found = news.status()
    if as_json:
        show_json(found)
        return
    show(f"home       {news.home}\ncorpus     {news.corpus}")
    for name in ("documents", "pending", "sources", "topics"):
        show(f"{name:<10} {getattr(found, name)}")
    if (crawl := found.crawl).following:
        show(f"following  {crawl.following}; crawling is {crawl.state}, {crawl.waiting} links due")
    if found.set_aside:
        show(f"set aside  {found.set_aside}; `newsglass jobs aside` lists them with their errors")
    for job in found.jobs:
        show(f"job {job.id:<6} {job.kind}, {job.state}: {job.outcome}".rstrip(": "))
    if others := [name for name in news.corpora() if name != news.corpus]:
        show(f"Other corpora: {', '.join(others)}")


@app.command()
@filtered
def search(
    ctx: typer.Context,
    query: Words = None,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many hits to print.")] = 20,
    sort: Annotated[
        str,
        typer.Option(metavar="ORDER", help="relevance, cosine, newest, oldest, highest:CRITERION or lowest:CRITERION."),
    ] = "relevance",
    count: Annotated[bool, typer.Option("--count", help="Print only the number of matches.")] = False,
    as_json: Json = False,
) -> None:
    """Find documents.

    A query can have "phrases", "words near each other"~5, AND, OR, NOT, (brackets), prefix*, =exact and title:word.
    """
    selection = select(ctx, " ".join(query or []))
    if count:
        show(selection.count())
        return
    hits = selection.hits(limit, sort=sort)
    for hit in hits:
        (_show_as_json if as_json else _show_as_text)(hit)
    if not as_json:
        tell(f"{len(hits)} of {selection.count()} documents")


@app.command()
@filtered
def concordance(
    ctx: typer.Context,
    query: Annotated[list[str] | None, typer.Argument(metavar="[QUERY]", help="Without it, give --entity.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many documents to read, newest first.")] = 20,
    width: Annotated[int, typer.Option(metavar="N", min=0, help="Characters of context on each side.")] = 45,
    as_json: Json = False,
) -> None:
    """Show each match of a query with the words around it."""
    for line in select(ctx, " ".join(query or [])).concordance(limit, width=width).iter_rows(named=True):
        if as_json:
            show_json(line)
        else:
            left, match, right = (printable(line[name]) for name in ("left", "match", "right"))
            typer.echo(f"#{line['id']:<8}{left:>{width}}{typer.style(match, bold=True)}{right}")


@app.command()
@filtered
def export(
    ctx: typer.Context,
    what: Annotated[
        Literal[
            "documents", "topics", "stories", "entities", "places", "concordance", "ratings", "labels", "sentences"
        ],
        typer.Argument(help="What to write."),
    ],
    format: Annotated[
        Literal["jsonl", "csv", "xlsx", "parquet", "geojson"] | None,
        typer.Option(help="Default: by the file's ending, or else jsonl; for sentences, plain lines."),
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: standard output.")] = None,
    query: Query = "",
    engine: EngineName = "builtin",
) -> None:
    """Write documents, or their topics, stories, entities and so on, as a table, or sentences one per line."""
    if format in ("xlsx", "parquet") and output is None and sys.stdout.isatty():
        raise InputError(f"Name a file for {format} with --output.")
    if output:
        _ensure_exportable(
            ctx,
            needs_analysis=what not in ("documents", "sentences") or bool(query or given_filters(ctx)),
        )
    rows = select(ctx, query).export(what, output or sys.stdout.buffer, format, engine=engine)
    if output:
        tell(f"Wrote {rows} rows to {output}")


@app.command()
@filtered
def scores(
    ctx: typer.Context,
    criterion: Annotated[str, typer.Argument(metavar="CRITERION", help="The criterion's name.")],
    by: Annotated[
        str | None,
        typer.Option(
            metavar="WHAT",
            help="source, group, author, tag, language, topic, theme, finer, entity, place, about, "
            "day, week, month or year.",
        ),
    ] = None,
    kind: Annotated[
        str | None, typer.Option("--kind", metavar="KIND", help="PER, ORG or LOC; or town, region, country and so on.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Only the groups with the most documents.")
    ] = None,
    as_json: Json = False,
    query: Query = "",
) -> None:
    """Print mean scores on a criterion, with 95% intervals."""
    reports = select(ctx, query).scores(criterion)
    for row in (reports.by(by, limit, kind) if by else reports.overall()).iter_rows(named=True):
        (show_json if as_json else show_score)(row)


def show_score(row: dict[str, Any]) -> None:
    score, low, high = ("    ?" if row[name] is None else f"{row[name]:+.2f}" for name in ("score", "low", "high"))
    label = next((row[name] for name in ("value", "name", "period") if name in row), "")
    show(f"{score}  ({low} to {high})  {row['documents']:>9,} documents  {label}".rstrip())


def _ensure_exportable(ctx: typer.Context, needs_analysis: bool) -> None:
    """A slip must not replace an earlier export with an empty one."""
    news = workspace(ctx)
    if news.corpora() and news.corpus not in news.corpora():
        raise InputError(f"There is no corpus {news.corpus}. Choose from {', '.join(news.corpora())} with --corpus.")
    found = news.status()
    if needs_analysis and found.pending == found.documents > 0:
        raise InputError("This corpus has not been analysed yet. Run `newsglass analyze` first.")


def _show_as_json(hit: "Hit") -> None:
    names = ("id", "external_id", "title", "url", "score", "source", "published", "language", "story", "reprint_of")
    show_json(
        {name: getattr(hit, name) for name in (*names, "concepts")}
        | {"snippet": "".join(part.text for part in hit.snippet)}
    )


def _show_as_text(hit: "Hit") -> None:
    facts = " · ".join(str(fact) for fact in (f"#{hit.id}", (hit.published or "")[:10], hit.source, hit.url) if fact)
    lines: tuple[str, ...] = (
        _marked(hit.title_fragments),
        typer.style(printable(facts), dim=True),
        _marked(hit.snippet),
    )
    lines += (typer.style(printable(", ".join(hit.concepts)), italic=True) if hit.concepts else "",)
    typer.echo("\n  ".join(line for line in lines if line) + "\n")


def _marked(fragments: Iterable["Fragment"]) -> str:
    return "".join(typer.style(printable(f.text), bold=True) if f.matched else printable(f.text) for f in fragments)
