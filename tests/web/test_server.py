import os
import re
import subprocess
import sys
import urllib.request

import pytest

from newsglass.errors import NewsglassError
from newsglass.web.server import host_names, listen, serve


def test_the_first_run_prints_a_link_to_the_dashboard_and_stops_cleanly(analysed):
    line = [sys.executable, "-m", "newsglass", "--home", analysed.home, "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            _, link = (re.search(r"http://\S+", server.stdout.readline())[0] for _ in range(2))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            with opener.open(link) as page:
                assert "Coverage over time" in page.read().decode()
        finally:
            server.terminate()
        assert server.communicate(timeout=30)[1] == ""
    assert server.returncode == 0 or os.name == "nt"


def test_a_busy_port_is_a_plain_error(workspace):
    with listen("127.0.0.1", 0) as taken, pytest.raises(NewsglassError, match=r"is in use.*--port"):
        serve(workspace, "127.0.0.1", taken.getsockname()[1], print)


def test_the_server_answers_to_the_names_of_its_address():
    assert host_names("::1") == ["[::1]"]
    assert "127.0.0.1" in host_names("0.0.0.0")
    assert "*" not in host_names("0.0.0.0")
