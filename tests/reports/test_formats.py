import csv
import io
import tempfile
import zipfile
from dataclasses import asdict
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from newsglass.collect.document import Document
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.reader import read_paths
from newsglass.reports import formats
from newsglass.reports.formats import write_table
from tests.corpus import articles

FORMATS = ["jsonl", "csv", "xlsx", "parquet"]
COLUMNS = {
    "id": pa.int64(),
    **dict.fromkeys(["external_id", "title", "text", "url", "source"], pa.string()),
    **dict.fromkeys(["authors", "tags"], pa.list_(pa.string())),
    **dict.fromkeys(["published", "language", "fields"], pa.string()),
    "topics": pa.list_(pa.struct({"id": pa.int32(), "weight": pa.float64()})),
    **dict.fromkeys(["story", "reprint_of"], pa.int64()),
    "scores": pa.string(),
    **dict.fromkeys(["entities", "places"], pa.list_(pa.string())),
}
AWKWARD = [
    *"=+-@'\"\t\r\n ;,[]\x01\x1f\x85\u2028\ufeff\ufffd\uffff😀я",
    "_x000D",
    "_x0041_",
    "<r>",
    "</r>",
    "007",
    "NaN",
]

characters = st.characters(codec="utf-8", exclude_characters="\0")
texts = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join) | st.text(characters, max_size=20)
words = st.none() | texts.filter(bool)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(-1e300, 1e300) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=4,
)
offsets = st.integers(-720, 840).map(lambda minutes: timezone(timedelta(minutes=minutes)))
documents = st.builds(
    Document,
    title=texts,
    text=texts,
    external_id=words,
    url=words | st.just("https://example.org/a"),
    source=words,
    authors=st.lists(texts, max_size=3).map(tuple),
    tags=st.lists(texts, max_size=3).map(tuple),
    published=st.none()
    | st.dates(date(1700, 1, 1), date(2099, 12, 31))
    | st.datetimes(datetime(1700, 1, 1), datetime(2099, 12, 31), timezones=offsets),
    language=st.sampled_from([None, "kk", "en"]),
    fields=st.dictionaries(texts | st.sampled_from(["title", "date"]), values, max_size=3),
).filter(lambda document: document.title or document.text)


class Pipe(io.BytesIO):
    def seekable(self):
        return False

    def seek(self, *_):
        raise io.UnsupportedOperation

    tell = seek


def export(originals, format):
    derived = {"topics": [{"id": 1, "weight": 0.5}], "story": 4, "scores": {"tone": -0.5}, "entities": ["Ann"]}
    rows = [
        asdict(document) | derived | {"id": number, "published": document.published and document.published.isoformat()}
        for number, document in enumerate(originals, 1)
    ]
    output = Pipe() if format in ("jsonl", "csv") else io.BytesIO()
    assert write_table([rows[:1], [], rows[1:]], COLUMNS, format, output) == len(rows)
    return output.getvalue()


def round_trip(originals, format):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"export.{format}")
        path.write_bytes(export(originals, format))
        batches = list(read_paths([path], ReadOptions(time_zone="Asia/Tokyo")))
    assert [rejection for batch in batches for rejection in batch.rejections] == []
    return [document for batch in batches for document in batch.documents]


@pytest.mark.parametrize("format", FORMATS)
@given(originals=st.lists(documents, min_size=1, max_size=4))
def test_an_export_imports_back_as_the_same_documents(format, originals):
    again = round_trip(originals, format)
    assert again == originals
    assert [str(document.published) for document in again] == [str(document.published) for document in originals]


@pytest.mark.parametrize("format", FORMATS)
def test_long_and_awkward_cells_come_back_whole(format):
    long = Document("'=1", "😀 =" * 70_000, authors=("a" * 40_000,), fields={"note": " " * 70_000})
    originals = [long, *(Document(a + b, b + a + b) for a in AWKWARD for b in AWKWARD)]
    assert round_trip(originals, format) == originals


def test_rows_beyond_a_sheet_go_on_to_the_next(monkeypatch):
    monkeypatch.setattr(formats, "_SHEET_ROWS", 3)
    originals = [Document(title) for title in "ABCDE"]
    assert len(CalamineWorkbook.from_filelike(io.BytesIO(export(originals, "xlsx"))).sheet_names) == 3
    assert round_trip(originals, "xlsx") == originals


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@A1", "\t=1", "\r=1", "{=1}"])
def test_a_spreadsheet_runs_no_title(title):
    originals = [Document(title, authors=("=Ann Lee", "Bo Kim"))]
    content = export(originals, "csv")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert content.startswith(b"\xef\xbb\xbfid,")
    assert (row["title"][0] in "'{", row["authors"]) == (True, "'=Ann Lee; Bo Kim")
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(export(originals, "xlsx"))).read("xl/worksheets/sheet1.xml")


def test_parquet_has_the_declared_types():
    table = pq.read_table(io.BytesIO(export([Document("A", fields={"views": 3})], "parquet")))
    assert table.select(["topics", "fields"]).to_pylist() == [
        {"topics": [{"id": 1, "weight": 0.5}], "fields": '{"views":3}'}
    ]


def test_an_empty_table_still_has_its_columns():
    assert export([], "jsonl") == b""
    assert export([], "csv").decode("utf-8-sig").strip() == ",".join(COLUMNS)
    assert pq.read_table(io.BytesIO(export([], "parquet"))).column_names == list(COLUMNS)
    book = CalamineWorkbook.from_filelike(io.BytesIO(export([], "xlsx")))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python() == [list(COLUMNS)]


def test_a_workbook_of_documents_has_plain_columns_to_pivot_by_and_still_imports_back(analysed, add, tmp_path):
    add(analysed, [articles(1)[0] | {"id": "new", "title": "Zebra", "published": "2024-03-05T10:00Z", "Раздел": 7}])
    analysed.analyze()
    analysed.criteria.create("wild")
    analysed.criteria.set_words("wild", {"zebra": 1})
    selection = analysed.select("zebra")
    selection.export("documents", path := tmp_path / "scored.xlsx")
    book = CalamineWorkbook.from_path(path)
    cells, document = (
        dict(zip(*book.get_sheet_by_index(0, load_merged_cells=False).to_python(), strict=True)),
        next(selection.documents()),
    )
    assert (cells["published.day"], cells["fields.Раздел"]) == (date(2024, 3, 5), 7)
    assert cells["scores.wild"] == document["scores"]["wild"] > 0
    assert cells["topics.main"] == selection.topics()["name"][0]
    (batch,) = read_paths([path], ReadOptions())
    assert batch.documents[0].fields == document["fields"]
