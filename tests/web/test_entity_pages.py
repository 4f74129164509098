import pytest
from playwright.sync_api import expect

from newsglass.store.accounts.credentials import issue_token
from tests.corpus import named_articles

MARKUP = '<b>x</b><img src=x onerror=alert(1)>"'


def test_an_analyst_sees_facets_highlights_and_co_mentions(visit, named, charts):
    client, oleg = visit(named, "analyst"), named.entities.get("Олег Седов").id
    assert f"entity={oleg}" in client.get("/search").text
    assert "2 documents" in client.get("/search", {"entity": "Олегом Седовым"}).text
    assert 'title="Олег Седов (Person)"><mark>Седова</mark></a>, мост' in client.get("/documents/1?q=Седов").text
    shown = charts(client.get(f"/entities/{oleg}"))
    assert [point["label"] for point in shown["per"]["series"][0]["points"]] == ["Анна Ветрова"]
    assert "Игорь Седов" not in client.get("/entities", {"name": "олег"}).text
    assert b"".join(client.get("/export/concordance.csv?q=мост").streaming_content).count(b"\n") == 3


@pytest.mark.parametrize(("role", "status"), [("viewer", 403), ("analyst", 200)])
def test_entities_need_the_analyst_role_in_pages_and_api_alike(visit, named, role, status):
    client, oleg = visit(named, role), named.entities.rename("Олег Седов", "Renamed").id
    headers = {"Authorization": f"Bearer {issue_token(client.user, 'test')}"}
    filtered = [f"{path}?entity={oleg}" for path in ("/", "/search", "/concordance", "/api/search", "/api/topics")]
    for address in [*filtered, "/entities", f"/entities/{oleg}", "/api/entities", f"/api/entities/{oleg}"]:
        response = client.get(address, headers=headers)
        assert response.status_code == status, address
        assert status == 200 or "Renamed" not in response.text
    for address in ("/search", "/documents/1", "/api/documents/1"):
        assert ("Renamed" in client.get(address, headers=headers).text) == (status == 200), address


def test_an_entity_is_opened_from_a_document_and_corrected(open_app, analysed, add):
    news = analysed.switch("named")
    add(news, named_articles())
    news.analyze()
    tab = open_app(news, viewport={"width": 400, "height": 800})
    tab.goto(f"/documents/{news.select('тренер').hits()[0].id}")
    tab.locator(".text").get_by_role("link", name="Седова").click()
    expect(tab.locator("h1")).to_have_text("Игорь Седов")
    tab.locator("summary", has_text="Merge").click()
    tab.get_by_role("checkbox", name="Олег Седов").check()
    tab.get_by_role("button", name="Merge into this one").click()
    expect(tab.locator(".heading")).to_contain_text("3 documents")
    tab.locator("#names").get_by_role("checkbox", name="Олег Седов").check()
    tab.get_by_role("button", name="Split off").click()
    expect(tab.locator(".heading")).to_contain_text("1 document,")
    tab.locator("summary", has_text="Rename").click()
    tab.get_by_label("Name, for every user").fill(MARKUP)
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text(MARKUP)
    tab.get_by_role("link", name="In context").click()
    expect(tab.locator(".concordance mark")).to_have_text(["Игорь Седов", "Седова"])
    tab.goto("/entities")
    expect(tab.locator("table")).to_contain_text(MARKUP)
    assert tab.locator("main img, main b").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") <= 400
