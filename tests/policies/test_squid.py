import http.client
import io
import os
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from base64 import b64encode
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import quote, unquote

import pytest

from newsglass.policies.squid_setup import write_setup
from tests.site import Reply

SQUID = shutil.which("squid", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def answers_to(news, *lines):
    answers = io.BytesIO()
    news.policy.answer_squid(io.BytesIO("".join(f"{line}\n" for line in lines).encode()), answers)
    return answers.getvalue().decode().splitlines()


def test_a_slow_page_holds_up_no_other_channel(policed, site):
    site["/slow"] = Reply(site["/football"], seconds=0.5)
    quick, slow = answers_to(policed, f"0 GET {site.url}/slow ann - - -", f"1 GET {site.url}/space ann - - -")
    assert quick == "1 OK log=allow:space"
    assert slow.startswith("0 ERR message=Access%20is%20denied")


def test_every_line_gets_one_answer_and_names_stay_text(policed, site):
    name = "<b>7 «Б»</b>"
    policed.policy.set_group(name, "DOM\\Анна К")
    policed.policy.add_addresses("deny", site.url, name)
    lines = [
        "",
        "GET",
        "GET http://[ - -",
        f"GET {site.url} - - - nobody",
        f"GET {site.url} {quote('DOM' + chr(92) + 'анна к')}",
    ]
    answers = answers_to(policed, *lines)
    assert [answer.split()[0] for answer in answers] == ["BH", "BH", "ERR", "ERR", "ERR"]
    assert "&lt;b&gt;7 &#171;&#1041;&#187;" in unquote(answers[-1].split()[1])


def test_a_warning_is_shown_once_and_only_where_it_can_be_seen(policed, site):
    site["/"] = site["/loans"] = site["/banks"]
    asked = [
        ("GET", "/banks", "ann", "text/html", "ERR"),
        ("GET", "/loans", "ann", "*/*", "OK"),
        ("POST", "/loans", "ann", "text/html", "OK"),
        ("GET", "/banks", "cy", "text/html", "ERR"),
        ("GET", "/banks", "ann", "text/html", "OK"),
        ("GET", "/loans", "ann", "text/html", "OK"),
    ]
    lines = [f"{method} {site.url}{path} {user} 10.1.0.1 {accept} -" for method, path, user, accept, _ in asked]
    assert [answer.split()[0] for answer in answers_to(policed, *lines)] == [one[-1] for one in asked]
    assert len(policed.policy.log("warn")) == len(asked)


@pytest.fixture
def squid(policed):
    """The port of a Squid on loopback that includes the written configuration and takes any password."""
    if not SQUID:
        pytest.skip("Squid is not installed")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o777)
        included = write_setup(folder, policed.home, policed.corpus)
        # Squid refuses to be root, and another user may not read this checkout. So the test starts the configured
        # command itself, and pipes join it to Squid.
        command = next(line for line in included.read_text().splitlines() if line.endswith("policy squid"))
        included.write_text(included.read_text().replace(command, f"/bin/sh {folder}/relay"))
        (folder / "relay").write_text(f"cat {folder}/answers & exec cat >{folder}/questions\n")
        for pipe in (folder / "questions", folder / "answers"):
            os.mkfifo(pipe)
            pipe.chmod(0o666)
        helper = f"exec {shlex.join(shlex.split(command))} >{folder}/answers <{folder}/questions"
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (folder / "squid.conf").write_text(
            f"""http_port 127.0.0.1:{port}
            visible_hostname localhost
            dns_nameservers 127.0.0.1
            pid_filename none
            access_log none
            cache_log {folder}/cache.log
            netdb_filename none
            pinger_enable off
            udp_incoming_address 127.0.0.1
            cache deny all
            shutdown_lifetime 0 seconds
            auth_param basic program /usr/lib/squid/basic_fake_auth
            acl signed_in proxy_auth REQUIRED
            http_access deny !signed_in
            include {included}
            http_access allow all
            """
        )
        for line in (["/bin/sh", "-c", helper], [SQUID, "-N", "-n", f"test{port}", "-f", folder / "squid.conf"]):
            process = stack.enter_context(subprocess.Popen(line))
            stack.callback(process.terminate)
        deadline = time.monotonic() + 30
        while True:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.05)
        yield port


@pytest.mark.server
def test_squid_denies_one_group_a_page_that_another_gets(squid, policed, site):
    def ask(user, target, method="GET"):
        headers = {"Proxy-Authorization": f"Basic {b64encode(f'{user}:s3cret'.encode()).decode()}"}
        with closing(http.client.HTTPConnection("127.0.0.1", squid, timeout=90)) as proxy:
            proxy.request(method, target, headers=headers | {"Accept": "text/html, */*", "Cookie": f"user={user}"})
            answer = proxy.getresponse()
            return answer.status, "" if method == "CONNECT" else answer.read().decode()

    path = "/a%20b%2520%D1%8F?q=1%262"
    site[path] = site["/football"]
    status, shown = ask("ann", site.url + path)
    assert status == 403
    assert "Access is denied. The page is classed as football" in shown
    assert ask("bob", site.url + path) == (200, site["/football"])
    assert [(visit.path, visit.headers["Cookie"]) for visit in site.visits] == [(path, None), (path, "user=bob")]
    assert [ask("ann", f"{site.url}/banks")[0] for _ in range(2)] == [403, 200]

    host = site.url.removeprefix("http://")
    policed.policy.add_addresses("deny", host, "pupils")
    policed.policy.add_addresses("allow", host, "staff")
    time.sleep(1.1)
    assert [ask(user, host, "CONNECT")[0] for user in ("ann", "bob")] == [403, 200]
    deadline = time.monotonic() + 10
    while len(logged := policed.policy.log()) < 6 and time.monotonic() < deadline:
        time.sleep(0.1)
    assert [one.action for one in reversed(logged)] == ["deny", "allow", "warn", "warn", "deny", "allow"]
    assert (logged[0].user, logged[0].client, logged[0].url) == ("bob", "127.0.0.1", f"https://{host}/")
