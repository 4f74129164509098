import pytest

from newsglass.errors import InputError
from newsglass.policies.addresses import AddressList, entries_in, read_entry, read_target

ENTRIES = ["*.Games.example", "https://www.news.example/Sport/", "news.example/sport/chess", "пример.рф"]
ENTRIES += ["video.example/watch?v=1", "shop.example:8443", "mail.example:80", "10.0.0.0/8", "10.1.1.1", "[fd00::1]"]


@pytest.mark.parametrize(
    ("url", "entry"),
    [
        ("http://a.b.GAMES.example./x", "games.example"),
        ("games.example:443", "games.example"),
        ("ftp://games.example/x", "games.example"),
        ("http://games.example/" + "x" * 9000, "games.example"),
        ("http://endgames.example", None),
        ("http://games.example@other.example", None),
        ("http://games.example.other.example", None),
        ("news.example/sport", "news.example/Sport"),
        ("news.example//%73port;x=1/today", "news.example/Sport"),
        ("news.example/sport/chess/1", "news.example/sport/chess"),
        ("news.example/sport/chess/..%2Fboxing", "news.example/Sport"),
        ("news.example/sports", None),
        ("news.example:443", None),
        ("http://xn--e1afmkfd.xn--p1ai/", "xn--e1afmkfd.xn--p1ai"),
        ("video.example/watch?t=5&v=%31", "video.example/watch?v=1"),
        ("video.example/watch?v=12", None),
        ("shop.example:8443", "shop.example:8443"),
        ("shop.example", None),
        ("http://mail.example", "mail.example:80"),
        ("http://0x0a000005/", "10.0.0.0/8"),
        ("http://[::ffff:10.0.0.5]/", "10.0.0.0/8"),
        ("http://10.1.1.1/", "10.1.1.1"),
        ("http://[::ffff:10.1.1.1]/", "10.1.1.1"),
        ("[fd00:0::1]:443", "[fd00::1]"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_the_most_specific_entry_matches_however_the_address_is_spelt(url, entry):
    assert AddressList(dict.fromkeys(map(read_entry, ENTRIES), "deny")).entry_for(read_target(url)) == entry


def test_an_entry_is_read_back_as_it_was_stored():
    entries = list(map(read_entry, ENTRIES))
    assert list(map(read_entry, entries)) == entries


def test_lists_may_have_comments_and_be_hosts_files():
    lines = ["# Games", "", "0.0.0.0 a.example  # old", ".b.example\r\n", "127.0.0.1"]
    assert list(entries_in(lines)) == ["a.example", "b.example", "127.0.0.1"]
    usual = ["127.0.0.1 localhost", "255.255.255.255\tbroadcasthost", "::1 localhost ip6-loopback", "0.0.0.0 0.0.0.0"]
    usual += ["fe80::1%lo0 localhost", "0.0.0.0 a.example b.example", ":: c.example"]
    assert list(entries_in(usual)) == ["a.example", "b.example", "c.example"]


@pytest.mark.parametrize(("action", "entry"), [("allow", None), ("deny", "video.example/watch?v=1")])
def test_a_repeated_parameter_neither_earns_an_allowance_nor_escapes_a_denial(action, entry):
    listed = AddressList({"video.example/watch?v=1": action})
    assert listed.entry_for(read_target("video.example/watch?v=2&v=1")) == entry
    assert listed.entry_for(read_target("video.example/watch?t=2&v=1"))


@pytest.mark.parametrize("typed", ["two words", "ads*.example", "a.example/x*y", "/path", "10.0.0.0/99", "a,b"])
def test_what_would_never_match_is_refused_with_its_line(typed):
    with pytest.raises(InputError, match="Line 2"):
        list(entries_in(["a.example", typed]))
