"""Runs command lines in this process, at almost no cost for each."""

import sys

import typer
from typer.testing import CliRunner

from newsglass import store
from newsglass.cli.app import app

# Built once, because that takes longer than most commands do.
COMMAND_LINE = typer.main.get_command(app)


def run(words, typed="y\n"):
    """The standard output of a command that must succeed, and all that it shows. The home is NEWSGLASS_HOME."""
    was_open = store.home._open
    with CliRunner().isolation(typed) as (output, _, both):
        status = COMMAND_LINE.main(words, "newsglass", standalone_mode=False)
        sys.stdout.flush()
        sys.stderr.flush()
        printed, shown = output.getvalue().decode(), both.getvalue().decode()
    if store.home._open and not was_open:
        store.home._open.close()
    assert not status, f"{words}\n{shown}"
    return printed, shown
