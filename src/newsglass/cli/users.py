"""`newsglass users`: who may sign in to the web app and call the API."""

from typing import TYPE_CHECKING, Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.store.accounts.roles import Role

if TYPE_CHECKING:
    from newsglass.store.accounts.models import User

app = typer.Typer(help="Add users, and issue their sign-in links and API tokens.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The user's name.")]
TokenName = Annotated[str, typer.Argument(help="A name for the token that says what uses it.")]
Address = Annotated[str, typer.Option(help="Where the user reaches the web app.")]
_LOCAL_ADDRESS = "http://127.0.0.1:8000"


@app.command()
def add(
    ctx: typer.Context,
    name: Name,
    role: Annotated[Role, typer.Option(case_sensitive=False, help="Each includes the ones before it.")] = Role.VIEWER,
    address: Address = _LOCAL_ADDRESS,
) -> None:
    """Add a user and print their one-time sign-in link."""
    workspace(ctx)
    from newsglass.store.accounts.users import add_user

    _print_link(add_user(name, role), address)


@app.command("list")
def list_users(ctx: typer.Context) -> None:
    """List users with their roles and the names of their tokens."""
    workspace(ctx)
    from newsglass.store.accounts.credentials import tokens_of
    from newsglass.store.accounts.users import all_users

    for user in all_users():
        tokens = ", ".join(token.name for token in tokens_of(user))
        typer.echo(f"{user.username}\t{user.role or ''}\t{tokens}".rstrip())


@app.command()
def link(ctx: typer.Context, name: Name, address: Address = _LOCAL_ADDRESS) -> None:
    """Print a fresh one-time sign-in link, for example after a forgotten password."""
    _print_link(_user(ctx, name), address)


@app.command()
def token(ctx: typer.Context, name: Name, token_name: TokenName = "api") -> None:
    """Print a new API token that has the user's rights."""
    user = _user(ctx, name)
    from newsglass.store.accounts.credentials import issue_token

    typer.echo(issue_token(user, token_name))


@app.command()
def revoke(ctx: typer.Context, name: Name, token_name: TokenName = "api") -> None:
    """Revoke one of a user's API tokens."""
    user = _user(ctx, name)
    from newsglass.store.accounts.credentials import revoke_token

    revoke_token(user, token_name)
    typer.echo(f"Revoked the token {token_name} of {name}.", err=True)


def _user(ctx: typer.Context, name: str) -> "User":
    # Models can be imported only once a home is open.
    workspace(ctx)
    from newsglass.store.accounts.users import find_user

    return find_user(name)


def _print_link(user: "User", address: str) -> None:
    from newsglass.store.accounts.credentials import LINK_LIFETIME, issue_link

    typer.echo(f"This link signs {user.username} in once, within {LINK_LIFETIME.days} days:", err=True)
    typer.echo(address.rstrip("/") + issue_link(user))
