import re

import pytest
from playwright.sync_api import expect

from newsglass.store.accounts.credentials import issue_token
from tests.corpus import articles
from tests.events import events


@pytest.fixture
def client(visit, eventful):
    return visit(eventful, "viewer")


def test_a_story_shows_its_course_and_keeps_text_as_text(client, charts):
    page = client.get("/stories/1")
    assert [point["value"] for point in charts(page)["volume"]["series"][0]["points"]] == [1, 2]
    assert "+6 h" in page.text
    assert "<b>prosecutors" not in page.text + client.get("/stories?source=East&least=1").text
    assert "The filters leave 1 of" in client.get("/stories/1?source=East").text
    assert "/stories/1?" in client.get("/documents/2").text
    assert "First published by North" in client.get("/documents/4").text


def test_the_day_follows_the_address_or_else_the_dates(client):
    assert "Monday, 8 April 2024" in client.get("/today").text
    assert "Running since 5 Apr 2024" in client.get("/today?until=2024-04-06").text
    assert "No document is from this day" in client.get("/today?day=2020-01-01").text
    assert "No document matches" in client.get("/today?q=nothing").text
    statuses = [client.get(address).status_code for address in ("/today?day=soon", "/stories/99", "/search?story=x")]
    assert statuses == [400, 404, 400]


def test_the_api(client):
    def get(address):
        return client.get(f"/api/{address}", headers={"Authorization": f"Bearer {token}"}).json()

    token = issue_token(client.user, "test")
    assert get("stories?q=Orsk")["count"] == 1
    assert [row["source"] for row in get("stories/1")["spread"]] == ["North", "South", "East"]
    assert get("today?originals=true")["documents"] == 2
    assert get("search?story=4")["count"] == 4


def test_browsing_from_a_day_to_a_document(open_app, analysed, add):
    add(analysed, events() + [row | {"published": "2024-04-08"} for row in articles(12, "en", 500, ["space"])])
    analysed.analyze()
    tab = open_app(analysed)
    tab.get_by_role("link", name="Today").click()
    tab.get_by_role("link", name="Earlier").click()
    expect(tab.locator("#hot .sparkline").first).to_be_visible()
    tab.get_by_role("link", name=re.compile("Norvik")).click()
    expect(tab.locator("#documents .hits li")).to_have_count(4)
    tab.get_by_role("link", name="Originals").click()
    expect(tab.locator("#documents .hits li")).to_have_count(2)
    tab.locator("#spread").get_by_role("link", name="South").click()
    expect(tab.locator("#copies")).to_contain_text("First published by North")
