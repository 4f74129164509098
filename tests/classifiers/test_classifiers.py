import json
import shutil

import polars as pl
import pytest

import newsglass
from newsglass import InputError, NewsglassError
from tests.corpus import articles, page_of, write_jsonl

FLOOD = "The river broke the dam, and rescuers took the village to the bridge by boat."


def test_a_text_gets_its_class_and_one_with_nothing_to_go_by_is_unknown(subjects):
    verdict = subjects.classify(FLOOD)
    assert (verdict.label, verdict.labels, verdict.unknown) == ("floods", ("floods",), False)
    assert sum(verdict.probabilities.values()) == pytest.approx(1, abs=0.001)
    for text in ("", " … ", "\udc80", "Паводок затопил село, спасатели вывезли жителей", "Whatever else happened"):
        verdict = subjects.classify(text)
        assert (verdict.unknown, verdict.labels) == (True, ())
        assert verdict.label in subjects.card.labels


def test_the_threshold_survives_training_again(workspace, subjects, table):
    workspace.classifiers.change("Subjects", threshold=1)
    card = workspace.classifiers.train("SUBJECTS", table, label="authors", seconds=0)
    assert (card.id, card.name, card.labels) == (subjects.card.id, "subjects", ["Desk 1", "Desk 2"])
    assert workspace.classifiers.load("subjects").classify(FLOOD).unknown
    assert [file.name for file in (workspace.home / "models").iterdir()] == [card.file]


def test_a_page_is_judged_by_its_content_and_not_by_its_teasers(subjects):
    page = page_of(articles(1, subjects=["space"])[0], articles(6, subjects=["banks"]))
    assert subjects.classify_page(page).label == subjects.classify_page(page.encode("utf-16")).label == "space"
    assert subjects.classify(page).label == "banks"
    assert subjects.classify_page("").unknown


def test_the_commands_train_show_and_predict_in_the_inputs_order(workspace, tmp_path, printed):
    rows = [{"review": row["text"], "Kind": row["subject"], "date": "01/02/2024"} for row in articles(40, "ru")]
    (tmp_path / "rows.csv").write_bytes(pl.DataFrame(rows).write_csv(separator=";").encode("cp1251"))
    assert "4 classes from 40" in printed("classify", "train", "ru", tmp_path / "rows.csv", "--label", "kind")
    assert "naive Bayes" in printed("classify", "show", "ru")
    texts = write_jsonl(tmp_path / "new.jsonl", [{"text": t} for t in ("Ракеты и спутники", "", "Вратари и голы")])
    found = list(map(json.loads, printed("classify", "predict", "ru", texts).splitlines()))
    assert [(row["labels"], "error" in row) for row in found] == [(["space"], False), ([], True), (["football"], False)]
    printed("classify", "remove", "ru", "--yes")
    assert printed("classify", "list") == ""
    assert not list((workspace.home / "models").iterdir())


def test_folders_of_pages_are_classes_and_structure_tells_what_words_cannot(workspace, tmp_path):
    layouts = {"plain": "<p>{}</p>", "gallery": '<p>{}</p><img src="a.png"><img src="b.png"><img src="c.png">'}
    for name, layout in layouts.items():
        (folder := tmp_path / "pages" / name / "2024").mkdir(parents=True)
        for row in articles(24, start=100 * len(name)):
            (folder / f"{row['id']}.html").write_text(page_of(row, layout=layout), encoding="utf-8")
    archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path, "pages")
    words = workspace.classifiers.train("words", archive, seconds=0)
    both = workspace.classifiers.train("both", tmp_path / "pages", features=["words", "structure"], seconds=0)
    assert words.labels == both.labels == ["gallery", "plain"]
    assert words.evaluation.score < 0.75 < both.evaluation.score
    pages = {name: page_of(articles(1)[0], layout=layout) for name, layout in layouts.items()}
    assert all(workspace.classifiers.load("both").classify_page(page).label == name for name, page in pages.items())


@pytest.mark.parametrize(("joined", "separator"), [(list, None), ("; ".join, None), (",".join, ",")])
def test_texts_get_several_labels_where_the_examples_have_them(workspace, tmp_path, joined, separator):
    rows = [
        {"text": f"{a['text']} {b['text']}", "about": joined(sorted({a["subject"], b["subject"]}))}
        for a, b in zip(articles(60), articles(60, start=90, subjects=["floods", "banks", "space"]), strict=True)
    ]
    file = write_jsonl(tmp_path / "rows.jsonl", rows)
    assert workspace.classifiers.train("m", file, label="about", separator=separator, seconds=0).evaluation.several
    flood, football = (row["text"] for row in articles(2, start=900))
    classifier = workspace.classifiers.load("m")
    assert set(classifier.classify(f"{flood} {football}").labels) == {"floods", "football"}
    assert classifier.classify(flood).labels == ("floods",)


