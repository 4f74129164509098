"""`newsglass policy`: which groups of users may open which pages."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsglass.cli.context import workspace
from newsglass.cli.options import Encoding, Json
from newsglass.cli.output import show, show_json, tell
from newsglass.errors import InputError

if TYPE_CHECKING:
    from newsglass.policies.rules import Group

app = typer.Typer(help="Allow, warn about or deny web pages by their class, for groups of users.", no_args_is_help=True)

InGroup = Annotated[str, typer.Option("--group", metavar="NAME", help="The group whose lists these are.")]
Classes = Annotated[list[str] | None, typer.Option(metavar="CLASS", help="May be repeated.")]
Default = Annotated[str | None, typer.Option(metavar="ACTION", help="allow, warn, deny or inherit.")]


@app.command("show")
def show_policy(ctx: typer.Context, as_json: Json = False) -> None:
    """Print the classifier, and each group's own rules."""
    policy = workspace(ctx).policy
    if as_json:
        show_json({"classifier": policy.classifier, "classes": policy.classes(), "groups": policy.groups()})
        return
    show(f"Classifier: {policy.classifier} ({', '.join(policy.classes())})" if policy.classifier else "No classifier.")
    for one in policy.groups():
        show(_described(one))


@app.command()
def use(ctx: typer.Context, classifier: Annotated[str, typer.Argument(help='Its name, or "" for none.')]) -> None:
    """Choose the classifier that gives pages their classes."""
    workspace(ctx).policy.use(classifier)
    show_policy(ctx)


@app.command()
def group(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(help="A group's name, or everyone.")],
    member: Annotated[list[str] | None, typer.Option(metavar="USER|NETWORK", help="Add a member.")] = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="USER|NETWORK", help="Take a member out.")] = None,
    allow: Classes = None,
    warn: Classes = None,
    deny: Classes = None,
    inherit: Classes = None,
    other: Default = None,
    unknown: Default = None,
    unreachable: Default = None,
    files: Default = None,
) -> None:
    """Add a group, or change its members, its rules for classes and its defaults."""
    policy = workspace(ctx).policy
    # Only an open home lets the records be imported.
    from newsglass.policies.rules import read_member

    earlier = [one for known in policy.groups() if known.name.casefold() == name.casefold() for one in known.members]
    dropped = {read_member(one).casefold() for one in drop or ()}
    if strangers := dropped - {one.casefold() for one in earlier}:
        raise InputError(f"{min(strangers)} is not a member of {name}.")
    members = [one for one in earlier if one.casefold() not in dropped] + (member or [])
    chosen = {"inherit": inherit, "allow": allow, "warn": warn, "deny": deny}
    classes = {label: action for action, labels in chosen.items() for label in labels or ()}
    defaults = {"other": other, "unknown": unknown, "unreachable": unreachable, "files": files}
    show(_described(policy.set_group(name, members, classes, **defaults)))


@app.command()
def remove(ctx: typer.Context, name: Annotated[str, typer.Argument(help="The group's name.")]) -> None:
    """Delete a group with its lists."""
    workspace(ctx).policy.remove_group(name)
    show(f"Removed “{name}”.")


@app.command("list")
def list_addresses(
    ctx: typer.Context,
    action: Annotated[str | None, typer.Argument(help="allow, warn or deny. Leave it out to print the lists.")] = None,
    addresses: Annotated[list[str] | None, typer.Argument(help="Sites, parts of sites or networks.")] = None,
    file: Annotated[Path | None, typer.Option("--file", metavar="FILE", help="One address a line.")] = None,
    encoding: Encoding = None,
    group: InGroup = "everyone",
) -> None:
    """Put addresses on a list, which overrides their class, or print the lists."""
    policy = workspace(ctx).policy
    if not action:
        show("\n".join(f"{listed}\t{entry}" for entry, listed in policy.addresses(group).items()))
        return
    count = policy.load_addresses(action, file, group, encoding) if file else 0
    count += policy.add_addresses(action, addresses or [], group) if addresses or not file else 0
    show(f"Put {count:,} on the {action} list of {group}.")


