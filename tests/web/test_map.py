import re

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from newsglass.jobs.work import do_job
from newsglass.store.accounts.credentials import issue_token
from newsglass.store.home import open_home
from tests.corpus import placed_articles

ALMATY, PARIS = 1526384, 2988507


@pytest.fixture
def analysed(placed):
    return placed


def test_the_map_is_drawn_offline_moves_in_time_and_opens_documents(open_app, placed):
    tab = open_app(placed)
    tab.goto("/map?q=floods&about=Almaty&by=week")
    plot = tab.locator("#map .plot")
    expect(plot).to_have_attribute("data-drawn", "The whole period", timeout=90_000)
    expect(tab.locator("#map .labels")).to_have_text("Almaty")
    expect(tab.locator("#map tbody tr")).to_have_text(re.compile(r"Almaty\sKZ3"))
    tab.get_by_role("slider").press("End")
    expect(tab).to_have_url(re.compile("at=2024-03-11"), timeout=90_000)
    expect(tab.locator("#map tbody tr")).to_have_text(re.compile(r"Almaty\sKZ2"))
    # The only place is in the middle of the map.
    plot.hover()
    expect(plot.locator(".hovertext")).to_contain_text("Documents: 2", timeout=30_000)
    plot.click()
    tab.wait_for_url(re.compile(r"/search\?.*since=2024-03-11"))
    expect(tab.locator("main")).to_contain_text("Floods return to Almaty")
    expect(tab.locator("main")).not_to_contain_text("Rivers rose in Almaty")


def test_each_count_is_what_its_link_opens(client, charts, placed):
    chart = charts(client.get("/map?q=floods&level=country&counted=place&by=week"))["map"]
    assert (chart["measure"], len(chart["steps"])) == ("share", 3)
    for step in chart["steps"]:
        dates = dict(pair.split("=") for pair in step.get("dates", "").split("&") if pair)
        for place, documents, *_ in step["counts"]:
            assert placed.select("floods", place=chart["places"][place]["id"], **dates).count() == documents


def test_a_score_colours_the_map(client, charts, placed):
    placed.criteria.create("other")
    mood = placed.criteria.create("mood", low="grim", high="glad")
    placed.criteria.set_words("mood", {"floods": -1, "school": 1})
    address = f"/map?measure=score&criterion={mood.id}&level=country&by=week"
    chart = charts(client.get(address))["map"]
    assert chart["ends"] == {"least": -1, "low": "grim", "high": "glad"}
    whole, first, _ = ({chart["places"][row[0]]["name"]: row[5] for row in step["counts"]} for step in chart["steps"])
    assert whole["Kazakhstan"] < 0 < whole["United States"] < first["United States"]
    table = pl.read_csv(b"".join(client.get(f"{address}&download=places.csv").streaming_content))
    assert dict(table.select("name", pl.col("score").cast(float, strict=False)).rows()) == whole


def test_outlines_downloads_and_the_api(client):
    assert len(client.get("/map/outlines").json()["features"]) > 200
    assert 10 < len(client.get("/map/outlines?country=KZ").json()["features"]) < 25
    assert b'"FeatureCollection"' in b"".join(client.get("/map?download=places.geojson").streaming_content)
    assert b"growth" in b"".join(client.get("/map?download=places-over-time.csv").streaming_content)
    assert client.get("/map?download=x").status_code == client.get("/map?place=Zzyxwick").status_code == 404
    assert client.get("/map?q=zzyxwick").status_code == 200
    headers = {"Authorization": f"Bearer {issue_token(client.user, 'maps')}"}
    (almaty,) = client.get("/api/places?kind=town&about=Almaty", headers=headers).json()["items"]
    assert (almaty["id"], almaty["documents"]) == (ALMATY, 4)


def test_a_place_is_corrected_from_its_document_and_the_correction_undone(client, placed):
    document = next(placed.select(about=PARIS).documents())["id"]
    address = f"/documents/{document}/places/{PARIS}"
    assert address in client.get(f"/documents/{document}").text
    assert "Paris, Texas, US" in client.get(address).text
    assert client.post(address, {"right": ALMATY}).status_code == 400
    client.post(address, {"right": ALMATY, "scope": "document"})
    assert placed.select(about=ALMATY).count() == 5
    assert "One document" in client.get("/map").text
    client.post("/map/undo", {"correction": placed.places.corrections()[0]["id"]})
    assert placed.select(about=ALMATY).count() == 4


def test_places_are_loaded_and_unloaded_as_jobs_and_their_names_stay_text(client, placed, add):
    def post(form):
        assert client.post("/map/load", form).url.startswith("/jobs")
        do_job(open_home(placed.home), placed.jobs.recent(1)[0].id)

    add(placed, [placed_articles()[0] | {"title": "Fire at Pit Nine"} | {"text": "Pit Nine burned."}])
    post({"file": SimpleUploadedFile("mines.csv", b"name,lat,lon,aliases\n</script><b>Pit,49.8,73.1,Pit Nine\n")})
    page = client.get("/map").text
    assert "mines.csv" in page
    assert "Pit" in page
    assert "<b>Pit" not in page
    post({"unload": "mines.csv"})
    assert placed.places.loaded() == ()
    assert client.post("/map/load").status_code == 400
