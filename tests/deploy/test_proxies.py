"""The shipped Nginx files for OpenSearch and for Airflow's pages, in front of a server that tells what it was sent."""

import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx
import orjson
import pytest

from newsglass.errors import UnavailableError
from newsglass.store.search.opensearch_server import Server
from tests.servers.nginx import Nginx, SearchGuard
from tests.servers.process import free_port

pytestmark = pytest.mark.server


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        size = len(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        told = {"path": self.path, "size": size, "host": self.headers["Host"], "login": self.headers["Authorization"]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(orjson.dumps(told))

    do_POST = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def upstream():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def test_the_guard_passes_on_whole_requests_that_have_the_password(upstream):
    with SearchGuard(upstream, "right") as guard:
        server = Server(guard.url())
        told = server.write("POST", "/newsglass-*/_bulk", b"x" * 2**23, refresh="true")
        assert (told["path"], told["size"], told["login"]) == ("/newsglass-*/_bulk?refresh=true", 2**23, None)
        assert server.write("DELETE", "/_search/scroll", {"scroll_id": "a"})["size"]
        for login in "newsglass:wrong@", "":
            with pytest.raises(UnavailableError, match="refused access"):
                Server(guard.url().replace("newsglass:right@", login)).read("/")
        assert httpx.get(f"http://127.0.0.1:{guard.port}/healthz", trust_env=False).is_success
        assert "right" not in (guard.folder / "output.log").read_text()


def test_an_outage_behind_the_guard_is_an_outage():
    with SearchGuard(free_port(), "right") as guard, pytest.raises(UnavailableError, match="Nothing is lost"):
        Server(guard.url()).read("/")


def test_airflows_pages_have_a_port_of_their_own(upstream):
    with Nginx(free_port(), airflow_upstream=f"127.0.0.1:{upstream}") as nginx:
        place = f"127.0.0.1:{nginx.airflow_port}"
        told = httpx.get(f"http://{place}/dags/a/runs/b%2Bc", trust_env=False).json()
        assert (told["path"], told["host"]) == ("/dags/a/runs/b%2Bc", place)
        assert httpx.get(f"{nginx.url()}/dags", trust_env=False).status_code == 502


def test_an_upload_past_the_limit_is_told_the_limit():
    with Nginx(free_port()) as nginx, closing(HTTPConnection(urlsplit(nginx.url()).netloc, timeout=10)) as connection:
        connection.request("POST", "/import", headers={"Content-Length": str(3 * 2**30)})
        refusal = connection.getresponse()
        assert refusal.status == 413
        assert b"at most 2 GiB" in refusal.read()
