import csv
import html
import io
import re

import pytest

from tests.corpus import articles


def first_topic(news):
    return news.select().topics()["id"][0]


def documents_at(client, link):
    return int(re.search(r"<p>(\d+) documents?", client.get(link).text)[1])


def download(client, address):
    return list(csv.DictReader(io.StringIO(client.get(address).getvalue().decode("utf-8-sig"))))


def facet_links(response):
    aside = response.text.partition("<aside")[2]
    found = re.findall(r'<a class="choice" href="([^"]+)".*?class="number">(\d+)<', aside)
    return {html.unescape(link): int(count) for link, count in found}


def test_volume_is_a_count_until_something_is_selected(client, charts):
    addresses = ("/", "/?since=2024-03-10", "/?q=rocket", "/?q=rocket&measure=count")
    assert [charts(client.get(address))["volume"]["shares"] for address in addresses] == [False, False, True, False]


def test_every_bar_opens_as_many_documents_as_it_counts(client, charts):
    found = charts(client.get("/?tag=space&since=2024-03-06&until=2024-03-20&by=week&measure=count"))
    assert len(found["volume"]["series"][0]["points"]) == 3
    for name in ("volume", "topics", "sources", "trends"):
        for point in found[name]["series"][0]["points"]:
            assert documents_at(client, point["link"]) == point["value"], (name, point)


def test_a_facet_gives_its_count_even_beside_another_of_its_kind(client, analysed, add):
    add(analysed, [row | {"tags": [*row["tags"], "late"]} for row in articles(8, start=120)])
    analysed.analyze()
    links = facet_links(client.get("/search?tag=late"))
    assert any(link.count("tag=") == 2 for link in links)
    assert {link: documents_at(client, link) for link in links} == links


def test_paging_visits_every_document_once(client):
    address, seen = "/search?source=north.example", []
    while address:
        text = client.get(address).text
        seen += re.findall(r'href="/documents/(\d+)', text)
        following = re.search(r'rel="next" href="([^"]+)"', text)
        address = following and html.unescape(following[1])
    assert len(seen) == len(set(seen)) == 40
    assert "21–40 of 40" in client.get("/search?source=north.example&page=99").text


def test_the_query_is_marked_in_hits_and_in_the_document(client):
    text = client.get("/search?q=rockets").text
    assert "<mark>rocket</mark>" in text
    assert "<mark>rocket</mark>" in client.get(html.unescape(re.search(r'href="(/documents/[^"]+)', text)[1])).text


@pytest.mark.parametrize("page", ["/?q=rocket", "/search?q=rocket", "/topics?q=rocket", "/topics/{}?q="])
def test_every_chart_downloads_as_data(client, charts, analysed, page):
    address = page.format(first_topic(analysed))
    names = charts(client.get(address))
    assert names
    assert all(download(client, f"{address}&download={name}") for name in names)


def test_a_downloaded_name_is_no_formula(client, analysed):
    analysed.rename_topic(first_topic(analysed), "=1+1")
    name = download(client, "/?download=topics")[0]["name"]
    assert "=1+1" in name
    assert not name.startswith("=")


def test_an_export_holds_the_selection(client):
    assert len(download(client, "/export/documents.csv?tag=space&source=east.example")) == 10
    assert client.get("/export/documents.doc").status_code == 400


def test_a_topic_is_renamed_and_restored(client, analysed):
    topic = analysed.topic(first_topic(analysed))
    assert "<h1>Water</h1>" in client.post(f"/topics/{topic.id}/rename", {"name": "Water"}, follow=True).text
    client.post(f"/topics/{topic.id}/rename", {"name": "Water", "restore": ""})
    assert analysed.topic(topic.id).name == topic.name


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [
        ("/?since=yesterday", 400, "is not a date"),
        ("/search?topic=first", 400, "whole number"),
        ("/search?page=-1", 400, "whole number"),
        ("/topics?topic=9999", 404, "no topic or theme"),
        ("/documents/99999999999999999999999", 404, "no document"),
        ("/?corpus=other", 404, "no corpus named"),
        ("/?q=zeppelin&by=x&field=y&sort=z", 200, "No document matches"),
        ("/topics?since=2030-01-01", 200, "No document matches"),
    ],
)
def test_a_bad_address_is_explained_under_the_filter_bar(client, address, status, message):
    response = client.get(address)
    assert response.status_code == status
    assert message in response.text
    assert 'role="search"' in response.text


def test_an_empty_corpus_says_what_to_do(visit, workspace, add):
    client = visit(workspace)
    assert all("Import a file" in client.get(address).text for address in ("/", "/search", "/topics", "/jobs"))
    add(workspace, articles(2))
    assert "2 documents are waiting" in client.get("/").text
    assert "Analyse now" in client.get("/jobs").text


def test_a_tiny_undated_corpus_stays_apart_and_has_every_page(client, analysed, add, charts):
    notes = analysed.switch("field notes/2024")
    add(notes, [{"text": "And so it is.", "views": 3}])
    notes.analyze()
    chosen = {"corpus": notes.corpus}
    assert "no dates" in client.get("/", chosen).text
    assert "no topics" in client.get("/topics", chosen).text
    assert "And so it is." in client.get("/search", chosen).text
    document = f"/documents/{notes.select().hits()[0].id}"
    assert (client.get(document, chosen).status_code, client.get(document).status_code) == (200, 404)


def test_a_stray_date_is_named_and_does_not_squeeze_the_chart(client, analysed, add, charts):
    add(analysed, [*articles(120, start=120), articles(1, start=500)[0] | {"published": "1999-01-01"}])
    analysed.analyze()
    volume = charts(client.get("/"))["volume"]
    assert volume["series"][0]["points"][0]["label"] >= "2024"
    assert "leaving out 1 outside" in volume["caption"]
    assert sum(int(row["documents"]) for row in download(client, "/?download=volume")) == 241