@app.command()
def unlist(
    ctx: typer.Context,
    addresses: Annotated[list[str] | None, typer.Argument()] = None,
    everything: Annotated[bool, typer.Option("--all", help="Empty the group's lists.")] = False,
    group: InGroup = "everyone",
) -> None:
    """Take addresses off the lists."""
    if bool(addresses) == everything:
        raise InputError("Give either addresses or --all.")
    show(f"Took {workspace(ctx).policy.remove_addresses(addresses or None, group):,} off the lists of {group}.")


@app.command()
def check(
    ctx: typer.Context,
    urls: Annotated[list[str] | None, typer.Argument(help="Addresses.")] = None,
    html: Annotated[
        typer.FileBinaryRead | None, typer.Option(metavar="FILE", help="Judge this page, or -, and fetch nothing.")
    ] = None,
    group: Annotated[str | None, typer.Option(metavar="NAME", help="Default: the user's or the client's.")] = None,
    user: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    client: Annotated[str | None, typer.Option(metavar="IP")] = None,
    method: Annotated[str, typer.Option(help="CONNECT gives the answer for HTTPS through a proxy.")] = "GET",
    as_json: Json = False,
) -> None:
    """Say what the policy does with pages, and why. Nothing is logged."""
    news = workspace(ctx)
    page = html.read(news.settings.max_page_bytes + 1) if html else None
    for url in urls or [""]:
        decision = news.policy.decide(url, page, group=group, user=user, client=client, method=method)
        (show_json if as_json else show)(decision)


@app.command()
def log(
    ctx: typer.Context,
    search: Annotated[str | None, typer.Argument(help="A user, a client, a class or a part of an address.")] = None,
    action: Annotated[str | None, typer.Option(help="allow, warn or deny.")] = None,
    group: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    limit: Annotated[int, typer.Option(min=0, max=10**9)] = 100,
    clear: Annotated[bool, typer.Option("--clear", help="Delete the whole log.")] = False,
    as_json: Json = False,
) -> None:
    """Print the latest decisions of the Squid helper and the API."""
    from django.utils.timezone import localtime

    policy = workspace(ctx).policy
    if clear:
        if search or action or group:
            raise InputError("--clear deletes the whole log, and takes no filter.")
        policy.clear_log()
        tell("The log is empty.")
    for one in policy.log(action, group, search, limit):
        if as_json:
            show_json(one)
        else:
            show(f"{localtime(one.at).isoformat(timespec='seconds')}\t{one.user or one.client or '-'}\t{one}")


@app.command()
def squid(ctx: typer.Context) -> None:
    """Answer Squid's external ACL look-ups on standard input. Squid starts this itself."""
    workspace(ctx).policy.answer_squid(sys.stdin.buffer, sys.stdout.buffer)


@app.command("squid-config")
def squid_config(ctx: typer.Context, folder: Annotated[Path, typer.Argument(help="One that Squid may read.")]) -> None:
    """Write the configuration that makes Squid ask this policy, and the page that it shows."""
    from newsglass.policies.squid_setup import write_setup

    news = workspace(ctx)
    file = write_setup(folder, news.home, news.corpus)
    tell("Put this line into squid.conf, before the first `http_access allow` of your users:")
    show(f"include {file}")


def _described(one: "Group") -> str:
    parts = {"members": ", ".join(one.members)}
    for action in ("allow", "warn", "deny"):
        parts[action] = ", ".join(label for label, chosen in one.classes.items() if chosen == action)
    parts["defaults"] = ", ".join(f"{case} {action}" for case, action in one.defaults.items())
    parts["listed addresses"] = f"{one.addresses:,}" if one.addresses else ""
    return "\n".join([one.name, *(f"  {name}: {text}" for name, text in parts.items() if text)])
