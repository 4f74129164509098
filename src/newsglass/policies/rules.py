"""Groups and their rules, as they stand at one moment."""

from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network

from newsglass.collect.web.guard import Network
from newsglass.errors import InputError, NotFoundError
from newsglass.policies.addresses import AddressList, Target
from newsglass.store.records import models

EVERYONE = "everyone"
# From the mildest to the strictest.
ACTIONS = ("allow", "warn", "deny")
# What applies in each case unless the policy says otherwise.
DEFAULTS = {"other": "allow", "unknown": "allow", "unreachable": "warn", "files": "allow"}


@dataclass(frozen=True)
class Group:
    """Only the group's own rules. `addresses` is the size of its lists."""

    name: str
    members: list[str] = field(default_factory=list)
    classes: dict[str, str] = field(default_factory=dict)
    defaults: dict[str, str] = field(default_factory=dict)
    addresses: int = 0


def network_in(member: str) -> Network | None:
    with suppress(ValueError):
        return ip_network(member, strict=False)
    return None


def read_member(typed: str) -> str:
    text = typed.strip()
    if network := network_in(text):
        return str(network)
    if not text.isprintable() or ("." in text and not text.strip("0123456789./*-")):
        raise InputError(f"“{text[:100]}” is neither a user’s name nor a network such as 10.1.0.0/16.")
    return text


class Rules:
    """A group's own rules come first, and those of `everyone` fill the gaps."""

    def __init__(self, corpus_id: int) -> None:
        self._groups = {group.name.casefold(): group for group in stored_groups(corpus_id)}
        listed = models.ListedAddress.objects.filter(group__policy__corpus_id=corpus_id).values_list("entry", "action")
        self._lists = {
            group.name: AddressList(dict(listed.filter(group__name=group.name).iterator()))
            for group in self._groups.values()
        }
        members = [(member, network_in(member), group) for group in self._groups.values() for member in group.members]
        self._users = {member.casefold(): group for member, network, group in members if not network}
        self._networks = [(network, group) for _, network, group in members if network]
        self._networks.sort(key=lambda member: -member[0].prefixlen)

    def group_of(self, name: str | None, user: str | None, client: str | None) -> Group:
        if name:
            if name.casefold() not in self._groups:
                raise no_group(name)
            return self._groups[name.casefold()]
        if user and user.casefold() in self._users:
            return self._users[user.casefold()]
        if client:
            try:
                address = ip_address(client)
            except ValueError:
                raise InputError(f"The client “{client[:100]}” is not an IP address.") from None
            address = getattr(address, "ipv4_mapped", None) or address
            for network, group in self._networks:
                if address in network:
                    return group
        return self._groups[EVERYONE]

    def listed(self, group: Group, target: Target) -> tuple[str, str] | None:
        """The action, and why."""
        for name in dict.fromkeys([group.name, EVERYONE]):
            if entry := self._lists[name].entry_for(target):
                action = self._lists[name].actions[entry]
                return action, f"{entry} is on the {action} list of {name}."
        return None

    def for_class(self, group: Group, label: str) -> str:
        everyone = self._groups[EVERYONE]
        own = group.classes.get(label) or group.defaults.get("other")
        return own or everyone.classes.get(label) or everyone.defaults["other"]

    def for_case(self, group: Group, case: str) -> str:
        return group.defaults.get(case) or self._groups[EVERYONE].defaults[case]


def stored_groups(corpus_id: int) -> list[Group]:
    """`everyone` first, with all its defaults, whether or not it has been stored."""
    groups = {EVERYONE: Group(EVERYONE, defaults=dict(DEFAULTS))}
    for row in models.PolicyGroup.objects.filter(policy__corpus_id=corpus_id).order_by("name"):
        defaults = DEFAULTS | row.defaults if row.name == EVERYONE else row.defaults
        size = models.ListedAddress.objects.filter(group=row).count()
        groups[row.name] = Group(row.name, row.members, row.classes, defaults, size)
    return list(groups.values())


def no_group(name: str) -> NotFoundError:
    return NotFoundError(f"The policy has no group “{name[:100]}”. `newsglass policy group NAME` adds one.")
