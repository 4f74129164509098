from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsglass.collect.web.guard import permits

REFUSED = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.8 192.168.1.1 198.18.0.1 224.0.0.1
    240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fec0::1 fc00::1 ff0e::1 2001:db8::1 2001::1 ::10.0.0.1
    ::ffff:10.0.0.1 ::ffff:100.64.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:c0a8:101::1"""


@pytest.mark.parametrize("address", REFUSED.split())
def test_what_is_not_global_unicast_is_refused(address):
    assert not permits(address, [])


@pytest.mark.parametrize("address", ["93.184.1.1", "100.128.0.1", "2a00:1::1", "64:ff9b::5db8:101"])
def test_a_public_address_is_permitted(address):
    assert permits(address, [])


def test_a_setting_opens_its_range_and_no_more():
    opened = [ip_network("10.1.0.0/16")]
    assert [permits(a, opened) for a in ("10.1.2.3", "::ffff:10.1.2.3", "10.2.0.1")] == [True, True, False]


@given(st.ip_addresses(v=4))
def test_wrapping_an_address_changes_nothing(address):
    halves = f"{int(address) >> 16:x}:{int(address) & 0xFFFF:x}"
    forms = (str(address), f"::ffff:{address}", f"64:ff9b::{halves}", f"2002:{halves}::1")
    assert len({permits(form, []) for form in forms}) == 1
