import gzip
import ssl
import time
from email.utils import formatdate

import pytest
import trustme

from newsglass.collect.web.exchange import Request
from newsglass.collect.web.fetcher import Fetcher
from newsglass.settings import Settings
from tests.site import Reply


def fetch(url, private_networks="127.0.0.1/32", **settings):
    with Fetcher(Settings(private_networks=private_networks, **settings)) as fetcher:
        return fetcher.submit(Request(url, 1000, "THE_SETTING")).result()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_private_address_is_not_connected_to_by_number_or_by_name(site, host):
    response = fetch(site.url.replace("127.0.0.1", host) + "/", private_networks="")
    assert response.fault == "refused"
    assert "NEWSGLASS_PRIVATE_NETWORKS" in response.problem
    assert site.visits == []


def test_a_proxy_is_used_but_is_no_way_round_the_guard(serve_site, monkeypatch):
    proxy, site, hidden = serve_site("127.0.0.3"), serve_site(), serve_site("127.0.0.2")
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    proxy[f"{site.url}/a"] = "relayed"
    assert fetch(f"{hidden.url}/a").fault == "refused"
    assert fetch(site.url.replace("127.0.0.1", "localhost") + "/a").body == b"relayed"
    assert [(visit.path, visit.headers["Host"].split(":")[0]) for visit in proxy.visits] == [
        (f"{site.url}/a", "localhost")
    ]


def test_a_certificate_must_be_trusted(serve_site, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    site = serve_site(tls=tls)
    site["/"] = "secure"
    assert "certificate" in fetch(f"{site.url}/").problem
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert fetch(f"{site.url}/").body == b"secure"


def test_each_limit_is_named(site):
    site["/big"], site["/slow"] = "x" * 1001, Reply(seconds=0.5)
    site["/packed"] = Reply(gzip.compress(bytes(500_000)), headers={"Content-Encoding": "gzip"})
    assert "THE_SETTING" in fetch(f"{site.url}/big").problem
    assert "THE_SETTING" in fetch(f"{site.url}/packed").problem
    assert "NEWSGLASS_FETCH_SECONDS" in fetch(f"{site.url}/slow", fetch_seconds=0.1).problem


def test_retry_after_is_read_as_seconds_or_as_a_date(site):
    site["/"] = [Reply(status=503, headers={"Retry-After": v}) for v in ("7", formatdate(time.time() + 600), "soon")]
    assert [fetch(f"{site.url}/").retry_after for _ in range(3)] == [7, pytest.approx(600, abs=60), 0]


def test_the_user_agent_says_who_is_asking(site):
    fetch(f"{site.url}/", crawl_contact="desk@example.org")
    assert site.visits[0].headers["User-Agent"].startswith("Newsglass/")
    assert site.visits[0].headers["User-Agent"].endswith("(+desk@example.org)")
