import pytest
from playwright.sync_api import expect

from newsglass.store.accounts.credentials import issue_link, issue_token
from newsglass.store.accounts.roles import Role
from newsglass.store.accounts.users import add_user
from newsglass.store.records.grants import grant
from tests.corpus import SUBJECTS, articles


@pytest.fixture
def rated(analysed):
    """A criterion's address. Ann has finished it with a telling value; Bo has only begun."""
    criterion = analysed.criteria.create("mood")
    topics = analysed.select().topics()["id"].to_list()
    ann = analysed.as_expert("ann").criteria
    ann.rate("mood", dict.fromkeys(topics, 0.77))
    ann.finish("mood")
    analysed.as_expert("bo").criteria.rate("mood", dict.fromkeys(topics, -0.5))
    return f"/criteria/{criterion.id}"


def test_nothing_shows_an_expert_at_work_the_ratings_of_another(visit, analysed, rated):
    bo = visit(analysed, "analyst", "bo")
    grant(analysed.criteria.get("mood").id, "bo")
    headers = {"Authorization": f"Bearer {issue_token(bo.user, 'script')}"}
    telling = [
        rated,
        f"{rated}?download=sources",
        "/criteria",
        "/documents/1",
        "/topics/1",
        "/",
        "/search?sort=lowest:mood",
    ]
    telling += ["/export/ratings.csv", "/export/documents.jsonl", f"{rated}/panel"]
    telling += [f"/api{rated}/ratings", f"/api{rated}/scores", f"/api{rated}", "/api/documents/1"]

    def bodies():
        return {address: bo.get(address, headers=headers).getvalue().decode() for address in telling}

    before = bodies()
    assert [address for address, body in before.items() if "0.77" in body or "0.14" in body or "0.135" in body] == []
    assert bo.post(f"/api{rated}/finish", headers=headers).status_code == 204
    assert all("0.77" in body or "0.14" in body or "0.135" in body for body in bodies().values())


def test_every_mark_of_a_chart_opens_its_documents(client, rated, charts):
    found = charts(client.get(rated))
    assert set(found) == {"timeline", "distribution", "sources", "topics", "heat"}
    assert "120 documents" in client.get(found["distribution"]["series"][0]["points"][17]["link"]).text
    assert "40 documents" in client.get(found["sources"]["series"][0]["points"][0]["link"]).text


def test_entities_are_ranked_only_for_those_who_may_see_them(visit, named, charts):
    criterion = named.criteria.create("mood").id
    named.criteria.label("mood", {1: 1, 2: 0.5, 3: -1, 4: -1})
    analyst, viewer = visit(named, "analyst"), visit(named, "viewer")
    found = charts(analyst.get(f"/criteria/{criterion}/names"))
    assert [(p["label"], p["value"]) for p in found["town"]["series"][0]["points"]] == [("Kazan", 0.75), ("Samara", -1)]
    assert "2 documents" in analyst.get(found["town"]["series"][0]["points"][0]["link"]).text
    assert "per" in found
    assert set(charts(viewer.get(f"/criteria/{criterion}/names"))) == {"country", "region", "town"}
    assert viewer.get(f"/criteria/{criterion}/names?download=per").status_code == 403
    for client, status in ((analyst, 200), (viewer, 403)):
        headers = {"Authorization": f"Bearer {issue_token(client.user, 'script')}"}
        assert client.get(f"/api/criteria/{criterion}/scores?by=entity", headers=headers).status_code == status
    page = charts(analyst.get(f"/entities/{named.entities.get('Олег Седов').id}"))
    assert {point["label"]: point["value"] for point in page["scores"]["series"][0]["points"]}["mood"] == 0.75


def test_documents_are_labelled_blind_and_corrected(client, analysed, rated):
    shown = client.get(f"{rated}/label/validation")
    assert "0.77" not in shown.text
    assert ".example" not in shown.text.partition("<main")[2]
    client.post(f"{rated}/label/validation", {"item": 5, "value": "1.0"})
    assert analysed.criteria.validation("mood").labelled == 1
    client.post(f"{rated}/label/validation", {"undo": ""})
    assert analysed.criteria.validation("mood").labelled == 0
    assert "Set by an expert" in client.post(f"{rated}/correct", {"item": 5, "value": "-1.0"}, follow=True).text
    for wrong in ({"item": 5, "value": "nan"}, {"item": 5, "value": "7"}, {"item": "x"}):
        assert client.post(f"{rated}/correct", wrong).status_code == 400
    assert analysed.document(5)["scores"] == {"mood": -1}


