"""The outbound guard: what a page links to must not lead requests into the network that Newsglass runs in."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

Network = IPv4Network | IPv6Network

SETTING = "NEWSGLASS_PRIVATE_NETWORKS"

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Special ranges that `is_global` lets through in some versions of Python.
_SPECIAL = (IPv4Network("192.0.0.0/24"), IPv4Network("192.88.99.0/24"), IPv6Network("3fff::/20"))


def permits(address: str, opened: Sequence[Network]) -> bool:
    """Whether an IP address is global unicast, or in a range that the settings open."""
    target = _unwrapped(ip_address(address))
    if any(target in network for network in opened):
        return True
    if target.version == 6 and target not in _GLOBAL_UNICAST:
        return False
    return target.is_global and not target.is_multicast and not any(target in network for network in _SPECIAL)


def refusal(host: str) -> str:
    return f"{host} is not a public address. To reach it, add its range to the setting private_networks ({SETTING})."


def foreseen_refusal(url: str, opened: Sequence[Network], look_up: bool) -> str | None:
    """What the guard will say to an address, as far as can be told without connecting."""
    host = urlsplit(url).hostname or ""
    addresses = []
    try:
        addresses = [str(ip_address(host))]
    except ValueError:
        if look_up or host == "localhost":
            with suppress(OSError, UnicodeError):
                addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    return refusal(host) if addresses and not any(permits(address, opened) for address in addresses) else None


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
