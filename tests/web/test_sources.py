import re

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.site import rss

HTMX = {"HX-Request": "true"}


def enabled(client):
    return re.findall(r'name="action" value="(\w+)">', client.get("/sources").text)


def test_a_site_is_previewed_followed_watched_and_dropped(visit, crawling, site):
    client = visit(crawling)
    site["/feed"] = rss(site.publish(0) | {"title": "<script>alert(1)"}, {"link": "/gone"})
    form = {"address": site.url.replace("//", "//desk:s3cret@") + "/feed", "groups": "North, South"}
    preview = client.post("/sources/follow", form).text
    assert "&lt;script&gt;alert(1)" in preview
    assert "s3cret" not in preview
    assert crawling.sources() == []
    client.post("/sources/follow", form | {"confirm": ""})
    crawling.crawl()
    page = client.get("/sources", headers=HTMX).text
    assert all(part in page for part in ("Healthy", "South", "404 Not Found", "<dt>Added</dt><dd>1</dd>"))
    assert "<dt>Checks for news</dt><dd>1</dd>" in page
    assert "Stop following" in client.get("/sources/source?name=127.0.0.1").text
    client.post("/sources/source?name=127.0.0.1", {"unfollow": crawling.sources()[0].id})
    assert "No site is followed yet" in client.get("/sources").text


def test_only_the_valid_buttons_are_enabled(visit, workspace):
    client = visit(workspace)
    client.post("/sources/follow-list", {"file": SimpleUploadedFile("list.csv", b"url\nhttps://a.example\n")})
    assert enabled(client) == ["pause", "stop"]
    for action, possible in [("pause", ["resume", "stop"]), ("stop", ["start"]), ("start", ["pause", "stop"])]:
        client.post("/sources/crawl", {"action": action})
        assert enabled(client) == possible


def test_a_refusal_is_explained_in_the_form(visit, workspace, site):
    response = visit(workspace).post("/sources/follow", {"address": site.url}, headers=HTMX)
    assert "NEWSGLASS_PRIVATE_NETWORKS" in response.text
    assert site.visits == []


def test_a_group_set_on_the_page_filters_search(client):
    assert 'name="group"' not in client.get("/search").text
    client.post("/sources/source?name=north.example", {"groups": "Cold"})
    response = client.get("/search?group=Cold")
    assert "south.example" not in response.text.partition("<main")[2]
    assert "north.example" in response.text.partition("<main")[2]
    assert 'name="group" value="Cold" checked' in response.text
