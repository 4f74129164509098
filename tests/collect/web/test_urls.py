import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsglass.collect.web.rules import Patterns, is_worth_a_request
from newsglass.collect.web.urls import absolute, key_of, read_address, shown, unwrapped
from newsglass.errors import InputError


def test_the_spellings_of_one_page_have_one_key():
    same = ["https://a.example/река?b=2&a=1", "HTTP://www.A.example:80/x/../%d1%80ека/?a=1&utm_source=x&b=2#top"]
    other = ["https://a.example/река?a=1", "https://a.example:8/река?a=1&b=2"]
    assert len({key_of(absolute(url)) for url in same}) == 1
    assert len({key_of(absolute(url)) for url in same + other}) == 3


@given(st.text())
def test_any_link_gives_a_stable_web_address_or_none(link):
    url = absolute(link, "https://a.example/b")
    assert url is None or (url.startswith("http") and url.isascii() and key_of(absolute(url)) == key_of(url))


def test_credentials_are_set_apart_and_secrets_are_not_shown():
    address = read_address("desk:p%40ss@a.example/feed?api_key=k3y&n=1")
    assert (address.credentials, shown(address.url)) == ("desk:p@ss", "https://a.example/feed?api_key=…&n=1")


@pytest.mark.parametrize(
    "text", ["", "ftp://desk:s3cret@a.example/", "file:///etc/hosts", "two words", "mailto:a@b.example"]
)
def test_only_web_addresses_are_taken(text):
    with pytest.raises(InputError, match="not a web address") as error:
        read_address(text)
    assert "s3cret" not in str(error.value)


def test_a_link_that_counts_clicks_is_unwrapped():
    assert unwrapped("https://hub.example/url?x=1&url=https%3A%2F%2Fa.example%2Fb") == "https://a.example/b"


def test_traps_and_pictures_are_not_worth_a_request():
    paths = ["/2012/12/12/dam", "/a/b/a/b/a/b", "/x" + "/1" * 12, "/photo.JPG", "/login"]
    assert [is_worth_a_request(f"https://a.example{path}") for path in paths] == [True, False, False, False, False]


def test_patterns_match_anywhere_and_in_any_script():
    patterns = Patterns(include=("/новости/", "?id=*&"), exclude=("/видео",))
    paths = ["/новости/1", "/новости/видео", "/a?id=1&b", "/aid=1&b"]
    assert [patterns.admits(absolute(p, "https://a.example")) for p in paths] == [True, False, True, False]
