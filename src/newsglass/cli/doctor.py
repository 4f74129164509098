"""The command `doctor`."""

import typer

from newsglass.cli.options import Json
from newsglass.cli.output import show, show_json

app = typer.Typer()


@app.command()
def doctor(ctx: typer.Context, as_json: Json = False) -> None:
    """Try the home and each server, and say what to fix."""
    from newsglass.diagnosis.examining import examine

    findings = examine(ctx.obj.home)
    for finding in findings:
        if as_json:
            show_json(finding)
        else:
            show(f"{finding.state:8} {finding.part:11} {finding.text}")
    raise typer.Exit(1 if any(finding.state == "fault" for finding in findings) else 0)
