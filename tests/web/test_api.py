import io
import json
import re

import polars as pl
import pytest
from django.test import Client

import newsglass
from newsglass.cli import filters as cli_filters
from newsglass.reports.filters import Given
from newsglass.store.accounts.credentials import issue_token
from newsglass.web.api import filters, rates
from tests.corpus import articles

JSON = "application/json"


@pytest.fixture
def script(visit, analysed):
    """A program with a token that a viewer created in the app, and the viewer's browser."""
    owner = visit(analysed, "viewer")
    token = re.search(r"ng_[\w-]{40,}", owner.post("/account/tokens", {"name": "script"}).text)[0]
    assert token not in owner.get("/account").text
    client = Client(headers={"Authorization": f"Bearer {token}"})
    client.owner = owner
    return client


@pytest.fixture
def program(visit, analysed):
    """`program(role)` is a client with the token of a new user."""
    return lambda role="developer": Client(
        headers={"Authorization": f"Bearer {issue_token(visit(analysed, role).user, 'test')}"}
    )


def walk(client, address, cursor="", **asked):
    items = []
    while cursor is not None:
        page = client.get(address, asked | {"cursor": cursor}).json()
        items, cursor = items + page["items"], page["next"]
    return items


def limited(news, **settings):
    news.settings = news.settings.model_copy(update=settings)


def test_search_agrees_with_the_workspace(script, analysed):
    found = script.get("/api/search", {"q": "rockets", "source": "east.example", "limit": 3}).json()
    selection = analysed.select("rockets", source="east.example")
    assert found["count"] == selection.count() > 3
    assert [hit["id"] for hit in found["items"]] == [hit.id for hit in selection.hits(3)]
    first = found["items"][0]["id"]
    assert script.get(f"/api/documents/{first}").json() == analysed.document(first)


def test_python_the_command_line_and_the_api_take_the_same_filters():
    names = {*Given.__annotations__, "ontology", "saved"}
    assert set(filters.Filters.model_fields) - {"q"} == names == set(cli_filters._OPTIONS)


def test_a_date_filter_takes_a_month_or_a_time_as_elsewhere(script, analysed):
    for until in ("2024-03", "2024-03-05T12:00"):
        assert script.get("/api/search", {"until": until}).json()["count"] == analysed.select(until=until).count() > 0
    refused = script.get("/api/search", {"since": "soon"})
    assert refused.status_code == 422
    assert refused.json()["detail"].startswith("since: 'soon' is not a date. Write")


def test_the_corpus_is_described(script, analysed):
    assert script.get("/api/corpora").json() == {"count": 1, "next": None, "items": ["main"]}
    assert script.get("/api/status").json() == {"documents": 120, "pending": 0, "sources": 3, "topics": 4}
    assert sum(topic["level"] == "topic" for topic in script.get("/api/topics").json()["items"]) == 4
    assert sum(row["documents"] for row in script.get("/api/timeline?by=week&tag=space").json()["items"]) == 30
    assert walk(script, "/api/facets/source", limit=1) == analysed.select().facet("source").to_dicts()


def test_bad_requests_are_explained(script):
    answers = {
        "documents/9999": (404, "no document 9999"),
        "status?corpus=none": (404, "no corpus"),
        "search?limit=-1": (422, "limit: "),
        "search?sorce=east.example": (422, "sorce: There is no such parameter"),
        "search?cursor=x": (400, "cursor"),
        "topics?topic=9999": (404, "9999"),
        "entities": (403, "role Analyst"),
        "nothing": (404, "address"),
    }
    for address, (status, words) in answers.items():
        response = script.get(f"/api/{address}")
        assert (response.status_code, words in response.json()["detail"]) == (status, True), address
    assert "line 1" in script.post("/api/selections", "{", JSON).json()["detail"]
    assert script.post("/api/selections", {"name": "A", "query": "b"}, JSON).json()["detail"].startswith("query: ")


def test_a_session_is_no_token_and_a_revoked_token_is_refused(script):
    assert script.owner.get("/api/status").status_code == 401
    script.owner.post("/account/tokens/revoke", {"name": "script"})
    assert script.get("/api/status").status_code == 401


def test_a_token_has_no_more_rights_than_its_owner(script):
    script.owner.user.groups.clear()
    assert script.get("/api/status").status_code == 403


def test_the_schema_names_each_route_once_with_its_role(script):
    paths = script.get("/api/openapi.json").json()["paths"]
    names = [described["operationId"] for methods in paths.values() for described in methods.values()]
    assert len(names) == len(set(names))
    assert [paths["/api/documents"][method]["x-role"] for method in ("get", "post")] == ["analyst", "developer"]


def test_posted_documents_are_found_and_a_cursor_keeps_its_place(program, analysed):
    client, asked = program(), {"sort": "newest", "limit": 50}
    before = [hit.id for hit in analysed.select().hits(200, sort="newest")]
    first = client.get("/api/search", asked).json()
    batch = [row | {"published": "2030-01-01"} for row in articles(7, start=500)]
    answer = client.post("/api/documents", [*batch, {"url": "https://a.example/"}, 5], JSON)
    added = answer.json()
    assert (answer.status_code, added["added"], added["rejected"]) == (202, 7, 2)
    assert sorted(one["place"] for one in added["rejections"]) == ["body.json, item 8", "body.json, item 9"]
    assert client.get(f"/api/jobs/{added['job']}").json()["state"] == "queued"
    again = client.post("/api/documents", "\n".join(map(json.dumps, batch)), "application/x-ndjson").json()
    assert (again["added"], again["known"], again["job"]) == (0, 7, added["job"])
    assert not list((analysed.home / "uploads").iterdir())
    analysed.analyze()
    rest = walk(client, "/api/search", first["next"], **asked)
    assert [hit["id"] for hit in first["items"] + rest] == before
    assert client.get("/api/search", {"sort": "oldest", "cursor": first["next"]}).status_code == 400
    new = walk(client, "/api/documents", after=120, limit=3)
    assert [(one["title"], bool(one["topics"])) for one in new] == [(row["title"], True) for row in batch]


