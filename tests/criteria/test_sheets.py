import json

import pytest

from newsglass.errors import InputError
from tests.corpus import articles


@pytest.fixture
def sheet(tmp_path, topics):
    def write(text, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.format(**topics).encode(encoding))
        return tmp_path / "sheet.csv"

    return write


def values(criteria, name="mood"):
    return [rating.value for rating in criteria.ratings(name)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("topic,value\n{floods},-0.5\n{space},1\n", "utf-8"),
        ("My ratings\r\n\r\nTopic;Name;Value\r\n{floods};a;-0,5\r\n{banks};b;\r\n{space};c;+1\r\n", "utf-8-sig"),
        ("Тема\tОценка\n{floods}\t−0,500\n{space}.0\t1,0\n", "utf-16"),
        ("{floods},-.5\n{space},1", "utf-8"),
    ],
)
def test_a_sheet_is_read_however_it_was_saved(criteria, sheet, text, encoding):
    assert criteria.load_ratings("mood", sheet(text, encoding)).rejections == ()
    assert values(criteria) == [-0.5, 1]


def test_bad_rows_are_reported_and_the_others_count(criteria, sheet):
    loaded = criteria.load_ratings(
        "mood", sheet("topic,value\n999,1\n{floods},high\n{space},1\n{banks},0\n{banks},1\n")
    )
    assert [(r.place[-5:], r.reason) for r in loaded.rejections] == [
        ("row 2", "unknown"),
        ("row 3", "not a number"),
        ("row 5", "given twice"),
        ("row 6", "given twice"),
    ]
    assert values(criteria) == [1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("topic,value\n{floods},1\n{space},4\n", "row 3: 4 is outside"), ("a,b\n1,1\n", "topic and value"), ("", "empty")],
)
def test_an_unusable_sheet_creates_nothing(analysed, sheet, text, cause):
    with pytest.raises(InputError, match=cause):
        analysed.criteria.load_ratings("new", sheet(text))
    assert analysed.criteria.all() == []


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl", "parquet"])
def test_an_export_of_ratings_loads_back(analysed, criteria, sheet, tmp_path, format):
    criteria.load_ratings("mood", sheet("topic,value,expert\n{floods},-0.5,=ann\n{floods},1,bo\n"))
    criteria.load_ratings("other", sheet("topic,value\n{space},1\n"))
    before = criteria.ratings("mood")
    analysed.select().export("ratings", tmp_path / f"ratings.{format}")
    criteria.delete("mood")
    criteria.load_ratings("mood", tmp_path / f"ratings.{format}")
    assert criteria.ratings("mood") == before


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("word,weight\nwin,4\nbad luck,-2\n", {"win": 1, "bad luck": -0.5}),
        ("win;0,5\nloss;-1\n", {"win": 0.5, "loss": -1}),
        ("win\nbad luck\nprize\n", {"win": 1, "bad luck": 1, "prize": 1}),
        ("title,0.5\nloss,-1\n", {"title": 0.5, "loss": -1}),
        ("Word,Polarity\nwin,1\nloss,-1\n", {"win": 1, "loss": -1}),
    ],
)
def test_a_word_list_needs_neither_header_nor_weights(criteria, sheet, text, words):
    criteria.load_words("mood", sheet(text))
    assert criteria.words("mood") == words


def test_weights_under_an_unknown_heading_are_not_taken_for_ones(criteria, sheet):
    with pytest.raises(InputError, match="Name one of them weight"):
        criteria.load_words("mood", sheet("word,mean\nwin,1\nloss,-1\n"))


def test_a_word_without_its_weight_is_reported(criteria, sheet):
    loaded = criteria.load_words("mood", sheet("word,weight\nwin,1\nloss,\n"))
    assert [rejection.reason for rejection in loaded.rejections] == ["no weight"]


def test_a_topic_can_go_by_its_name(analysed, criteria, sheet, topics):
    analysed.rename_topic(topics["space"], "Space")
    criteria.load_ratings("mood", sheet("topic,value\nspace,1\n"))
    assert [rating.topic for rating in criteria.ratings("mood")] == [topics["space"]]


def test_the_imported_files_ids_are_not_mistaken_for_ours(analysed, criteria, sheet, add):
    add(analysed, [row | {"id": "7"} for row in articles(1, start=200)])
    analysed.analyze()
    with pytest.raises(InputError, match="Name the column external_id"):
        criteria.load_labels("mood", sheet("id,value\n7,1\n"))
    criteria.load_labels("mood", sheet("external_id,value\n7,1\n"))
    criteria.load_labels("mood", sheet("id,external_id,value\n7,x,-1\n"))
    assert [analysed.document(id_)["scores"]["mood"] for id_ in (121, 7)] == [1, -1]


def test_exported_labels_load_back_for_their_own_purpose(analysed, criteria, tmp_path):
    analysed.as_expert("ann").criteria.label("mood", {1: 1}, "validation")
    analysed.as_expert("ann").criteria.label("mood", {2: -1})
    file = tmp_path / "labels.csv"
    assert analysed.as_expert("bo").select().export("labels", file) == 0
    assert analysed.select().export("labels", file) == 2
    criteria.dismiss("mood", "ann")
    assert criteria.validation("mood").labelled == 0
    assert [criteria.load_labels("mood", file, purpose).count for purpose in ("correction", "validation")] == [1, 1]
    assert [analysed.document(id_)["scores"]["mood"] for id_ in (1, 2)] == [None, -1]


def test_the_commands_rate_filter_and_report(analysed, sheet, command, first):
    assert command("rate", "mood", sheet("topic,value\n{floods},-1\n{space},1\n")).stdout.startswith("2 ratings")
    labels = sheet(f"document,value\n{first('banks')['id']},-0.5\n")
    assert command("criteria", "labels", "mood", labels).returncode == 0
    assert command("search", "--score", "mood<0", "--count").stdout == "31\n"
    rows = map(json.loads, command("scores", "mood", "--by", "tag", "--json").stdout.splitlines())
    assert [(row["value"], row["score"]) for row in rows][:3] == [("space", 1), ("banks", -0.5), ("floods", -1)]
    assert command("criteria", "list").stdout == "mood: two-sided; 2 of 4 topics rated\n"
