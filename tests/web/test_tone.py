from newsglass.store.accounts.credentials import issue_token

MARKUP = "<img src=x onerror=alert(1)>"


def test_an_entitys_page_shows_its_tone_with_intervals(visit, toned, charts):
    client, oleg = visit(toned, "analyst"), toned.entities.rename("Олег Седов", MARKUP).id
    page = client.get(f"/entities/{oleg}")
    south, north = charts(page)["tone-sources"]["series"][0]["points"]
    assert north["high"] < 0 < south["low"]
    assert "6 documents" in client.get(north["link"]).text
    assert len(charts(page)["timeline"]["series"][0]["points"]) == 6
    assert "губернатор <b>Олег Седов</b> получил награду" in page.text
    assert MARKUP not in page.text
    assert b"".join(client.get(f"/entities/{oleg}?download=tone-sources").streaming_content).count(b"\n") == 3
    assert "Tone" not in client.get(f"/entities/{toned.entities.get('Angela Merkel').id}").text


def test_the_api_gives_it_to_analysts_alone(visit, toned):
    address = f"/api/entities/{toned.entities.get('Олег Седов').id}/tone?by=source"
    viewer, analyst = (
        client.get(address, headers={"Authorization": f"Bearer {issue_token(client.user, 'test')}"})
        for client in (visit(toned, "viewer"), visit(toned, "analyst"))
    )
    assert viewer.status_code == 403
    assert [row["value"] for row in analyst.json()["items"]] == ["south", "north"]


def test_the_settings_switch_the_ready_tone(visit, toned, charts):
    client, address = visit(toned, "analyst"), f"/criteria/{toned.criteria.get('tone').id}"
    assert {"timeline", "sources", "distribution"} <= charts(client.get(address)).keys()
    assert 'name="ready_tone" checked' in client.get(f"{address}/settings").text
    client.post(f"{address}/settings", {"name": "tone"})
    assert "No document has a score yet" in client.get(address).text
    client.post(f"{address}/settings", {"name": "tone", "ready_tone": "on"})
    assert toned.criteria.get("tone").ready_tone
