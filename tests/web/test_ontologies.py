import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from tests.corpus import articles
from tests.site import page

SPACE = "space\n  <b>craft</b>\n    rocket\n    capsule\n  orbit"


def test_a_typed_ontology_is_adjusted_and_filters_other_pages(client, analysed, charts):
    address = client.post("/ontologies/new", {"name": "Space", "text": SPACE}).url
    shown = client.get(address)
    assert "<b>craft" not in shown.text
    assert [point["label"] for point in charts(shown)["coverage"]["series"][0]["points"]].count("rocket") == 1
    base, rocket = address.partition("?")[0], analysed.ontologies.read("Space").ontology.concepts[2].iri
    assert "telescope" in client.get(f"{base}/suggestions", {"concept": rocket}).text
    client.post(f"{base}/adjust", {"iri": rocket, "term": "telescope", "own": "moon, comet", "synonyms": ""})
    client.post(f"{base}/adjust", {"iri": rocket, "weight": "2.5"})
    client.post(f"{base}/adjust", {"iri": "orbit", "switch": "off"})
    rows = {row["label"]: row for row in analysed.select(ontology="Space").concepts().to_dicts()}
    assert (rows["rocket"]["synonyms"], rows["rocket"]["weight"]) == (["telescope", "moon", "comet"], 2.5)
    assert not rows["orbit"]["on"]
    assert client.post(f"{base}/adjust", {"iri": rocket, "weight": "-1"}).status_code == 400
    filters = {"ontology": "Space", "concept": rocket}
    assert "Matched concepts" in client.get("/search", filters).text
    assert client.get("/map", filters).status_code == client.get("/", filters).status_code == 200
    exported = b"".join(client.get("/export/documents.jsonl", filters)).count(b"\n")
    assert exported == rows["rocket"]["documents"] > 20
    assert b"comet" in b"".join(client.get(f"{base}/skos"))
    assert "    capsule" in client.get(f"{base}/source").text
    client.post(f"{base}/delete")
    assert analysed.ontologies.all() == []


def test_a_bad_file_is_explained_and_a_path_is_never_read(client, tmp_path):
    upload = SimpleUploadedFile("math.omn", b"Prefix: : <http://example.org/>")
    refused = client.post("/ontologies/new", {"text": "kept", "file": upload})
    assert refused.status_code == 400
    assert "Manchester" in refused.text
    assert "kept</textarea>" in refused.text
    (tmp_path / "list.txt").write_text("rocket")
    assert client.get("/search", {"ontology": str(tmp_path / "list.txt")}).status_code == 404


@pytest.fixture
def loopback(monkeypatch):
    for name, value in {"PRIVATE_NETWORKS": "127.0.0.0/8", "CRAWL_DELAY": "0.2", "WORKERS": "1"}.items():
        monkeypatch.setenv(f"NEWSGLASS_{name}", value)
    # A result can be read before it is analysed, and the analysis would double the test's time.
    monkeypatch.setattr("newsglass.jobs.runner._schedule_analyses", lambda *_: None)


def test_an_ontology_is_uploaded_and_its_crawl_paused_resumed_and_read(loopback, open_app, analysed, site, tmp_path):
    for number, article in enumerate(articles(400, start=500, subjects=["space"])):
        site[f"/{number}"] = page(article["title"], article["text"], after=f'<a href="/{number + 1}">Next</a>')
    concepts = "".join(f":{name} rdfs:subClassOf :Space .\n" for name in ("Rocket", "Orbit", "Comet", "Moon", "Probe"))
    prefixes = "@prefix : <urn:test:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
    (tmp_path / "space.owl").write_text(prefixes + concepts)
    tab = open_app(analysed)
    tab.get_by_role("link", name="Ontologies").click()
    tab.get_by_role("link", name="New ontology").click()
    tab.set_input_files("input[type=file]", tmp_path / "space.owl")
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.locator("#coverage .plot")).to_contain_text("Rocket")
    tab.get_by_role("link", name="Crawl the web").click()
    tab.get_by_label("Addresses to start at").fill(f"{site.url}/0")
    tab.get_by_role("button", name="Start").click()
    expect(tab.locator("#news")).to_contain_text("new in the top 10", timeout=90_000)
    tab.get_by_role("button", name="Pause").click()
    expect(tab.locator("#state")).to_have_text("Paused")
    tab.wait_for_timeout(700)
    visits = len(site.visits)
    tab.wait_for_timeout(700)
    assert len(site.visits) == visits
    tab.get_by_role("button", name="Resume").click()
    expect(tab.locator("#fetched")).not_to_have_text(str(analysed.focus.all()[0].pages), timeout=90_000)
    assert len(site.visits) > visits
    tab.get_by_role("button", name="Stop").click()
    expect(tab.get_by_text("It was stopped.")).to_be_visible()
    title = tab.locator(".hits .title").first.inner_text()
    tab.locator(".hits .title").first.click()
    expect(tab.get_by_role("heading", level=1)).to_have_text(title)
