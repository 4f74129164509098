import re

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.site import page, rss

TEXT = "The council wrote <script>alert(1)</script> in its minutes, and nobody at the meeting could say what it meant."


def test_a_page_is_tried_by_address_or_file_and_its_text_stays_text(visit, crawling, site):
    client, site["/story"] = visit(crawling), page("Minutes", TEXT)
    for form in ({"address": f"{site.url}/story"}, {"file": SimpleUploadedFile("a.html", site["/story"].encode())}):
        shown = client.post("/sources/page", form).text
        assert "1 of 3 blocks kept" in shown
        assert "wrote &lt;script&gt;" in shown
    assert "404 Not Found" in client.post("/sources/page", {"address": f"{site.url}/gone"}).text


def test_a_crawled_document_leads_to_its_blocks(visit, crawling, site):
    site["/feed"] = rss(site.publish(0))
    crawling.follow(f"{site.url}/feed")
    crawling.crawl()
    client = visit(crawling, "viewer")
    assert "/documents/1/blocks" in client.get("/documents/1").text
    assert 'class="kept"' in client.get("/documents/1/blocks").text
    assert client.get("/documents/2/blocks").status_code == 404


def test_the_api_extracts_from_supplied_html(visit, analysed):
    client = visit(analysed, "developer")
    token = re.search(r"ng_[\w-]{40,}", client.post("/account/tokens", {"name": "script"}).text)[0]
    body, headers = {"html": page("Minutes", TEXT), "blocks": True}, {"Authorization": f"Bearer {token}"}
    found = client.post("/api/extract", body, "application/json", headers=headers).json()
    assert (found["title"], found["text"], len(found["blocks"])) == ("Minutes", TEXT, 3)
    assert client.post("/api/extract", {}, "application/json", headers=headers).status_code == 400
