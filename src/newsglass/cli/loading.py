"""The commands that fill a corpus: `import` and `analyze`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Encoding
from newsglass.cli.output import progress_bar, show, show_json, tell
from newsglass.errors import InputError

if TYPE_CHECKING:
    from newsglass.collect.files.reader import ColumnMapping, Preview
    from newsglass.pipeline.importing import ImportSummary
    from newsglass.workspace import Workspace

app = typer.Typer()

Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=NAME",
        help="Read a role (id, title, text, url, source, authors, tags, published, time, language) from this column.",
    ),
]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How to read dates like 01/02/2024.")]
Source = Annotated[str | None, typer.Option(metavar="NAME", help="The source of documents that name none.")]
Language = Annotated[str | None, typer.Option(metavar="CODE", help="The language of documents that name none.")]
Topics = Annotated[
    str | None, typer.Option(metavar="N|auto", help="Topics per language. At first it follows from the corpus's size.")
]

_MAPPINGS_SHOWN = 5


@app.command("import")
def import_files(
    ctx: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or archives.")],
    columns: Columns = None,
    encoding: Encoding = None,
    day_first: DayFirst = None,
    source: Source = None,
    language: Language = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the outcome as JSON.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show how the files would be read.")] = False,
) -> None:
    """Add documents from files."""
    options = {"encoding": encoding, "day_first": day_first, "source": source, "language": language}
    if dry_run:
        for path in paths:
            _show_preview(path, workspace(ctx).preview(path, columns=read_roles(columns), **options))
        return
    summary = run_import(workspace(ctx), paths, columns, options)
    if as_json:
        counts = {name: getattr(summary, name) for name in ("added", "known", "rejected", "undated", "reasons")}
        mappings = {file: dict(mapping.roles) for file, mapping in summary.mappings.items()}
        show_json(counts | {"examples": [asdict(example) for example in summary.examples], "mappings": mappings})
    else:
        show_import(summary)


@app.command()
def analyze(
    ctx: typer.Context,
    topics: Topics = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same topics.")] = None,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Retrain the topics, starting from the current ones.")
    ] = False,
    here: Annotated[bool, typer.Option("--here", help="Do it on this machine, although Airflow is set.")] = False,
) -> None:
    """Bring the search index and the topics up to date."""
    run_analysis(workspace(ctx), topics, seed, retrain, here)


def run_import(
    news: "Workspace", paths: list[Path], columns: list[str] | None, options: dict[str, Any]
) -> "ImportSummary":
    with progress_bar() as progress:
        return news.import_files(*paths, columns=read_roles(columns), progress=progress, **options)


def show_import(summary: "ImportSummary") -> None:
    for file, mapping in list(summary.mappings.items())[:_MAPPINGS_SHOWN]:
        _show_mapping(file, mapping)
    if len(summary.mappings) > _MAPPINGS_SHOWN:
        show(f"and {len(summary.mappings) - _MAPPINGS_SHOWN} more tables; --json lists them all")
    show(summary)


def run_analysis(
    news: "Workspace", topics: str | None = None, seed: int | None = None, retrain: bool = False, here: bool = False
) -> None:
    count: Any = int(topics) if topics and topics.isdecimal() else topics
    with progress_bar() as progress:
        summary = news.analyze(count, seed, retrain, progress, here)
    show(summary)
    if isinstance(count, int) and 0 < summary.topics < count and not summary.notes:
        tell(f"The documents are too few or too alike for {topics} topics.")


def read_roles(columns: list[str] | None) -> dict[str, str]:
    if malformed := [column for column in columns or [] if "=" not in column]:
        raise InputError(f"Write --column as ROLE=NAME, such as --column text={malformed[0]}.")
    return {role.strip(): name for role, _, name in (column.partition("=") for column in columns or [])}


def _show_mapping(file: str, mapping: "ColumnMapping") -> None:
    roles = ", ".join(f"{role}={column}" for role, column in mapping.roles.items())
    show(f"Columns of {file}: {roles}" + (f"; kept as fields: {', '.join(mapping.fields)}" if mapping.fields else ""))


def _show_preview(path: Path, preview: "Preview") -> None:
    if preview.mapping:
        _show_mapping(path.name, preview.mapping)
    for document in preview.documents:
        parts = (document.published or "undated", document.source, document.title[:60], document.text[:60])
        show("  " + " · ".join(" ".join(str(part).split()) for part in parts if part))
    if preview.problem:
        raise InputError(preview.problem)
