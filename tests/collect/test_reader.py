import gzip
import io
import zipfile

import pytest

from newsglass.collect.files import reader, sections
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.reader import preview, read_paths
from newsglass.errors import InputError


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_a_folder_is_read_in_order_and_a_bad_file_stops_nothing(read, tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    files = {
        "z.csv.gz": gzip.compress(b"id,title\n1,D\n"),
        "sub/a.zip": zipped({"c.zip": zipped({"c.csv": "id,title\n1,C\n"}), "b.csv": "title\nB\n", "__MACOSX/b": "x"}),
        "a.csv": b"id,title\n1,A\n",
        "b.png": b"\x89PNG",
        ".hidden.csv": b"title\nX\n",
        "~$lock.xlsx": b"x",
    }
    for name, data in files.items():
        (tmp_path / "in" / name).write_bytes(data)
    result = read(name="in")
    assert result.all("title") == ["A", "B", "C", "D"]
    assert [batch.file for batch in result.batches][2:4] == ["in/sub/a.zip/b.csv", "in/sub/a.zip/c.zip/c.csv"]
    assert [(item.place, item.whole_file) for item in result.rejections] == [("in/b.png", True)]
    done = [batch.done for batch in result.batches]
    assert done == sorted(set(done))
    assert done[-1] == pytest.approx(1)


def test_a_missing_path_is_refused_before_anything_is_read(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv does not exist"):
        read_paths([tmp_path, tmp_path / "gone.csv"], ReadOptions())


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.csv", b"", "empty file"),
        ("a.csv", b"title,text\n", "empty file"),
        ("a.csv", b"x,y\n1,2\n", "no text column"),
        ("a.csv", b"<!DOCTYPE html><p>Sign in", "unsupported format"),
        ("a.csv.gz", gzip.compress(b"title\n" + b"A\n" * 9000)[:-20], "damaged file"),
        ("a.json", b"[]", "empty file"),
        ("a.json", b"[" * 100_000, "damaged file"),
        ("a.xlsx", b"title\nA\n", "damaged file"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<"}), "damaged file"),
        ("a.docx", zipped({"word/document.xml": "<"}), "damaged file"),
        ("a.parquet", b"PAR1 and no more", "damaged file"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged file"),
        ("a.zip", zipped({"a.csv": "title\nA\n"})[:-30], "damaged file"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})}), "nested too deep"),
        ("a.csv.gz", gzip.compress(b"title\n" + b"A" * 3_000_000), "unpacks too large"),
        ("a.zip", zipped({"a.txt": "A" * 3_000_000}), "unpacks too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_named_with_its_cause(read, name, content, reason):
    refusal = read(content, name, max_page_bytes=10_000).refusal
    assert (refusal.reason, refusal.detail[: len(name)]) == (reason, name)


def test_an_empty_folder_is_reported(read):
    assert read(name="").refusal.reason == "empty folder"


def test_batches_of_long_documents_are_small(read, monkeypatch):
    monkeypatch.setattr(reader, "BATCH_CHARS", 1000)
    assert [len(batch.documents) for batch in read("text\n" + ("x" * 600 + "\n") * 5).batches] == [2, 2, 1]


def test_a_preview_reads_only_the_beginning(tmp_path, monkeypatch):
    monkeypatch.setattr(sections, "_PREVIEW_CHARS", 1)
    (tmp_path / "a.csv").write_bytes(b"headline,n\n" + b"A,1\n" * 200_000 + b"\xff")
    shown = preview(tmp_path / "a.csv", ReadOptions())
    assert (shown.columns, shown.mapping.roles, shown.problem) == (("headline", "n"), {"title": "headline"}, None)
    assert len(shown.documents) == 5


def test_a_preview_with_a_problem_still_shows_the_mapping(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"title,date\nA,01/02/2024\n")
    shown = preview(tmp_path / "a.csv", ReadOptions())
    assert (shown.columns, shown.mapping.roles["published"]) == (("title", "date"), "date")
    assert "--day-first" in shown.problem
    assert preview(tmp_path / "a.csv", ReadOptions(day_first=True)).problem is None


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Экономика/1.txt", "cp866"), ("スポーツ/1.txt", "cp932"), ("Мир/1.txt", "utf-8"), ("März/1.txt", "cp437")],
)
def test_names_in_a_zip_are_read_as_the_system_that_made_it_wrote_them(read, name, encoding):
    written = name.encode(encoding)
    content = zipped({"#" * len(written): "Some text."}).replace(b"#" * len(written), written)
    assert read(content, "a.zip").batches[0].file == f"a.zip/{name}"
