"""The commands that give criteria their values: `rate` and `criteria`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Encoding, Json, Yes
from newsglass.cli.output import show, show_json, tell
from newsglass.errors import InputError

if TYPE_CHECKING:
    from newsglass.reports.criteria.loading import Loaded

app = typer.Typer()
criteria = typer.Typer(help="Create criteria, and give them word lists and labelled documents.", no_args_is_help=True)
app.add_typer(criteria, name="criteria")

Name = Annotated[str, typer.Argument(metavar="CRITERION", help="The criterion's name.")]
Sheet = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, a workbook, JSON Lines or Parquet.")]
Scale = Annotated[Literal["two-sided", "one-sided"], typer.Option(help="From -1 to 1, or from 0 to 1.")]
Expert = Annotated[str | None, typer.Option(metavar="NAME", help="The expert of rows that name none.")]
UserName = Annotated[str, typer.Argument(help="The user's name.")]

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


@criteria.command("list")
def list_criteria(ctx: typer.Context, as_json: Json = False) -> None:
    """Show each criterion with its panel's agreement and its accuracy."""
    known = workspace(ctx).criteria
    for criterion in known.all():
        panel, accuracy = known.agreement(criterion.id), known.validation(criterion.id).accuracy
        if as_json:
            described = {name: getattr(criterion, name) for name in ("id", "name", "scale", "instructions")}
            figures = {name: getattr(panel, name) for name in ("experts", "rated", "topics", "alpha")}
            show_json(described | figures | {"accuracy": accuracy})
            continue
        mixed = ", ".join(f"{weight:g} × {known.get(part).name}" for part, weight in criterion.parts)
        facts = [criterion.scale, mixed or f"{panel.rated} of {panel.topics} topics rated"]
        facts += [f"alpha {panel.alpha:.2f}"] if panel.alpha is not None else []
        facts += (
            [f"{accuracy.measure} {accuracy.value:.2f} ({accuracy.low:.2f} to {accuracy.high:.2f})"] if accuracy else []
        )
        show(f"{criterion.name}: {'; '.join(facts)}")


@criteria.command()
def add(
    ctx: typer.Context,
    criterion: Name,
    instructions: Annotated[str, typer.Option(metavar="TEXT", help="What the experts are asked.")] = "",
    scale: Scale = "two-sided",
    part: Annotated[
        list[str] | None, typer.Option(metavar="NAME=WEIGHT", help="Make it a mix with this part. Repeat it.")
    ] = None,
) -> None:
    """Create a criterion."""
    try:
        parts: dict[str | int, float] = {n: float(weight) for n, weight in (text.split("=") for text in part or [])}
    except ValueError:
        raise InputError("Write a part as NAME=WEIGHT, such as --part tone=0.5.") from None
    show(f"Created {workspace(ctx).criteria.create(criterion, instructions, scale, parts=parts or None).name}")


@criteria.command()
def remove(ctx: typer.Context, criterion: Name, yes: Yes = False) -> None:
    """Delete a criterion with all its ratings and labels."""
    known = workspace(ctx).criteria
    name = known.get(criterion).name
    if not yes:
        typer.confirm(f"Delete {name}, with every expert's ratings and labels?", abort=True, err=True)
    known.delete(name)
    show(f"Removed {name}")


@criteria.command()
def panel(ctx: typer.Context, criterion: Name, as_json: Json = False) -> None:
    """Show the experts, their agreement and the topics on which they disagree."""
    found = workspace(ctx).criteria.agreement(criterion)
    if as_json:
        show_json(found)
        return
    for name, finished in found.experts.items():
        show(f"{name}: {'finished' if finished else 'rating'}")
    show("No alpha yet" if found.alpha is None else f"Alpha {found.alpha:.2f} on {found.shared} topics")
    if found.alpha is not None and found.late:
        show(f"It may be overstated: {', '.join(found.late)} could see the pooled scores before rating")
    for dispute in found.disputes:
        given = zip(found.raters, dispute.values, strict=True)
        values = ", ".join(f"{name} {value:+.2f}" for name, value in given if value is not None)
        show(f"#{dispute.topic.id} {dispute.topic.name}: {values}")


@criteria.command()
def grant(ctx: typer.Context, criterion: Name, user: UserName) -> None:
    """Let a user of any role rate a criterion."""
    known = workspace(ctx).criteria
    from newsglass.store.accounts.users import find_user

    known.invite(criterion, find_user(user).username)


@criteria.command()
def revoke(ctx: typer.Context, criterion: Name, user: UserName) -> None:
    """Take that right back. Their ratings stay."""
    workspace(ctx).criteria.revoke(criterion, user)


@criteria.command()
def dismiss(
    ctx: typer.Context, criterion: Name, expert: Annotated[str, typer.Argument(help="Their name.")], yes: Yes = False
) -> None:
    """Take an expert off the panel, and delete their ratings and labels."""
    if not yes:
        typer.confirm(f"Delete the ratings and labels that {expert} gave on {criterion}?", abort=True, err=True)
    workspace(ctx).criteria.dismiss(criterion, expert)


@criteria.command()
def words(ctx: typer.Context, criterion: Name, file: Sheet, encoding: Encoding = None) -> None:
    """Replace the word list with the columns word and optionally weight."""
    _report(workspace(ctx).criteria.load_words(criterion, file, encoding), "words")


@criteria.command("ready-tone")
def ready_tone(
    ctx: typer.Context,
    criterion: Name,
    used: Annotated[bool, typer.Option("--on/--off", help="Whether its scores draw on the ready tone.")] = True,
) -> None:
    """Let a criterion start from the tone that is read from Russian and English documents."""
    workspace(ctx).criteria.use_ready_tone(criterion, used)


@criteria.command()
def labels(
    ctx: typer.Context,
    criterion: Name,
    file: Sheet,
    purpose: Annotated[
        Literal["correction", "training", "validation"],
        typer.Option("--for", help="Training and validation need documents drawn at random."),
    ] = "correction",
    expert: Expert = None,
    encoding: Encoding = None,
) -> None:
    """Load values of single documents from the columns document or external_id, value and optionally expert."""
    _report(workspace(ctx).as_expert(expert).criteria.load_labels(criterion, file, purpose, encoding), "labels")


@criteria.command()
def train(ctx: typer.Context, criterion: Name) -> None:
    """Fit the linear model, and use it if cross-validation shows that it helps."""
    show(workspace(ctx).criteria.train(criterion).verdict)


def _report(loaded: "Loaded", what: str) -> None:
    for rejection in loaded.rejections[:_REJECTIONS_SHOWN]:
        tell(f"{rejection.place}: {rejection.detail}")
    if loaded.note:
        tell(loaded.note)
    show(f"{loaded.count} {what} loaded, {len(loaded.rejections)} rejected")
