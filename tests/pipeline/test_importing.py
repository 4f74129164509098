import pytest

import newsglass
from tests.corpus import articles

ROW = {"id": 1, "title": "Dam", "text": "It held.", "url": "https://a.example/1", "published": "2024-03-01T12:00Z"}


def test_the_same_file_twice_adds_nothing(workspace, add):
    assert add(workspace, articles(10)).added == 10
    again = add(workspace, articles(12))
    assert (again.added, again.known, again.rejected) == (2, 10, 0)


@pytest.mark.parametrize(
    "change",
    [
        {"title": "Dams"},
        {"text": "It broke."},
        {"url": "https://a.example/2"},
        {"published": "2024-03-01"},
        {"source": "B"},
    ],
)
def test_a_row_that_differs_in_any_of_the_five_is_new(workspace, add, change):
    add(workspace, [ROW])
    assert add(workspace, [ROW | change]).added == 1


def test_the_same_instant_in_another_zone_is_known(workspace, add):
    add(workspace, [ROW])
    assert add(workspace, [ROW | {"id": 2, "published": "2024-03-01T17:00+05:00"}]).known == 1


def test_a_bad_row_is_counted_and_placed_while_the_rest_go_in(workspace, tmp_path):
    file = tmp_path / "rows.jsonl"
    file.write_text('{"title": "One"}\n{broken\n{"title": "Two"}\n')
    summary = workspace.import_files(file)
    assert (summary.added, summary.undated, summary.rejected) == (2, 2, 1)
    assert "rows.jsonl, line 2" in str(summary)


def test_a_wholly_unusable_file_is_an_error_that_creates_no_corpus(workspace, tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 not a workbook")
    with pytest.raises(newsglass.InputError, match=r"broken\.xlsx"):
        workspace.import_files(tmp_path / "broken.xlsx")
    assert workspace.corpora() == []
    assert workspace.status().jobs[0].state == "failed"


@pytest.mark.parametrize("ending", ["jsonl", "csv", "xlsx", "parquet"])
def test_an_export_imports_back_without_loss(analysed, add, tmp_path, ending):
    add(analysed, [{"title": "=SUM(A1)", "text": 'Two\nlines, "quoted"', "published": "2024-05-01", "code": "007"}])
    analysed.analyze()
    file = tmp_path / f"export.{ending}"
    assert analysed.select().export("documents", file) == 121
    assert analysed.import_files(file).known == 121
    copy = analysed.switch("copy")
    copy.import_files(file)

    def records(news):
        derived = dict.fromkeys(["id", "topics", "entities", "places", "scores", "story", "reprint_of", "categories"])
        return [document | derived for document in news.select().documents()]

    assert records(copy) == records(analysed)
