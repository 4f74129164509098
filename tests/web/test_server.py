import os
import re
import subprocess
import sys
import urllib.request

import pytest

from newsglass.errors import NewsglassError
from newsglass.settings import Settings
from newsglass.store.presence import present, web_address
from newsglass.web.server import host_names, listen, serve


def test_the_first_run_prints_a_link_to_the_dashboard_and_stops_cleanly(analysed, printed):
    line = [sys.executable, "-m", "newsglass", "--home", analysed.home, "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address, link = (re.search(r"http://\S+", server.stdout.readline())[0] for _ in range(2))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            with opener.open(link) as page:
                assert "Coverage over time" in page.read().decode()
            assert printed("users", "add", "ann").startswith(f"{address}welcome/")
        finally:
            server.terminate()
        assert server.communicate(timeout=30)[1] == ""
    assert server.returncode == 0 or os.name == "nt"


def test_links_lead_to_the_running_server_unless_an_address_is_set(analysed):
    report = analysed.reports.create("Week").id
    with present(analysed.home, "web", "http://127.0.0.1:8123"):
        assert analysed.reports.edition(report).address == "http://127.0.0.1:8123"
        assert web_address(analysed.home, Settings(public_url="https://news.example/")) == "https://news.example"
    os.utime(analysed.home / "locks" / "web.alive", (0, 0))
    assert web_address(analysed.home, Settings()) == "http://127.0.0.1:8000"


def test_a_busy_port_is_a_plain_error(workspace):
    with listen("127.0.0.1", 0) as taken, pytest.raises(NewsglassError, match=r"is in use.*--port"):
        serve(workspace, "127.0.0.1", taken.getsockname()[1], print)


def test_the_server_answers_to_the_names_of_its_address():
    assert host_names("::1") == ["[::1]"]
    assert "127.0.0.1" in host_names("0.0.0.0")
    assert "*" not in host_names("0.0.0.0")
