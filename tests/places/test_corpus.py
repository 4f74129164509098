import json
from datetime import date

import pytest

from newsglass import InputError, NotFoundError
from newsglass.places.lookup import full_name
from tests.corpus import placed_articles


def main_places(news):
    return [next((full_name(p) for p in row["places"] if p["main"]), None) for row in news.select().documents()]


def test_the_main_place_is_no_dateline_or_passing_mention(placed):
    assert main_places(placed)[:4] == ["Almaty, KZ", "Astana, KZ", "Almaty, KZ", "Houston, Texas, US"]
    assert main_places(placed)[7] is None


def test_a_source_has_its_own_paris(placed):
    assert (main_places(placed)[6], main_places(placed)[-1]) == ("Paris, Île-de-France, FR", "Paris, Texas, US")


def test_filters_include_everything_inside_a_place(placed):
    assert placed.select(place="Kazakhstan").count() == placed.select(about="Asia").count() == 5
    assert (placed.select(place="Europe").count(), placed.select(about="Europe").count()) == (3, 1)
    assert placed.select("floods", place=["Алматы", "Texas"]).count() == 4
    with pytest.raises(NotFoundError, match="no place “Zzyxwick”"):
        placed.select(place="Zzyxwick").count()


def test_a_share_is_of_all_coverage_of_the_place(placed):
    table = placed.select("floods").places("country")
    assert table.select("name", "documents", "total", "share").rows() == [
        ("Kazakhstan", 4, 5, 0.8),
        ("United States", 1, 8, 0.125),
    ]
    assert "France" in placed.select("floods").places("country", mentioned=True)["name"]
    with pytest.raises(InputError, match="not a kind of place"):
        placed.select().places("planet")


def test_growth_is_against_the_period_before(placed):
    table = placed.select("floods").place_timeline("town", "week")
    assert table.filter(period=date(2024, 3, 4))["previous"].to_list() == [None, None]
    assert table.filter(period=date(2024, 3, 11)).select("name", "documents", "previous", "growth").rows() == [
        ("Almaty", 2, 1, 1.0),
        ("Houston", 1, 0, None),
        ("Astana", 0, 1, -1.0),
    ]


def test_a_corpus_without_places_dates_or_documents_has_empty_tables(workspace, add):
    assert workspace.select().places().is_empty()
    add(workspace, [{"title": "…"}, {"title": "Bread costs more", "language": "en"}])
    workspace.analyze()
    assert workspace.select().places().is_empty()
    assert workspace.select().place_timeline().is_empty()
    assert workspace.select(place="France").count() == 0


def test_geojson_has_outlines_for_areas_and_points_for_towns(placed, tmp_path):
    placed.select(about="Almaty").export("places", tmp_path / "places.geojson")
    features = json.loads((tmp_path / "places.geojson").read_bytes())["features"]
    shapes = {(f["properties"]["name"], f["properties"]["kind"]): f["geometry"] for f in features}
    assert shapes["Kazakhstan", "country"]["type"] == "MultiPolygon"
    assert shapes["Almaty", "town"]["coordinates"] == pytest.approx([76.92, 43.25], abs=0.05)


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet"])
def test_exported_documents_import_back_without_their_places_as_fields(placed, tmp_path, format):
    placed.select().export("documents", tmp_path / f"all.{format}")
    copy = placed.switch("copy")
    assert copy.import_files(tmp_path / f"all.{format}").added == len(placed_articles())
    assert [(row["text"], row["fields"]) for row in copy.select().documents()] == [
        (row["text"], {}) for row in placed_articles()
    ]


def test_a_correction_holds_for_later_documents(placed, add):
    correction = placed.places.correct("Paris, France", "Paris, Tennessee", source="world")
    assert main_places(placed)[6] == "Paris, Tennessee, US"
    add(placed, [placed_articles()[6] | {"title": "Another fair in Paris"}])
    placed.analyze()
    assert placed.select(about="Tennessee").count() == 2
    placed.places.undo(correction)
    assert placed.select(about="France").count() == 2


def test_a_narrower_correction_applies_to_what_the_wider_one_shows(placed):
    first = next(placed.select().documents())["id"]
    placed.places.correct("Almaty", "Shymkent")
    placed.places.correct("Shymkent", None, document=first)
    assert main_places(placed)[:3] == ["France", "Astana, KZ", "Shymkent, KZ"]
    with pytest.raises(NotFoundError, match="does not name"):
        placed.places.correct("Tokyo", "Osaka", document=first)


def test_rebuild_makes_the_places_anew(placed):
    def outputs():
        return {path for step in ("toponyms", "homes", "places") for path in placed.home.glob(f"derived/**/{step}-*")}

    before, old = main_places(placed), outputs()
    placed.rebuild()
    assert len(outputs()) == len(old) == 3
    assert not outputs() & old
    assert main_places(placed) == before


def test_the_commands(placed, printed):
    assert "Paris, Texas, US" in printed("places", "find", "Paris")
    assert printed("search", "--count", "--place", "KZ", "--about", "Astana") == "1\n"
    assert printed("places", "correct", "Astana", "--no-place") == "1: Astana, KZ is no place in all documents\n"
    assert "Astana" not in printed("export", "places", "--format", "csv")
    printed("places", "undo", "1")
    assert printed("places", "corrections") == ""
