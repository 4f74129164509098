"""`newsglass channels`: where alerts and reports are sent."""

import sys
from typing import Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Json, User
from newsglass.cli.output import show, show_json

app = typer.Typer(help="Send alerts and reports by e-mail, Telegram, Slack or webhook.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The channel's name.")]


@app.command()
def add(
    ctx: typer.Context,
    name: Name,
    address: Annotated[str | None, typer.Argument(help="Leave it out to keep it from the shell's history.")] = None,
    user: User = None,
    shared: Annotated[bool, typer.Option("--shared", help="Let others send to a user's channel.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Change the address of this channel.")] = False,
    language: Annotated[str | None, typer.Option(help="Of its messages: en, the default, or ru.")] = None,
) -> None:
    """Add a channel. Its address is never shown again."""
    channels = workspace(ctx).as_expert(user).channels
    address = address or (
        typer.prompt("Address", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    )
    if replace:
        channels.set_address(name, address)
        if language:
            channels.set_language(name, language)
    else:
        channels.add(name, address, shared, language or "en")
    show(f"Saved the channel “{name}”. Try it with `newsglass channels test`.")


@app.command("language")
def set_language(
    ctx: typer.Context, name: Name, language: Annotated[str, typer.Argument(help="en or ru.")], user: User = None
) -> None:
    """Choose the language of a channel's messages."""
    workspace(ctx).as_expert(user).channels.set_language(name, language)
    show(f"Saved the channel “{name}”.")


@app.command("list")
def list_channels(ctx: typer.Context, user: User = None, as_json: Json = False) -> None:
    """List the channels, with what waits to be sent."""
    for channel in workspace(ctx).as_expert(user).channels.all():
        if as_json:
            show_json(channel)
        else:
            state = f"{channel.waiting} waiting, {channel.failed} given up\t{channel.error}"
            show(f"{channel.id}\t{channel.name}\t{channel.kind}\t{state}".rstrip())


@app.command("test")
def try_out(ctx: typer.Context, name: Name, user: User = None) -> None:
    """Send a short message now."""
    workspace(ctx).as_expert(user).channels.test(name)
    show("The test message was accepted.")


@app.command()
def remove(ctx: typer.Context, name: Name, user: User = None) -> None:
    """Delete a channel, with what waits to be sent to it."""
    workspace(ctx).as_expert(user).channels.remove(name)
    show(f"Removed “{name}”.")


@app.command()
def send(
    ctx: typer.Context,
    retry: Annotated[bool, typer.Option("--retry", help="Also what is not due yet, or was given up on.")] = False,
) -> None:
    """Send what is due. `serve` does this by itself."""
    channels = workspace(ctx).channels
    for channel in channels.all() if retry else ():
        channels.retry(channel.id)
    outcome = channels.send()
    show(outcome)
    raise typer.Exit(1 if outcome.waiting else 0)
