"""Newsglass: media monitoring and corpus analysis. Start with `newsglass.open`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from newsglass.errors import InputError, NewsglassError, NotFoundError

if TYPE_CHECKING:
    from newsglass.workspace import Workspace

__all__ = ["InputError", "NewsglassError", "NotFoundError", "open"]


def open(home: str | os.PathLike[str] | None = None, corpus: str = "main") -> Workspace:
    """Open a corpus in a home folder, which is created on first use.

    The home is `home`, else `NEWSGLASS_HOME`, else the platform's data folder. A process has one home open at a
    time: close the workspace before opening another home.
    """
    from newsglass.store.home import open_home

    opened = open_home(home)
    # The records' models can be imported only once a home has configured Django.
    from newsglass.workspace import Workspace

    return Workspace(opened, corpus)