def test_settings_change_the_name_the_words_and_the_mix(client, analysed, rated, tmp_path):
    assert "already a criterion" in client.post("/criteria/new", {"name": "Mood"}).text
    client.post("/criteria/new?mix=1", {"name": "index", f"part-{rated.split('/')[-1]}": "-2"})
    client.post(f"{rated}/settings", {"name": "cheer"})
    assert analysed.document(1)["scores"] == {"cheer": 0.77, "index": -0.77}
    (tmp_path / "words.csv").write_text("word,weight\ndam,-1\ngoal,1\n")
    with (tmp_path / "words.csv").open("rb") as file:
        assert "2 words loaded" in client.post(f"{rated}/words", {"file": file}).text
    client.post(f"{rated}/words", {"word": "rocket", "weight": "0.5"})
    client.post(f"{rated}/words", {"remove": "dam"})
    assert analysed.criteria.words("cheer") == {"goal": 1, "rocket": 0.5}


def test_a_sheet_in_the_browser_speaks_only_for_its_sender(visit, analysed, rated, tmp_path):
    topic = analysed.select().topics()["id"][0]
    (tmp_path / "sheet.csv").write_text(f"topic,value,expert\n{topic},1,\n{topic},-1,ann\n")
    bo = visit(analysed, "analyst", "bo")
    grant(analysed.criteria.get("mood").id, "bo")
    with (tmp_path / "sheet.csv").open("rb") as file:
        assert "1 rating loaded, 1 rejected" in bo.post(f"{rated}/sheet", {"file": file}).text
    assert {rating.value for rating in analysed.criteria.ratings("mood")} == {0.77}
    assert {rating.value for rating in analysed.as_expert("bo").criteria.ratings("mood")} == {1, -0.5}
    assert bo.post(f"{rated}/dismiss", {"expert": "bo"}).status_code == 403


def test_the_api_creates_rates_and_sorts(client, analysed):
    options = {"headers": {"Authorization": f"Bearer {issue_token(client.user, 'a')}"}}
    created = client.post("/api/criteria", {"name": "mood"}, "application/json", **options).json()
    values = {str(analysed.select(tag="space").topics()["id"][0]): 1}
    client.post(f"/api/criteria/{created['id']}/ratings", {"values": values}, "application/json", **options)
    found = client.get("/api/search?score=mood>0&sort=highest:mood", **options).json()
    assert (found["count"], found["items"][0]["score"]) == (30, 1)


def test_two_experts_rate_by_keyboard_and_read_the_outlet_ranking(open_app, analysed, add):
    for start, (source, subject) in enumerate({"Cheer <b>": "football", "Gloom": "floods"}.items()):
        add(analysed, [row | {"source": source} for row in articles(10, start=200 + 10 * start, subjects=[subject])])
    analysed.analyze()
    tab = open_app(analysed)

    def rate(keys):
        for left in range(4, 0, -1):
            expect(tab.locator(".meter")).to_contain_text(f"; {left} topic")
            word = tab.locator(".subject .chip").first.inner_text().split()[0].lower()
            tab.keyboard.press(keys[next(name for name, words in SUBJECTS["en"].items() if word in words.split())])
            expect(tab.locator(".meter")).to_contain_text(f"; {left - 1} topic")
            tab.wait_for_function("() => !document.querySelector('.htmx-added, .htmx-settling')")
        expect(tab.locator(".meter")).to_contain_text("100.0%")
        tab.get_by_role("button", name="Finish rating").click()

    tab.get_by_role("link", name="Criteria").click()
    tab.get_by_role("link", name="New criterion").click()
    tab.get_by_label("Name", exact=True).fill("Good news")
    tab.get_by_role("button", name="Create and start rating").click()
    tab.wait_for_url("**/rate*")
    for key, left in (("s", 3), ("u", 4)):
        tab.keyboard.press(key)
        expect(tab.locator(".meter")).to_contain_text(f"; {left} topics")
    screen = tab.url
    rate({"floods": "1", "football": "5", "banks": "3", "space": "4"})
    tab.goto(issue_link(add_user("second", Role.ANALYST)))
    analysed.criteria.invite("Good news", "second")
    tab.goto(screen)
    rate({"floods": "2", "football": "5", "banks": "3", "space": "2"})
    # The squared differences within topics average 0.3125, and those between any two ratings 1.0625.
    expect(tab.locator("#experts")).to_contain_text("0.71 on 4 topics")
    expect(tab.locator("#disputes tbody tr")).to_have_count(1)

    tab.get_by_role("link", name="Scores", exact=True).click()
    outlets = tab.locator("#sources .intervals a")
    expect(outlets.first).to_have_text("Cheer <b> +1.00", use_inner_text=True)
    expect(outlets.last).to_have_text("Gloom −0.75", use_inner_text=True)
    # The tables come with the page, before the script that saves pictures.
    tab.wait_for_load_state()
    for name in ("sources", "heat"):
        tab.locator(f"#{name} summary[title=Download]").click()
        with tab.expect_download() as saved:
            tab.locator(f"#{name} [data-picture]").click()
        assert saved.value.path().read_bytes().startswith(b"\x89PNG")
