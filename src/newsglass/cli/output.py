"""Results go to standard output; progress and warnings go to standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from newsglass.pipeline.progress import FIRST_RUN, Progress

# A terminal would obey these.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def show(result: object) -> None:
    print(printable(str(result)), flush=True)


def show_json(value: object) -> None:
    import orjson

    print(orjson.dumps(value).decode())


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def when(moment: datetime, seconds: bool = False) -> str:
    """In the zone of the open home."""
    from django.utils.timezone import localtime

    return localtime(moment).strftime("%Y-%m-%d %H:%M:%S %Z" if seconds else "%Y-%m-%d %H:%M %Z")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar in a terminal; elsewhere one line for each stage."""
    if not sys.stderr.isatty():
        yield _stage_lines()
        return
    from rich import console, progress

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    columns_after = progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    with progress.Progress(*columns, *columns_after, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)

        def report(stage: str, done: float) -> None:
            if stage == FIRST_RUN:
                bar.console.print(f"{stage}.", highlight=False)
            else:
                bar.update(task, description=stage, completed=min(done, 0.999))

        yield report


def _stage_lines() -> Progress:
    told = set()

    def report(stage: str, done: float) -> None:
        if stage not in told:
            told.add(stage)
            tell(f"{stage}…")

    return report
