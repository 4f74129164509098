import pytest

from newsglass.errors import InputError, NotFoundError
from newsglass.store.accounts.credentials import issue_token
from tests.events import report


def test_a_saved_selection_takes_in_later_documents_and_further_filters(eventful, add):
    eventful.selections.save("Orsk", eventful.select("Orsk", until="2024-04-05"), dates=False)
    assert eventful.select(saved="orsk").count() == 3
    assert eventful.select("prosecutors OR ferry", saved="Orsk").count() == 1
    add(eventful, [report("dam-4", "West", "2024-04-09", "Orsk dries out", "The water has left Orsk.")])
    eventful.analyze()
    assert eventful.select(saved="Orsk", source="West").count() == 1
    with pytest.raises(InputError, match="already"):
        eventful.selections.save(" orsk ", eventful.select())


def test_a_selection_is_private_until_its_owner_shares_it(visit, eventful):
    ann, bob = visit(eventful, "viewer", "ann"), visit(eventful, "analyst", "bob")
    address = ann.post("/selections?q=Orsk&source=North&since=2024-04-08", {"name": "<i>Dam</i>"}).url
    assert "Dam bursts" in ann.get(address).text.replace("<mark>", "").replace("</mark>", "")
    assert "&lt;i&gt;Dam" in ann.get("/selections").text
    assert bob.get(address).status_code == 404
    assert "Dam" not in bob.get("/selections").text + bob.get(address).text
    with pytest.raises(NotFoundError):
        eventful.as_expert("bob").select(saved=1)
    ann.post("/selections/1", {"name": "Dam", "shared": "on"})
    assert bob.get(address).status_code == 200
    assert bob.post("/selections/1", {"remove": ""}).status_code == 400
    ann.post("/selections/1", {"remove": ""})
    assert eventful.selections.all() == []


def test_a_viewer_cannot_reach_an_entity_through_a_shared_selection(visit, eventful):
    saved = eventful.selections.save(
        "Town", eventful.select(entity=eventful.select().entities("LOC", name="Orsk")["id"][0])
    )
    assert saved.text == "entity: Orsk"
    assert visit(eventful, "viewer").get(f"/search?saved={saved.id}").status_code == 404


def test_the_api_saves_applies_and_removes(visit, eventful):
    client = visit(eventful, "viewer")
    token = {"headers": {"Authorization": f"Bearer {issue_token(client.user, 'api')}"}}
    saved = client.post("/api/selections", {"name": "Orsk", "q": "Orsk"}, "application/json", **token).json()
    assert client.get("/api/selections", **token).json()["items"] == [saved]
    assert client.get("/api/search?saved=Orsk", **token).json()["count"] == 3
    assert client.delete(f"/api/selections/{saved['id']}", **token).status_code == 204
