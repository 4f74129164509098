import re

import pytest
from django.test import Client


@pytest.fixture
def script(visit, analysed):
    """A program with a token that a viewer created in the app, and the viewer's browser."""
    owner = visit(analysed, "viewer")
    token = re.search(r"ng_[\w-]{40,}", owner.post("/account/tokens", {"name": "script"}).text)[0]
    assert token not in owner.get("/account").text
    client = Client(headers={"Authorization": f"Bearer {token}"})
    client.owner = owner
    return client


def test_search_agrees_with_the_workspace(script, analysed):
    found = script.get("/api/search", {"q": "rockets", "source": "east.example", "limit": 3}).json()
    selection = analysed.select("rockets", source="east.example")
    assert found["count"] == selection.count() > 3
    assert [hit["id"] for hit in found["hits"]] == [hit.id for hit in selection.hits(3)]
    first = found["hits"][0]["id"]
    assert script.get(f"/api/documents/{first}").json() == analysed.document(first)


def test_the_corpus_is_described(script):
    assert script.get("/api/corpora").json() == ["main"]
    assert script.get("/api/status").json() == {"documents": 120, "pending": 0, "sources": 3, "topics": 4}
    assert sum(topic["level"] == "topic" for topic in script.get("/api/topics").json()) == 4
    assert "/api/search" in script.get("/api/openapi.json").json()["paths"]


def test_bad_requests_are_explained(script):
    statuses = {"documents/9999": 404, "status?corpus=none": 404, "search?limit=-1": 422, "topics?topic=9999": 404}
    for address, status in statuses.items():
        response = script.get(f"/api/{address}")
        assert (response.status_code, "detail" in response.json()) == (status, True)


def test_a_session_is_no_token_and_a_revoked_token_is_refused(script):
    assert script.owner.get("/api/status").status_code == 401
    script.owner.post("/account/tokens/revoke", {"name": "script"})
    assert script.get("/api/status").status_code == 401


def test_a_token_has_no_more_rights_than_its_owner(script):
    script.owner.user.groups.clear()
    assert script.get("/api/status").status_code == 403