def test_what_is_left_out_is_told(workspace, tmp_path):
    rows = [{"text": row["text"], "label": row["subject"]} for row in articles(8, subjects=["banks", "space"])]
    odd = [rows[0], {"text": "Alone", "label": "rare"}, {"text": "Bare"}, {"text": "", "label": "banks"}]
    odd += [{"text": "Loans", "label": " Ｂanks."}]
    card = workspace.classifiers.train("c", write_jsonl(tmp_path / "rows.jsonl", rows + odd), label="label", seconds=0)
    assert (card.labels, card.evaluation.examples, card.evaluation.several) == (["banks", "space"], 9, False)
    assert [note.split()[0] for note in card.notes] == ["Texts", "Rows", "Repeated", "Classes"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "topic"}, 'has no column "topic". Its columns are'),
        ({"label": None}, "Name the column of labels"),
        ({"label": "title"}, "is read as the title"),
        ({"label": "views"}, "needs two classes"),
        ({"features": ["title"]}, "include words or embeddings"),
        ({"features": ["words", "structure"]}, "Only HTML pages"),
        ({"threshold": 50}, "from 0 to 1"),
        ({"seconds": float("nan")}, "time budget"),
    ],
)
def test_unusable_training_is_explained_and_stores_nothing(workspace, table, options, message):
    with pytest.raises(InputError, match=message):
        workspace.classifiers.train("c", table, **{"label": "subject"} | options)
    assert (workspace.classifiers.all(), workspace.corpora()) == ([], [])


def test_an_applied_classifier_labels_the_corpus_and_what_is_added_to_it(analysed, add, printed):
    early = analysed.select(until="2024-03-20")
    card = analysed.classifiers.train("subjects", label="subject", selection=early, seconds=0)
    assert card.evaluation.examples == early.count() == 60
    assert analysed.select().facet("category").is_empty()
    analysed.classifiers.change("subjects", applied=True)
    add(analysed, [{"text": FLOOD}, {"text": "Совсем другое дело"}])
    analysed.analyze()
    counts = dict(analysed.select().facet("category").select("value", "documents").iter_rows())
    assert (counts["subjects:floods"], counts["subjects:space"], counts["subjects:unknown"]) == (31, 30, 1)
    assert printed("search", "--count", "--category", "Space", "--category", "subjects:unknown") == "31\n"
    *_, last = analysed.select(category="subjects:floods").documents()
    confidence = analysed.classifiers.load("subjects").classify(FLOOD).confidence
    assert last["categories"] == [{"classifier": "subjects", "label": "floods", "confidence": confidence}]
    for ending, read in {"csv": pl.read_csv, "parquet": pl.read_parquet}.items():
        analysed.select(category="space").export("documents", file := analysed.home.parent / f"space.{ending}")
        assert "space" in str(read(file)["categories"].to_list()[0])
    analysed.classifiers.remove("subjects")
    assert analysed.select().facet("category").is_empty()


def test_a_damaged_classifier_is_reported_and_comes_back_from_a_backup(analysed, tmp_path):
    card = analysed.classifiers.train("subjects", label="subject", seconds=0)
    analysed.classifiers.change("subjects", applied=True, threshold=0.3)
    verdict = analysed.classifiers.load("subjects").classify(FLOOD)
    analysed.backup(tmp_path / "backup.zip")
    (analysed.home / "models" / card.file).write_bytes(b"lost")
    with pytest.raises(NewsglassError, match="missing or damaged"):
        analysed.classifiers.load("subjects")
    assert analysed.analyze().documents == 120
    assert ["“subjects” is missing or damaged" in problem for problem in analysed.check()] == [True]
    analysed.close()
    with newsglass.open(tmp_path / "restored") as news:
        news.restore(tmp_path / "backup.zip")
        assert news.classifiers.load("subjects").classify(FLOOD) == verdict
        assert (news.classifiers.get("subjects").threshold, news.select(category="banks").count()) == (0.3, 30)
