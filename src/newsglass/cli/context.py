"""Which home and corpus a command works on."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import newsglass

if TYPE_CHECKING:
    from newsglass.store.accounts.audit import Action
    from newsglass.workspace import Workspace

_AUDITED = "newsglass.audited"


@dataclass(frozen=True)
class Target:
    home: Path | None
    corpus: str


def workspace(ctx: typer.Context) -> "Workspace":
    target: Target = ctx.obj
    news = newsglass.open(target.home, target.corpus)
    if not ctx.meta.get(_AUDITED):
        from newsglass.store.accounts.audit import audited

        ctx.meta[_AUDITED] = ctx.with_resource(audited(lambda: _action(ctx)))
    return news


def _action(ctx: typer.Context) -> "Action":
    import psutil

    from newsglass.store.accounts.audit import Action

    command = ctx.command_path.removeprefix(ctx.find_root().command_path).strip()
    given = {name: value for name, value in ctx.params.items() if value not in (None, False, (), [])}
    return Action(psutil.Process().username(), "command", command, ctx.obj.corpus, given)
