import socket
from urllib.parse import urlsplit

import pytest

from newsglass.settings import Settings
from newsglass.web.gateway import with_gateway
from tests.web.conftest import running


def through(environ, **settings):
    statuses = []
    gateway = with_gateway(lambda seen, _: seen, Settings(**settings))
    seen = gateway({"wsgi.url_scheme": "http"} | environ, lambda status, _: statuses.append(status[:3]))
    return statuses[0] if statuses else (seen.get("REMOTE_ADDR"), seen["wsgi.url_scheme"])


@pytest.mark.parametrize(
    ("peer", "forwarded", "expected"),
    [
        ("10.0.0.2", "203.0.113.7", ("203.0.113.7", "https")),
        ("10.0.0.2", "198.51.100.1, 203.0.113.7", ("203.0.113.7", "https")),
        ("10.0.0.2", "198.51.100.1, 203.0.113.7:51000, 10.0.0.3", ("203.0.113.7", "https")),
        ("::ffff:10.0.0.2", "[2001:db8::1]:443", ("2001:db8::1", "https")),
        ("10.0.0.2", "198.51.100.1, unknown", ("10.0.0.2", "https")),
        ("10.0.0.2", "", ("10.0.0.2", "https")),
        ("10.0.1.2", "203.0.113.7", ("10.0.1.2", "http")),
        ("127.0.0.1", "203.0.113.7", ("127.0.0.1", "http")),
    ],
)
def test_only_a_trusted_proxy_says_who_came_and_how(peer, forwarded, expected):
    environ = {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": forwarded, "HTTP_X_FORWARDED_PROTO": "https"}
    assert through(environ, trusted_proxies="10.0.0.0/24") == expected


def test_a_body_that_is_too_large_or_of_unknown_length_is_refused():
    assert through({"CONTENT_LENGTH": "100000"}, max_upload_bytes=1000) == "413"
    assert through({"CONTENT_LENGTH": "2000"}, max_upload_bytes=1000) == (None, "http")
    assert through({"HTTP_TRANSFER_ENCODING": "chunked"}) == "411"


def test_the_answer_to_head_has_no_body(workspace):
    with running(workspace) as address, socket.create_connection(("127.0.0.1", urlsplit(address).port), 10) as peer:
        peer.sendall(b"HEAD /sign-in HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        with peer.makefile("rb") as answer:
            head, _, body = answer.read().partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 200")
    assert b"Content-Length: 0" not in head
    assert body == b""
