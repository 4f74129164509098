import gzip
import json
from datetime import UTC, date, datetime, time
from decimal import Decimal

import docx
import orjson
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from newsglass.collect.document import Document
from newsglass.text import json_cursor

RECORDS = [{"id": 17, "title": "Мост", "text": "Мост открыт.", "views": 3}, {"id": 18, "title": "Rain", "views": None}]
DOCUMENTS = [Document("Мост", "Мост открыт.", "17", fields={"views": 3}), Document("Rain", external_id="18")]
STORY = "Новый мост через реку открыли сегодня утром, и первые машины уже проехали по нему в центр города."
PAGE = f"<html lang='ru'><head><title>Мост</title></head><body><article><p>{STORY}</p></article></body></html>"


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, 1):
                sheet.write_row(number, 1, row)


def pdf(content):
    return (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        + b"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>"
        % (len(content), content)
    )


def warc_record(kind, content_type, body):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://example.org/a\r\n"
    head += f"WARC-Date: 2024-05-18T01:58:10Z\r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body + b"\r\n\r\n"


def response(body, status="200 OK", headers="Content-Type: text/html"):
    return warc_record("response", "application/http", f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body)


@pytest.mark.parametrize("name", ["news.json", "news.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps({"title": "Export", "errors": [{"code": 1}], "response": {"docs": RECORDS}}, indent=2),
        json.dumps({"a": RECORDS[0], "b": RECORDS[1]}, indent=2),
        json.dumps({key: [record.get(key) for record in RECORDS] for key in RECORDS[0]}, indent=2),
        json.dumps({key: {i: row.get(key) for i, row in enumerate(RECORDS)} for key in RECORDS[0]}, indent=2),
        "\n\n".join(map(json.dumps, RECORDS)),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
    ids=["array", "wrapped", "keyed", "lists", "pandas", "lines", "joined"],
)
def test_json_in_every_usual_shape(read, content, name):
    assert read(content, name).documents == DOCUMENTS


def test_a_wrapper_too_large_to_load_is_streamed(read, monkeypatch):
    monkeypatch.setattr(json_cursor, "_BLOCK_CHARS", 7)
    content = json.dumps(
        {"total": 123456, "data": {"items": [{"text": "word " * 1000}] * 500}, "more": [{"text": "z"}]}
    )
    assert read(content, "news.json", max_text_chars=5000).all("text") == ["word " * 1000] * 500 + ["z"]


def test_a_bad_line_costs_only_itself(read):
    result = read('{"title": "A"}\n{"title": \n7\n{"title": "B"}\n', "news.jsonl")
    assert result.all("title") == ["A", "B"]
    assert [rejection.place for rejection in result.rejections] == ["news.jsonl, line 2", "news.jsonl, line 3"]


def test_a_cut_off_array_is_refused_with_its_line(read):
    assert "line 10" in read(json.dumps(RECORDS, indent=1)[:-25], "news.json").refusal.detail


def test_awkward_json_values_become_storable(read):
    line = r'{"id": 17.0, "title": "a\u0000b\ud83d", "n": NaN, "big": 1%s, "x": {"k\u0000": [NaN]}}' % ("0" * 29)
    (document,) = read(line, "news.jsonl").documents
    assert (document.external_id, document.title) == ("17", "ab\ufffd")
    assert orjson.loads(orjson.dumps(document.fields)) == {"big": "1" + "0" * 29, "x": {"k": [None]}}


def test_names_are_taken_from_structures(read):
    record = {"title": "A", "source": {"id": 4, "name": "Post"}, "authors": [{"name": "Ann Lee"}]}
    (document,) = read(json.dumps([record]), "news.json").documents
    assert (document.source, document.authors) == ("Post", ("Ann Lee",))
    assert document.fields == {"source": record["source"]}


def test_every_sheet_with_articles_is_read(read, tmp_path):
    workbook(
        tmp_path / "news.xlsx",
        Notes=[["About"], ["Collected for the weekly briefing"]],
        March=[["March"], ["id", "title", "date", "time", "share"], [17, "A", date(2024, 3, 5), time(16, 57), 1 / 7e3]],
        Empty=[],
        April=[["headline", "date"], [1984, date(2024, 4, 1)], ["C", "02.04.2024"], [None, "x"]],
    )
    result = read(name="news.xlsx")
    assert result.all("published") == [datetime(2024, 3, 5, 16, 57, tzinfo=UTC), date(2024, 4, 1), date(2024, 4, 2)]
    assert (result.all("title"), result.documents[0].external_id) == (["A", "1984", "C"], "17")
    assert result.documents[0].fields["share"] == pytest.approx(1 / 7e3, rel=1e-14, abs=0)
    assert [rejection.place for rejection in result.rejections] == ["news.xlsx/April, row 5"]


def test_one_ambiguous_sheet_holds_back_the_workbook(read, tmp_path):
    workbook(tmp_path / "news.xlsx", A=[["title"], ["A"]], B=[["title", "date"], ["B", "01/02/2024"]])
    assert read(name="news.xlsx").refusal.reason == "ambiguous day order"


def test_a_sheet_that_spans_billions_of_cells_is_refused(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "news.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "title")
        sheet.write("XFD1048576", "x")
    assert read(name="news.xlsx").refusal.reason == "sheet too large"


def test_parquet_types_become_json_values(read, tmp_path):
    columns = {
        "title": [b"A"],
        "date": pa.array([1709632800_000_000_001], pa.timestamp("ns", "Asia/Tokyo")),
        "tags": [["x", "y"]],
        "price": [Decimal("1.50")],
        "gap": [float("nan")],
        "seen": [date(2024, 1, 2)],
        "counts": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
    }
    pq.write_table(pa.table(columns), tmp_path / "news.parquet")
    (document,) = read(name="news.parquet").documents
    assert (document.title, document.tags) == ("A", ("x", "y"))
    assert document.published.isoformat() == "2024-03-05T19:00:00+09:00"
    assert document.fields == {"price": 1.5, "seen": "2024-01-02", "counts": {"a": 1}}


def test_a_text_file_is_one_document_unless_it_is_a_table(read):
    assert read(f"Мост\r\n\r\n{STORY}\r\n".encode("cp1251"), "a.txt").documents == [
        Document("Мост", f"Мост\n\n{STORY}", fields={"file": "a.txt"})
    ]
    assert read("title\ttext\nA\ta\nB\tb\n".encode("utf-16"), "b.txt").all("title") == ["A", "B"]
    assert read("x" * 11, "c.txt", max_text_chars=10).refusal.reason == "text too long"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "koi8-r", "cp866"])
