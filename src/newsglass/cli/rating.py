"""The commands that give criteria their values: `rate` and `criteria`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from newsglass.cli.context import workspace
from newsglass.cli.output import show, tell

if TYPE_CHECKING:
    from newsglass.reports.criteria.loading import Loaded

app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="CRITERION", help="The criterion's name.")]
Sheet = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, a workbook, JSON Lines or Parquet.")]
Scale = Annotated[Literal["two-sided", "one-sided"], typer.Option(help="From -1 to 1, or from 0 to 1.")]
Expert = Annotated[str | None, typer.Option(metavar="NAME", help="The expert of rows that name none.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The file's encoding. Default: detected.")]

_REJECTIONS_SHOWN = 10


@app.command()
def rate(
    ctx: typer.Context,
    criterion: Name,
    file: Sheet,
    expert: Expert = None,
    scale: Scale = "two-sided",
    encoding: Encoding = None,
) -> None:
    """Load ratings of topics from the columns topic, value and optionally expert. Creates the criterion."""
    _report(workspace(ctx).as_expert(expert).criteria.load_ratings(criterion, file, scale, encoding), "ratings")


def _report(loaded: "Loaded", what: str) -> None:
    for rejection in loaded.rejections[:_REJECTIONS_SHOWN]:
        tell(f"{rejection.place}: {rejection.detail}")
    show(f"{loaded.count} {what} loaded, {len(loaded.rejections)} rejected")
