import itertools
import socket
import sys
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import pytest

from newsglass.reports import export
from newsglass.store.columns.superseded import SupersededError
from newsglass.web import responses, server
from tests.web.conftest import running

ENDLESS = "/api/export/documents"


@pytest.fixture
def connect(analysed, visit):
    def client_of(address):
        headers = {"Authorization": f"Bearer {analysed.users.issue_token('analyst')}"}
        return httpx.Client(base_url=address, headers=headers, timeout=30)

    visit(analysed, "analyst")
    return client_of


def wait_for_threads():
    deadline = time.monotonic() + 30
    while responses._exporting:
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def endless(monkeypatch):
    monkeypatch.setattr(responses, "_exporting", set())
    monkeypatch.setattr(export, "streamed", lambda *_: itertools.repeat(b" " * 2**20))


def test_slow_downloads_leave_threads_for_the_pages(analysed, connect, endless):
    with running(analysed) as address, connect(address) as client:
        with ExitStack() as unread:
            answers = [unread.enter_context(client.stream("GET", ENDLESS)) for _ in range(8)]
            assert client.get("/healthz").status_code == 200
            assert [answer.status_code for answer in answers] == [200] * 4 + [503] * 4
            assert b"Too many exports" in answers[-1].read()
        wait_for_threads()
        with client.stream("GET", ENDLESS) as answer:
            assert answer.status_code == 200


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this timeout")
def test_a_download_that_stands_still_gives_up_its_place(analysed, connect, endless, monkeypatch):
    monkeypatch.setattr(server, "_STALLED_SECONDS", 1)
    with running(analysed) as address, connect(address) as client, client.stream("GET", ENDLESS) as answer:
        wait_for_threads()
        with pytest.raises(httpx.ReadError):
            answer.read()


def test_a_download_that_fails_halfway_never_looks_whole(analysed, connect, monkeypatch):
    def failing(*_):
        yield b"{}\n"
        raise SupersededError

    def as_nginx_asks():
        with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as line, line.makefile("rb") as answer:
            head = f"Host: 127.0.0.1\r\nAuthorization: {client.headers['Authorization']}"
            line.sendall(f"GET /api/export/topics HTTP/1.0\r\n{head}\r\n\r\n".encode())
            return answer.read().partition(b"\r\n\r\n")

    with running(analysed) as address, connect(address) as client:
        head, _, body = as_nginx_asks()
        assert body == client.get("/api/export/topics").content
        monkeypatch.setattr(export, "streamed", failing)
        with pytest.raises(httpx.RemoteProtocolError):
            client.get("/api/export/topics")
        assert as_nginx_asks()[0].startswith(b"HTTP/1.0 500")
        assert f"Content-Length: {len(body)}".encode() in head
