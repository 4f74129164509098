import zipfile

import numpy as np
import polars as pl
import pytest

from newsglass import InputError, NotFoundError
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.places.reader import read_places
from newsglass.places.lookup import look_up
from newsglass.store.gazetteers import Gazetteers


def line(id_, name, others, lat, feature, *admin):
    """The 19 columns of download.geonames.org/export/dump/readme.txt."""
    codes = [*admin, "", "", "", ""][:4]
    cells = [id_, name, name, others, lat, 73.1, *feature.split("."), "KZ", "", *codes, 9000, "", 500]
    return "\t".join(map(str, [*cells, "Asia/Almaty", "2024-01-01"])) + "\n"


DUMP = (
    line(900000003, "Zhanaqorgantobe", "Жанакоргантобе,Zhanakorgantobe", 49.9, "P.PPL", "12", "77", "5")
    + line(900000001, "Qorgantobe District", "", 49.8, "A.ADM2", "12", "77")
    + line(900000002, 'Upper "Qorgantobe', "", 49.8, "A.ADM3", "12", "77", "5")
    + line(900000004, "Hotel Qorgantobe", "", 49.8, "S.HTL", "12")
    + line(900000005, "Beyond", "", 99, "P.PPL", "12")
)


def test_a_geonames_dump_keeps_its_hierarchy_and_places_documents(placed, add, tmp_path):
    add(placed, [{"title": "Паводок в Жанакоргантобе", "text": "Вода пришла в село Жанакоргантобе.", "language": "ru"}])
    with zipfile.ZipFile(tmp_path / "KZ.zip", "w") as archive:
        archive.writestr("readme.txt", "About the columns")
        archive.writestr("KZ.txt", DUMP)
    summary = placed.load_places(tmp_path / "KZ.zip")
    assert (summary.loaded, summary.rejected) == (3, 1)
    assert "line 5" in str(summary)
    gazetteer = Gazetteers(placed.home).open()
    (rows,) = gazetteer.lineage(look_up("Zhanakorgantobe", gazetteer))
    assert gazetteer.describe(rows[rows >= 0])["name"].to_list() == [
        *["Zhanaqorgantobe", 'Upper "Qorgantobe', "Qorgantobe District", "Karaganda Region", "Kazakhstan", "Asia"]
    ]
    assert placed.select(about="Qorgantobe District").count() == 1
    placed.unload_places("KZ.zip")
    assert placed.places.find("Zhanakorgantobe").is_empty()
    assert placed.select(about="Almaty").count() == 4
    with pytest.raises(NotFoundError, match="Loaded: nothing"):
        placed.unload_places("KZ.zip")


def test_own_places_and_corrections_survive_damage_and_a_restore(placed, add, tmp_path):
    add(placed, [{"title": "A strike at Pit Nine", "text": "Work stopped at pit Nine.", "language": "en"}])
    table = "name,lat,lon,geonames_id\nPit Nine,49.8,73.1,\nKazakhstan,48,68,1522867\n"
    (tmp_path / "mines.csv").write_text(table, encoding="utf-8")
    placed.load_places(tmp_path / "mines.csv")
    assert placed.select(about="Karaganda Region").count() == 1
    gazetteers = Gazetteers(placed.home)
    assert gazetteers.open().column("population")[gazetteers.open().rows_of(np.array([1522867]))] > 1e7
    placed.places.correct("Astana", "Pit Nine")
    placed.backup(tmp_path / "backup.zip")
    with (gazetteers.compiled / "names.arrow").open("r+b") as file:
        file.seek(100_000)
        file.write(b"damage")
    assert "newsglass rebuild" in " ".join(placed.check())
    placed.rebuild()
    assert not placed.check()
    placed.restore(tmp_path / "backup.zip", replace=True)
    assert placed.select(about="Pit Nine").count() == 2


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("plain.csv", "name,lat,lon,aliases\nШахта,49.8,-73.1,Рудник|Карьер\n", "utf-8"),
        ("excel.csv", 'Название;Широта;Долгота;Синонимы\r\nШахта;49,8;73,1° W;"Рудник; Карьер"\r\n', "cp1251"),
        ("typed.csv", "name,lat,lon,aliases\nШахта,４９．８,-7.31E+01,Рудник|Карьер\n", "utf-16"),
        ("rows.jsonl", '{"name": "Шахта", "lat": 49.8, "lng": -73.1, "aliases": ["Рудник", "Карьер"]}', "utf-8"),
    ],
)
def test_a_table_is_read_as_people_save_it(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    (row,) = pl.concat(read_places(tmp_path / name, ReadOptions())).select("name", "lat", "lon", "aliases").rows()
    assert row == ("Шахта", pytest.approx(49.8), pytest.approx(-73.1), ["Рудник", "Карьер"])


@pytest.mark.parametrize(
    ("content", "message"), [("name,lat\nA,1\n", "no column lon"), ("name,lat,lon\nMine,91,0\n", "from -90 to 90")]
)
def test_an_unusable_table_names_the_cause_and_leaves_nothing(workspace, tmp_path, content, message):
    (tmp_path / "bad.csv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        workspace.load_places(tmp_path / "bad.csv")
    assert not list(workspace.home.glob("places/*"))
