"""`newsglass users`: who may sign in to the web app and call the API."""

from typing import Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Json
from newsglass.cli.output import show, show_json, tell
from newsglass.store.accounts.roles import Role

app = typer.Typer(help="Manage users, their links and API tokens, and read the audit log.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The user's name.")]
TokenName = Annotated[str, typer.Argument(help="A name for the token that says what uses it.")]
Address = Annotated[
    str | None, typer.Option(help="Where the user reaches the web app. Default: public_url, or where it is running.")
]
_ROLES = "Each includes the ones before it."


@app.command()
def add(
    ctx: typer.Context,
    name: Name,
    role: Annotated[Role, typer.Option(case_sensitive=False, help=_ROLES)] = Role.VIEWER,
    address: Address = None,
) -> None:
    """Add a user and print the link at which they choose a password."""
    _print_link(ctx, name, workspace(ctx).users.invite(name, role), address)


@app.command("list")
def list_users(ctx: typer.Context, as_json: Json = False) -> None:
    """List users with their roles, their states and the names of their tokens."""
    for member in workspace(ctx).users.all():
        if as_json:
            show_json(member)
        else:
            show(f"{member.name}\t{member.role or ''}\t{member.state}\t{', '.join(member.tokens)}".rstrip())


@app.command()
def link(ctx: typer.Context, name: Name, address: Address = None) -> None:
    """Print a link that signs a user in without a password."""
    _print_link(ctx, name, workspace(ctx).users.link(name), address)


@app.command()
def reset(ctx: typer.Context, name: Name, address: Address = None) -> None:
    """Void a user's password, and print the link at which they choose another."""
    _print_link(ctx, name, workspace(ctx).users.reset(name), address)


@app.command("role")
def set_role(
    ctx: typer.Context, name: Name, role: Annotated[Role, typer.Argument(case_sensitive=False, help=_ROLES)]
) -> None:
    """Change a user's role."""
    workspace(ctx).users.set_role(name, role)
    tell(f"{name} now has the role {role}.")


@app.command()
def deactivate(ctx: typer.Context, name: Name) -> None:
    """Shut a user out and revoke their tokens. What they made stays."""
    workspace(ctx).users.deactivate(name)
    tell(f"{name} is deactivated.")


@app.command()
def activate(ctx: typer.Context, name: Name) -> None:
    """Let a deactivated user sign in again."""
    workspace(ctx).users.activate(name)
    tell(f"{name} is active.")


@app.command()
def audit(
    ctx: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Only this user's changes.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=0, max=10**9, help="How many entries.")] = 50,
    as_json: Json = False,
) -> None:
    """Print who changed what, newest first."""
    for change in workspace(ctx).users.audit(name, limit=limit):
        if as_json:
            show_json(change)
            continue
        given = " ".join(field if value is None else f"{field}={value}" for field, value in change.fields)
        columns = change.who, change.via, change.what, change.outcome or "unfinished", given
        show("\t".join([change.at.isoformat(timespec="seconds"), *columns]).rstrip())


@app.command()
def token(ctx: typer.Context, name: Name, token_name: TokenName = "api") -> None:
    """Print a new API token that has the user's rights."""
    show(workspace(ctx).users.issue_token(name, token_name))


@app.command()
def revoke(ctx: typer.Context, name: Name, token_name: TokenName = "api") -> None:
    """Revoke one of a user's API tokens."""
    workspace(ctx).users.revoke_token(name, token_name)
    tell(f"Revoked the token {token_name} of {name}.")


def _print_link(ctx: typer.Context, name: str, path: str, address: str | None) -> None:
    from newsglass.store.accounts.credentials import LINK_LIFETIME
    from newsglass.store.presence import web_address

    news = workspace(ctx)
    tell(f"This link is for {name}. It works once, within {LINK_LIFETIME.days} days:")
    show((address or web_address(news.home, news.settings)).rstrip("/") + path)