def test_a_table_is_posted_into_a_new_corpus_and_an_export_is_a_file(program):
    client = program()
    table = "Заголовок;Дата\nПаводок в Орске;05.04.2024\n"
    assert client.post("/api/documents?corpus=other", table, "text/csv").json()["columns"]["title"] == "Заголовок"
    assert client.get("/api/status?corpus=other").json()["documents"] == 1
    assert "no documents" in client.post("/api/documents", [], JSON).json()["detail"]
    exported = client.get("/api/export/documents?format=parquet&tag=space")
    assert len(pl.read_parquet(io.BytesIO(exported.getvalue()))) == 30


def test_jobs_are_queued_listed_and_cancelled(program, analysed):
    client = program()
    job = client.post("/api/jobs/analyze", {"topics": 3}, JSON).json()["id"]
    assert client.post(f"/api/jobs/{job}/cancel").json()["state"] == "cancelled"
    assert [one["id"] for one in walk(client, "/api/jobs", limit=1)] == [one.id for one in analysed.jobs.recent()]


def test_sources_are_followed_grouped_and_unfollowed(program, analysed, tmp_path, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: [])
    client, listing = program(), tmp_path / "list.txt"
    listing.write_text("https://secret.example/\n")
    followed = client.post("/api/sources", {"urls": ["west.example/feed", "ftp://west.example"]}, JSON).json()
    assert (followed["added"], len(followed["rejected"])) == (1, 1)
    client.post("/api/sources", {"urls": [str(listing)]}, JSON)
    assert client.put("/api/sources/groups", {"source": "west.example", "groups": ["Local"]}, JSON).status_code == 204
    sources = {one["name"]: one for one in walk(client, "/api/sources", limit=2)}
    assert (len(sources), "secret.example" in sources) == (len(analysed.sources()), False)
    assert sources["west.example"]["groups"] == ["Local"]
    assert client.post("/api/crawl/pause").json()["state"] == "paused"
    assert client.delete(f"/api/sources/{sources['west.example']['id']}").status_code == 204
    assert "https://west.example/feed" not in [one.url for one in analysed.sources()]


def test_annotating_agrees_with_the_library(program):
    texts = ["Angela Merkel flew to Paris. It rained.", ""]
    client = program("analyst")
    assert client.post("/api/annotate", {"texts": texts}, JSON).json()["items"] == list(map(newsglass.annotate, texts))
    only = client.post("/api/annotate", {"texts": texts, "only": "sentences"}, JSON).json()["items"]
    assert set(only[0]) == {"language", "sentences"}


def test_the_rate_limit_is_each_users_own_and_passes(program, analysed, monkeypatch):
    eager, other, now = program("viewer"), program("analyst"), [0]
    limited(analysed, api_requests_per_minute=2)
    monkeypatch.setattr(rates, "time", type("Clock", (), {"time": lambda: now[0]}))
    answers = [eager.get("/api/corpora") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert other.get("/api/corpora").status_code == 200
    now[0] += int(answers[-1]["Retry-After"])
    assert [eager.get("/api/corpora").status_code for _ in range(2)] == [200, 429]


def test_only_the_addresses_that_need_it_take_a_large_body(program, visit, analysed):
    client, long = program(), "word " * 500_000
    assert visit(analysed, None).post("/sign-in", {"username": long[:70_000]}).status_code == 413
    assert visit(analysed, "viewer").post("/account/tokens", {"name": long}).status_code == 413
    assert client.post("/api/selections", {"name": long}, JSON).status_code == 413
    assert Client().post("/api/documents", [{"text": long}], JSON).status_code == 401
    assert client.post("/api/documents", [{"text": long}], JSON).json()["added"] == 1
    assert client.post("/api/extract", {"html": f"<p>Rain.</p><!-- {long} -->"}, JSON).status_code == 200
    limited(analysed, max_request_bytes=1000)
    assert "NEWSGLASS_MAX_REQUEST_BYTES" in client.post("/api/documents", [{"text": long}], JSON).json()["detail"]


def test_the_reference_page_tries_a_route_under_the_content_security_policy(open_app, analysed):
    from newsglass.store.accounts.users import first_administrator

    tab = open_app(analysed)
    tab.goto("/api/docs#/corpora/corpus_status")
    tab.get_by_role("button", name="Authorize", exact=True).click()
    tab.locator(".auth-container input").fill(issue_token(first_administrator(), "docs"))
    tab.get_by_role("button", name="Apply credentials").click()
    tab.locator(".btn-done").click()
    tab.get_by_role("button", name="Try it out").click()
    tab.get_by_role("button", name="Execute").click()
    assert '"documents": 120' in tab.locator(".live-responses-table .highlight-code").inner_text()
