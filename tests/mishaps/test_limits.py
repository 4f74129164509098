"""Input far past each limit is refused by name, under a cap on memory and time. The limits have their defaults."""

import http.client
import shutil
import zlib
from urllib.parse import urlsplit

import pytest

from tests.mishaps.capped import run_capped
from tests.mishaps.forking import fork
from tests.site import Reply, redirect, rss, sitemap
from tests.web.conftest import running

pytestmark = pytest.mark.embedded

MIB = 2**20
SETTINGS = {"NEWSGLASS_PRIVATE_NETWORKS": "127.0.0.0/8", "NEWSGLASS_CRAWL_DELAY": "0", "NEWSGLASS_WORKERS": "1"}


def bomb(start, repeated, mebibytes):
    """Gzip that unpacks to so much. One packed block is repeated, and the checksum at the end is never reached."""
    packer = zlib.compressobj(wbits=31)
    head, block = (
        packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH) for part in (start, repeated * (MIB // len(repeated)))
    )
    return head + block * mebibytes


@pytest.fixture
def capped(tmp_path, analysed_home):
    """`capped(*arguments)` gives all that a command prints."""
    home = shutil.copytree(analysed_home, tmp_path / "home")

    def run(*arguments, **settings):
        process, pipe = fork(run_capped, ["--home", home, *arguments], SETTINGS | settings)
        try:
            _, printed = pipe.recv()
        except EOFError:
            pytest.fail("It ran out of time or memory.")
        finally:
            process.join()
        assert "MemoryError" not in printed
        return printed

    return run


@pytest.fixture
def crawled(capped, site):
    """`crawled(path)` gives what is said of a source after crawling it."""
    return lambda path: (
        capped("sources", "add", site.url + path) + capped("crawl") + capped("sources", "list", "--json")
    )


def test_a_page(capped, site):
    site["/"] = Reply(bomb(b"<html>", b"a", 2000), headers={"Content-Encoding": "gzip"})
    assert "NEWSGLASS_MAX_PAGE_BYTES" in capped("extract", site.url)


def test_a_feed(crawled, site):
    site["/feed"] = Reply(bomb(b"<rss>", b"<item/>", 2000), headers={"Content-Encoding": "gzip"})
    assert "NEWSGLASS_MAX_PAGE_BYTES" in crawled("/feed")


def test_the_time_of_a_request(capped, site):
    site["/"] = Reply("The start of a page that never ends", headers={"Content-Length": 1000})
    assert "NEWSGLASS_FETCH_SECONDS" in capped("extract", site.url, NEWSGLASS_FETCH_SECONDS="0.2")


def test_redirects(capped, site):
    site.update({f"/{number}": redirect(f"/{number + 1}") for number in range(100)})
    assert "NEWSGLASS_MAX_REDIRECTS" in capped("extract", f"{site.url}/0")
    assert len(site.visits) == 6


def test_the_size_of_a_sitemap(crawled, site):
    site["/sitemap.xml.gz"] = Reply(bomb(b"<urlset>", b" ", 2000))
    assert "NEWSGLASS_MAX_SITEMAP_BYTES" in crawled("/sitemap.xml.gz")


@pytest.mark.parametrize(
    ("start", "entry"), [(b"<urlset>", b"<url><loc>a:</loc></url>"), (b"<urlset><url>", b"<a/>"), (b"http://", b":\n")]
)
def test_the_entries_of_a_sitemap(crawled, site, start, entry):
    site["/sitemap.xml.gz"] = Reply(bomb(start, entry, 49))
    assert "NEWSGLASS_MAX_SITEMAP_URLS" in crawled("/sitemap.xml.gz")


def test_the_levels_of_sitemaps(crawled, site):
    for level in range(20):
        site[f"/sitemap{level}.xml"] = sitemap({f"{site.url}/sitemap{level + 1}.xml": ""}, index=True)
    assert "NEWSGLASS_MAX_SITEMAP_LEVELS" in crawled("/sitemap0.xml")
    assert {path for path in site.paths if "sitemap" in path} == {f"/sitemap{level}.xml" for level in range(3)}


def test_the_start_of_an_endless_robots_file_is_obeyed(crawled, site):
    rules = bomb(b"User-agent: *\nDisallow: /private\n", b"# " + b"a" * 100 + b"\n", 2000)
    site["/robots.txt"] = Reply(rules, headers={"Content-Encoding": "gzip"})
    site["/feed"] = rss({"title": "Hidden", "link": f"{site.url}/private"})
    crawled("/feed")
    assert set(site.paths) == {"/robots.txt", "/feed"}


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.txt", b"word"), ("a.csv", b'title,text\nA,"'), ("a.jsonl", b'{"text": "'), ("a.json", b'["')],
)
def test_the_text_of_a_document(capped, tmp_path, name, start):
    with (tmp_path / f"{name}.gz").open("wb") as file:
        file.write(bomb(start, b"word ", 2000))
    assert "NEWSGLASS_MAX_" in capped("import", file.name)


def test_an_upload_is_refused_before_it_is_sent(workspace):
    with running(workspace) as address:
        connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=10)
        connection.request("POST", "/import", headers={"Content-Length": str(3 * 2**30)})
        refusal = connection.getresponse()
        assert refusal.status == 413
        assert b"2,147,483,648 bytes (NEWSGLASS_MAX_UPLOAD_BYTES)" in refusal.read()
        connection.close()


def test_the_size_of_an_ontology(capped, tmp_path):
    (tmp_path / "list.gz").write_bytes(bomb(b"rivers\n", b"a", 2000))
    assert "NEWSGLASS_MAX_ONTOLOGY_BYTES" in capped("ontology", "terms", tmp_path / "list.gz")


@pytest.mark.parametrize(
    ("start", "line"),
    [("", "c{}\n"), ("@prefix : <http://www.w3.org/2000/01/rdf-schema#> .\n", "<c{}> :subClassOf <a>.\n")],
)
def test_the_concepts_of_an_ontology(capped, tmp_path, start, line):
    concepts = "".join(map(line.format, range(200_001)))
    (tmp_path / "large.txt").write_text(start + concepts * (60 * MIB // len(concepts)), encoding="ascii")
    assert "NEWSGLASS_MAX_ONTOLOGY_CONCEPTS" in capped("ontology", "terms", tmp_path / "large.txt")
    (tmp_path / "large.txt").unlink()


@pytest.mark.parametrize(
    ("query", "limit"),
    [("flood " * 10**6, "MAX_QUERY_CHARS"), ("(" * 19_000 + "a", "MAX_QUERY_DEPTH"), ("a*" * 10_000, "1,000 words")],
    ids=["length", "depth", "phrase"],
)
def test_a_query(capped, query, limit):
    assert limit in capped("search", query)