def test_a_page_is_decoded_without_being_told_how(read, encoding):
    (document,) = read(PAGE.encode(encoding), "a.html").documents
    assert (document.title, document.text, document.language) == ("Мост", STORY, "ru")


def test_a_page_can_be_read_in_a_named_encoding(read):
    assert read(PAGE.replace("Мост", "Көпір").encode("kz1048"), "a.html", encoding="kz1048").all("title") == ["Көпір"]


def test_word_paragraphs_and_tables_are_read_in_order(read, tmp_path):
    file = docx.Document()
    file.add_heading("Мост")
    file.add_table(1, 1).cell(0, 0).text = "В таблице."
    file.add_paragraph(STORY)
    file.save(tmp_path / "a.docx")
    assert read(name="a.docx").documents == [Document("Мост", f"Мост\nВ таблице.\n{STORY}", fields={"file": "a.docx"})]


def test_a_pdf_needs_a_text_layer(read):
    (document,) = read(pdf(b"BT /F 12 Tf 50 700 Td (Bridge) Tj 0 -20 Td (It opened.) Tj ET"), "a.pdf").documents
    assert (document.title, document.text) == ("Bridge", "Bridge\nIt opened.")
    assert read(pdf(b""), "scan.pdf").refusal.reason == "no text layer"


def test_a_web_archive_gives_its_pages_and_no_crawl_date(read):
    zipped = "Content-Type: text/html; charset=koi8-r\r\nContent-Encoding: gzip"
    records = [
        response(gzip.compress(PAGE.encode("koi8-r")), headers=zipped),
        response(PAGE.encode(), status="404 Not Found"),
        response(b"\x89PNG", headers="Content-Type: image/png"),
        response(gzip.compress(b" " * 100_000), headers=zipped),
        warc_record("conversion", "text/plain", STORY.encode()),
    ]
    result = read(b"".join(map(gzip.compress, records)), "a.warc.gz", max_page_bytes=50_000)
    assert result.all("text") == [STORY, STORY]
    assert (result.all("source"), result.all("published")) == (["example.org"] * 2, [None] * 2)
    assert [(item.place, item.reason) for item in result.rejections] == [("a.warc.gz, record 4", "page too large")]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_off_web_archive_keeps_only_whole_pages(read, pack):
    picture = response(bytes(300_000), headers="Content-Type: image/png")
    result = read(pack(picture + response(PAGE.encode())) + pack(response(PAGE.encode()))[:-60], "a.warc")
    assert result.all("text") == [STORY]
    assert result.rejections
    assert not any(rejection.whole_file for rejection in result.rejections)
