"""The filter options, which every command that reads a selection takes."""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from newsglass.cli.context import workspace
from newsglass.cli.output import tell

if TYPE_CHECKING:
    from newsglass.reports.selection import Selection


def _repeated(metavar: str, help: str) -> Any:
    return Annotated[list[str] | None, typer.Option(metavar=metavar, help=help)]


_NAMES = _repeated("NAME", "Only this one. Repeat it for several.")
# By the name that `Workspace.select` gives each.
_OPTIONS: dict[str, Any] = {
    "saved": Annotated[str | None, typer.Option(metavar="NAME", help="Only documents of this saved selection.")],
    "since": Annotated[str | None, typer.Option(metavar="DATE", help="From this day or time.")],
    "until": Annotated[str | None, typer.Option(metavar="DATE", help="Up to and including this day or time.")],
    "source": _NAMES,
    "group": _NAMES,
    "language": _NAMES,
    "author": _NAMES,
    "tag": _NAMES,
    "topic": _repeated("ID", "Only documents about this topic or theme."),
    "story": _repeated("ID", "Only documents of this story."),
    "category": _repeated("NAME:LABEL", "Only documents that a classifier or a plug-in gave this label."),
    "originals": Annotated[bool | None, typer.Option("--originals", help="Leave reprints out.")],
    "entity": _repeated("NAME", "Only documents that mention it; or give its id."),
    "place": _repeated("NAME", "Only documents that name this place, or one inside it."),
    "about": _repeated("PLACE", "Only documents mainly about this place, or one inside it."),
    "ontology": Annotated[
        str | None, typer.Option(metavar="FILE|NAME", help="Only documents with its concepts, ranked by them.")
    ],
    "concept": _repeated("LABEL", "Only this branch of the ontology."),
    "score": _repeated("CONDITION", "Only documents with such a score, as in 'tone<0'."),
}


def filtered(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the filters to a command's options. `select` applies them."""

    @wraps(command)
    def without_filters(**given: Any) -> None:
        command(**{name: value for name, value in given.items() if name not in _OPTIONS})

    signature = inspect.signature(command)
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in _OPTIONS.items()
    ]
    vars(without_filters)["__signature__"] = signature.replace(parameters=[*signature.parameters.values(), *added])
    without_filters.__annotations__ = command.__annotations__ | _OPTIONS
    return without_filters


def given_filters(ctx: typer.Context) -> dict[str, Any]:
    given = {name: ctx.params[name] for name in _OPTIONS if ctx.params[name]}
    return given | {"ontology": file_or_name(given["ontology"])} if "ontology" in given else given


def file_or_name(ontology: str) -> Path | str:
    """A pipe counts as a file, and a folder does not."""
    path = os.path.expanduser(ontology)  # noqa: PTH111
    return Path(path) if os.path.exists(path) and not os.path.isdir(path) else ontology  # noqa: PTH110, PTH112


def select(ctx: typer.Context, query: str) -> "Selection":
    news = workspace(ctx)
    found = news.status()
    if not found.documents:
        others = f" This home has: {', '.join(news.corpora())}; choose with --corpus." if news.corpora() else ""
        tell(f"The corpus {news.corpus} has no documents.{others}")
    elif found.pending:
        tell(f"{found.pending} documents await `newsglass analyze`; queries and filters do not find them yet.")
    return news.select(query, **given_filters(ctx))
