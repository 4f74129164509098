"""Which home and corpus a command works on."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import newsglass

if TYPE_CHECKING:
    from newsglass.workspace import Workspace


@dataclass(frozen=True)
class Target:
    home: Path | None
    corpus: str


def workspace(ctx: typer.Context) -> "Workspace":
    target: Target = ctx.obj
    return newsglass.open(target.home, target.corpus)
