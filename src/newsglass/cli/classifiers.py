"""The commands `classify train`, `predict`, `list`, `show`, `set` and `remove`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.filters import filtered, given_filters, select
from newsglass.cli.loading import Columns, Language, read_roles
from newsglass.cli.options import Encoding, Json, Yes
from newsglass.cli.output import progress_bar, show, show_json, tell

if TYPE_CHECKING:
    from newsglass.store.records.classifiers import Card

app = typer.Typer(help="Train classifiers, and label texts, pages and the corpus with them.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The classifier's name.")]
Threshold = Annotated[
    float | None, typer.Option(metavar="0..1", help="The confidence below which the class is unknown. At first 0.5.")
]


@app.command()
@filtered
def train(
    ctx: typer.Context,
    name: Name,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Tables, or a folder with a folder per class. Default: the corpus."),
    ] = None,
    label: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column or field with the classes.")] = None,
    separator: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What divides several labels in a cell, if not ; or |.")
    ] = None,
    features: Annotated[
        str, typer.Option(metavar="LIST", help="Any of words, title, structure and embeddings.")
    ] = "words,title",
    seconds: Annotated[float, typer.Option(metavar="N", help="The time for comparing and training candidates.")] = 60,
    threshold: Threshold = None,
    query: Annotated[str, typer.Option(help="Only the corpus's documents that match this query.")] = "",
    columns: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Train a classifier, in place of any of the same name."""
    news, selection = workspace(ctx), select(ctx, query) if query or given_filters(ctx) else None
    with progress_bar() as progress:
        card = news.classifiers.train(
            name,
            *paths or [],
            label=label,
            selection=selection,
            separator=separator,
            features=features.replace(",", " ").split(),
            seconds=seconds,
            threshold=threshold,
            progress=progress,
            columns=read_roles(columns),
            encoding=encoding,
        )
    show_json(card) if as_json else _show_card(card)


@app.command()
def predict(
    ctx: typer.Context,
    name: Name,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Tables, pages, other files or folders.")],
    columns: Columns = None,
    encoding: Encoding = None,
    language: Language = None,
) -> None:
    """Print each document's label, confidence and whether it is unknown, as JSON Lines in the input's order."""
    options = {"columns": read_roles(columns), "encoding": encoding, "language": language}
    for row in workspace(ctx).classifiers.predict(name, paths, **options):
        if "error" in row:
            tell(row["error"])
        show_json(row)


@app.command("list")
def list_classifiers(ctx: typer.Context, as_json: Json = False) -> None:
    """List the corpus's classifiers."""
    cards = workspace(ctx).classifiers.all()
    for card in cards:
        show_json(card) if as_json else show(str(card).partition("\n")[0] + ("; applied" if card.applied else ""))
    if not cards:
        tell("This corpus has no classifier yet. `newsglass classify train` makes one.")


@app.command("show")
def show_classifier(ctx: typer.Context, name: Name, as_json: Json = False) -> None:
    """Show how a classifier did on examples that were held out."""
    card = workspace(ctx).classifiers.get(name)
    if as_json:
        show_json(card)
        return
    _show_card(card)
    show("\nRows are the true classes, and columns the best labels in the same order.")
    for label, row in zip(card.labels, card.evaluation.confusion, strict=True):
        show("".join(f"{count or '.':>6}" for count in row) + f"  {label}")
    show("\nthreshold  answered  right")
    for cutoff in card.evaluation.cutoffs:
        show(f"{cutoff.threshold:>9}{_figure(cutoff.answered, 10)}{_figure(cutoff.right, 7)}")


@app.command("set")
def change(
    ctx: typer.Context,
    name: Name,
    threshold: Threshold = None,
    applied: Annotated[
        bool | None, typer.Option("--apply/--no-apply", help="Label the corpus, now and in every analysis.")
    ] = None,
) -> None:
    """Change a classifier's threshold, or have it label the corpus."""
    with progress_bar() as progress:
        card = workspace(ctx).classifiers.change(name, threshold=threshold, applied=applied, progress=progress)
    use = f"labels the corpus: filter with --category '{card.name}:{card.labels[0]}'" if card.applied else "not applied"
    show(f"{card.name}: unknown below {card.threshold:g}; {use}")


@app.command()
def remove(ctx: typer.Context, name: Name, yes: Yes = False) -> None:
    """Delete a classifier, and its labels in the corpus."""
    classifiers = workspace(ctx).classifiers
    card = classifiers.get(name)
    if not yes:
        typer.confirm(f"Delete the classifier {card.name}?", abort=True, err=True)
    with progress_bar() as progress:
        classifiers.remove(card.id, progress)
    show(f"Deleted {card.name}.")


def _show_card(card: "Card") -> None:
    found = card.evaluation
    show(card)
    size = f"{card.size / 1e6:.1f} MB, {card.milliseconds:g} ms a text"
    show(f"{size}, calibration error {found.calibration_error:.3f}, unknown below {card.threshold:g}")
    show(f"\n{found.measure:>8}  log loss  seconds")
    for trial in found.trials:
        name = f"{trial.name} (out of time)" if trial.score is None else trial.name
        show(f"{_figure(trial.score, 8)}{_figure(trial.log_loss, 10)}{trial.seconds:>9.1f}  {name}")
    show("\nexamples  precision  recall")
    for one in found.classes:
        figures = f"{one.examples:>8,}{_figure(one.precision, 11)}{_figure(one.recall, 8)}"
        show(f"{figures}  {one.label}: {', '.join(one.words[:6])}".removesuffix(": "))


def _figure(value: float | None, width: int) -> str:
    return f"{'-' if value is None else f'{value:.3f}':>{width}}"
