"""`newsglass clips`: stars, notes and picks for the digest."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Json, User
from newsglass.cli.output import show, show_json

if TYPE_CHECKING:
    from newsglass.reports.clips import Clip

app = typer.Typer(help="Star documents, add notes and pick documents for the digest.", no_args_is_help=True)


@app.command("set")
def set_clip(
    ctx: typer.Context,
    documents: Annotated[list[int], typer.Argument(metavar="ID...", help="As `search --json` gives them.")],
    star: Annotated[bool | None, typer.Option("--star/--no-star")] = None,
    pick: Annotated[bool | None, typer.Option("--pick/--no-pick", help="For the digest.")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="A blank one removes the note.")] = None,
    user: User = None,
) -> None:
    """Star, pick or annotate documents. What is not given stays."""
    clips = workspace(ctx).as_expert(user).clips
    for document in documents:
        clip = clips.set(document, starred=star, note=note, picked=pick)
        show(f"{document}\t{_marks(clip)}\t{clip.note}".rstrip())


@app.command("list")
def list_clips(
    ctx: typer.Context,
    kind: Annotated[str, typer.Argument(help="all, starred, noted or picked.")] = "all",
    user: User = None,
    as_json: Json = False,
) -> None:
    """List the clips, latest first."""
    news = workspace(ctx).as_expert(user)
    clips = {clip.document: clip for clip in news.clips.all(kind)}
    for hit in news.hits(clips):
        clip = clips[hit.id]
        if as_json:
            show_json(asdict(clip) | {name: getattr(hit, name) for name in ("title", "url", "source", "published")})
        else:
            show(f"{hit.id}\t{_marks(clip)}\t{hit.title}\t{' '.join(clip.note.split())}".rstrip())


@app.command()
def clear_picks(ctx: typer.Context, user: User = None) -> None:
    """Take all documents out of the digest. Stars and notes stay."""
    show(f"Picks cleared: {workspace(ctx).as_expert(user).clips.clear_picks()}.")


def _marks(clip: "Clip") -> str:
    return ", ".join(["starred"] * clip.starred + ["picked"] * bool(clip.picked)) or "-"
