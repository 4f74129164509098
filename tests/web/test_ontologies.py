from django.core.files.uploadedfile import SimpleUploadedFile

SPACE = "space\n  <b>craft</b>\n    rocket\n    capsule\n  orbit"


def test_a_typed_ontology_is_adjusted_and_filters_other_pages(client, analysed, charts):
    address = client.post("/ontologies/new", {"name": "Space", "text": SPACE}).url
    page = client.get(address)
    assert "<b>craft" not in page.text
    assert [point["label"] for point in charts(page)["coverage"]["series"][0]["points"]].count("rocket") == 1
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
