import gzip
import json
import socket

import pytest

from newsglass.collect.extracting import page_at, page_from
from newsglass.collect.web.rendering import browser_path
from newsglass.errors import InputError
from newsglass.settings import Settings
from tests.pages.test_article import LEAD, REST, STORY, page, published
from tests.site import Reply, redirect

OPEN = Settings(private_networks="127.0.0.1/32")


@pytest.fixture
def sites(serve_site):
    """The settings open the first one's address and not the second's."""
    return serve_site("127.0.0.1"), serve_site("127.0.0.2")


def test_an_address_is_fetched_through_the_guard(sites):
    site, closed = sites
    site.update({"/a": redirect("/b"), "/b": page(), "/out": redirect(closed.url + "/"), "/c": redirect("/c")})
    site["/pdf"] = Reply(b"%PDF-1.4")
    assert page_at(site.url + "/a", OPEN).text == STORY
    for path, problem in {"/out": "not a public", "/c": "redirects more", "/no": "404", "/pdf": "not an HTML"}.items():
        with pytest.raises(InputError, match=problem):
            page_at(site.url + path, OPEN)
    assert closed.paths == []


def test_a_page_past_the_limit_is_refused_however_it_is_packed():
    with pytest.raises(InputError, match="NEWSGLASS_MAX_PAGE_BYTES"):
        page_from(gzip.compress(b" " * 5000), Settings(max_page_bytes=1000))


def test_the_command_reads_a_folder_and_goes_on_after_a_bad_file(command, tmp_path):
    folder = tmp_path / "saved"
    folder.mkdir()
    (folder / "a.html").write_text(page(published("2024-03-05T10:00:00+06:00")), encoding="utf-8")
    (folder / "b.htm.gz").write_bytes(gzip.compress(page().encode()))
    (folder / "style.css").write_text("p {}")
    done = command("extract", tmp_path / "missing.html", folder, "--blocks")
    assert (done.returncode, (tmp_path / "home").exists()) == (1, False)
    assert "missing.html: It cannot be read" in done.stderr
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["path"], first["kind"], first["text"]) == (str(folder / "a.html"), "article", STORY)
    assert (first["published"], second["published"]) == ("2024-03-05T10:00:00+06:00", None)
    assert [block["text"] for block in second["blocks"] if block["content"]] == [LEAD, REST]


def test_a_page_built_by_scripts_is_read_and_reaches_only_what_the_guard_allows(sites):
    try:
        browser_path()
    except InputError as error:
        pytest.skip(str(error))
    site, closed = sites
    with socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.2", 0))
        stun.setblocking(False)
        script = f"""
            fetch("{closed.url}/fetch"); fetch("/leave"); fetch("/post", {{method: "POST"}});
            new WebSocket("{closed.url.replace("http", "ws")}/socket"); navigator.sendBeacon("{closed.url}/beacon");
            new Worker(URL.createObjectURL(new Blob(['fetch("{closed.url}/worker")']))); open("{closed.url}/popup");
            const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.2:{stun.getsockname()[1]}"}}]}});
            peer.createDataChannel("a"); peer.setLocalDescription();
            fetch("/story").then(answer => answer.text()).then(html => document.getElementById("app").innerHTML = html);
        """
        head = f'<link rel="stylesheet" href="/style.css"><link rel="prefetch" href="{closed.url}/prefetch">'
        after = f'<iframe src="{closed.url}/frame"></iframe><script src="/old.js"></script>'
        site["/"] = page(head, story='<div id="app"></div>', after=after)
        site["/style.css"] = Reply("#app { width: 600px }", content_type="text/css")
        site["/app.js"] = Reply(script, content_type="text/javascript")
        site.update(
            {"/old.js": redirect("/app.js"), "/leave": redirect(closed.url + "/"), "/story": f"<p>{LEAD}<p>{REST}"}
        )
        assert LEAD not in page_at(site.url, OPEN).text
        built = page_at(site.url, OPEN, render=True)
        with pytest.raises(BlockingIOError):
            stun.recv(100)
    assert built.text == STORY
    assert {block.box[2] for block in built.blocks if block.content} == {600}
    assert closed.paths == []
    assert all(visit.headers["User-Agent"].lower().startswith("newsglass") for visit in site.visits)

    site.visits.clear()
    saved = f'<script src="{site.url}/app.js"></script><body><script>document.write("<p>{LEAD}")</script>'
    assert (page_from(saved, OPEN, render=True).text, site.paths) == (LEAD, [])
