import json
import shutil
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import newsglass
from newsglass.errors import InputError, NotFoundError
from newsglass.ontology.interest import Interest
from newsglass.ontology.matching import Matcher
from newsglass.ontology.outline import read_outline
from tests.corpus import write_jsonl

BIATHLON = "biathlon, биатлон@ru\n  race\n    sprint (biathlon)\n    pursuit, pursuit race\n  shooting range\n"
TEXTS = {
    "general": "The long race was held today in the hills.",
    "specific": "The long sprints were held today in the hills.",
    "phrase": "They met at the new shooting ranges in the hills.",
    "apart": "The range of the shooting was not known in the hills.",
    "russian": "Сборная России по биатлону приехала в город на соревнования.",
    "pronoun": "Nobody knows who started the war in the hills.",
    "acronym": "The WHO warned about the region in the hills.",
    "related": "The regional press failed in the hills.",
    "german": "Das war ein langer Tag in den Bergen, und er ist nicht vorbei.",
}


@pytest.fixture(scope="module")
def sporting_home(tmp_path_factory, empty_home):
    folder = tmp_path_factory.mktemp("sporting")
    languages = {"russian": "ru", "german": "de"}
    rows = [{"id": key, "text": text, "language": languages.get(key, "en")} for key, text in TEXTS.items()]
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.import_files(write_jsonl(folder / "rows.jsonl", rows))
        news.analyze()
        news.ontologies.write("biathlon", BIATHLON)
        return news.home


@pytest.fixture
def news(tmp_path, sporting_home):
    with newsglass.open(shutil.copytree(sporting_home, tmp_path / "home")) as opened:
        yield opened


def found(news, ontology="biathlon", sort="relevance", **filters):
    return {hit.external_id: hit.concepts for hit in news.select(ontology=ontology, **filters).hits(sort=sort)}


@pytest.mark.parametrize("sort", ["relevance", "cosine"])
def test_labels_match_in_any_form_and_the_specific_outrank_the_general(news, sort):
    hits = found(news, sort=sort)
    assert hits == {
        "specific": ("sprint (biathlon)",),
        "phrase": ("shooting range",),
        "general": ("race",),
        "russian": ("биатлон",),
    }
    assert list(hits).index("specific") < list(hits).index("general")


def test_a_score_is_bm25_times_the_weight(news):
    lengths = np.array([len(text.replace(",", " ,").split()) + 1 for text in TEXTS.values()])
    expected = np.log(1 + 8.5 / 1.5) * 2.5 / (1 + 1.5 * (0.25 + 0.75 * lengths[0] / lengths.mean())) * 2 / 4
    (hit,) = [hit for hit in news.select(ontology="biathlon").hits() if hit.external_id == "general"]
    assert hit.score == pytest.approx(expected)
    assert [part.text for part in hit.snippet if part.matched] == ["race"]


def test_stop_words_languages_and_related_words_select_nothing(news):
    news.ontologies.write("other", "WHO\nwar@en\nregional")
    assert found(news, "other") == {"acronym": ("WHO",), "pronoun": ("war",), "related": ("regional",)}


@given(st.lists(st.lists(st.sampled_from("ab.c"), max_size=8), min_size=1, max_size=4))
def test_counts_equal_those_of_a_plain_scan(runs):
    labels = [["alpha"], ["alpha beta", "beta"], ["alpha beta alpha"]]
    matcher = Matcher(read_outline("\n".join(map(", ".join, labels)), 10), ["en"])
    slots = dict(matcher.keys.select("key", "slot").iter_rows())
    ids = np.array(["ab.c".index(token) for run in runs for token in run], np.uint32)
    fillers = np.array([[0, slots["alpha"], 1], [1, slots["beta"], 1]])
    counts, _ = matcher.count(ids, np.cumsum([0, *map(len, runs)]), fillers, np.array([True, True, False, True]))
    for run, (one, pair, triple) in zip(runs, counts.toarray(), strict=True):
        words = "".join(run).replace("....", "c").replace(".", "")
        assert (one, pair) == (words.count("a"), words.count("b"))
        assert bool(triple) == ("aba" in words)


def test_the_tree_counts_each_document_once_in_a_branch(news):
    tree = news.select(ontology="biathlon", language="en").concepts()
    assert tree.select("label", "depth", "weight", "documents", "branch_documents").rows() == [
        ("biathlon", 0, 0.2, 0, 3),
        ("race", 1, 0.5, 1, 2),
        ("sprint (biathlon)", 2, 1, 1, 1),
        ("pursuit", 2, 1, 0, 0),
        ("shooting range", 1, 1, 1, 1),
    ]
    assert set(found(news, concept="race")) == {"general", "specific"}
    news.ontologies.write("cycle", "race\n  sprint\n    race\nknown")
    assert news.select(ontology="cycle").concepts()["branch_documents"].to_list() == [2, 2, 2]


def test_a_concept_stays_on_while_another_parent_is():
    ontology = read_outline("a\n  shared\n  own\nb\n  shared\n    leaf", 10)
    iris = [concept.iri for concept in ontology.concepts]
    assert Interest(ontology, {}, frozenset(iris[:1])).is_on.tolist() == [False, True, False, True, True]
    assert not Interest(ontology, {}, frozenset([iris[0], iris[3]])).is_on.any()


def test_adjustments_outlast_a_new_version_and_a_restore(news, tmp_path):
    ontologies = news.ontologies
    ontologies.weigh("Biathlon", "race", 9)
    ontologies.switch("biathlon", "shooting range", on=False)
    ontologies.accept("biathlon", ["regional", "race"], "race")
    ontologies.accept("biathlon", "WHO", "pursuit", synonyms=True)
    expected = found(news)
    assert next(iter(expected)) == "general"
    assert (expected["related"], expected["acronym"], "phrase" in expected) == (("regional",), ("pursuit",), False)
    with pytest.raises(InputError, match="already"):
        ontologies.write("biathlon", BIATHLON + "  relay")
    ontologies.write("biathlon", BIATHLON + "  relay", replace=True)
    news.backup(tmp_path / "backup")
    ontologies.remove("biathlon")
    news.restore(tmp_path / "backup", replace=True)
    assert found(news) == expected
    assert b'"regional"' in ontologies.skos("biathlon")
    ontologies.withdraw("biathlon", ["regional", "who"])
    ontologies.weigh("biathlon", "race", None)
    assert next(iter(found(news))) == "specific"


def test_bad_requests_are_refused(news, tmp_path):
    (file := tmp_path / "list.txt").write_text("race")
    assert list(found(news, file)) == ["general"]
    with pytest.raises(NotFoundError, match="no ontology"):
        news.select(ontology=str(file))
    for attempt in (
        lambda: news.select(concept="race"),
        lambda: news.select(ontology="biathlon", concept="curling"),
        lambda: news.select("race").hits(sort="cosine"),
        lambda: news.select(ontology=file).definition(),
        lambda: news.ontologies.weigh("biathlon", "race", float("nan")),
        lambda: news.ontologies.accept("biathlon", "?!"),
        lambda: news.ontologies.write(" ", "race"),
        lambda: news.ontologies.write("empty", "# nothing"),
    ):
        with pytest.raises(InputError):
            attempt()


def test_an_empty_corpus_has_a_tree_and_no_hits(workspace):
    workspace.ontologies.write("biathlon", BIATHLON)
    selection = workspace.select(ontology="biathlon")
    assert (selection.hits(sort="cosine"), len(selection.concepts()), len(selection.suggestions())) == ([], 5, 0)


def test_a_saved_selection_follows_its_ontology_and_new_documents(news, add):
    news.selections.save("sport", news.select(ontology="biathlon", concept="race"))
    assert news.select(saved="sport").count() == 2
    add(news, [{"id": "new", "text": "She won the pursuit race on Sunday.", "language": "en"}])
    news.analyze()
    news.ontologies.switch("biathlon", "sprint (biathlon)", on=False)
    assert found(news, None, saved="sport") == {"new": ("pursuit", "race"), "general": ("race",)}
    news.ontologies.write("other", "long")
    assert found(news, "other", saved="sport") == {"general": ("long",)}


def test_an_alert_rule_follows_an_ontology_and_keeps_it_from_being_removed(news, add):
    news.selections.save("sport", news.select(ontology="Biathlon"))
    news.alerts.add_rule("sport", saved="sport", kinds=["match"])
    today = datetime.now(UTC).isoformat()
    texts = {"Pursuit": "She won the pursuit race on Sunday.", "Bread": "The price of bread rose on Sunday."}
    add(news, [{"title": title, "text": text, "language": "en", "date": today} for title, text in texts.items()])
    news.analyze()
    assert [[found["title"] for found in alert.top] for alert in news.alerts.check()] == [["Pursuit"]]
    with pytest.raises(InputError, match="A saved selection uses"):
        news.ontologies.remove("biathlon")


def test_a_report_shows_the_concepts_of_its_own_selection(news, tmp_path):
    news.ontologies.write("another", "hills")
    news.selections.save("sport", news.select(ontology="biathlon"))
    news.reports.create("Sport", "sport", days=0)
    news.reports.add("Sport", "concepts")
    news.reports.write("Sport", tmp_path / "sport.html")
    assert "Concepts of biathlon" in (tmp_path / "sport.html").read_text("utf-8")


def test_the_commands_suggest_accept_and_search(analysed, tmp_path, printed):
    (file := tmp_path / "space.txt").write_text("space\n  rocket\n  orbit")

    def run(*arguments):
        return printed(*arguments).splitlines()

    before = int(run("search", "--ontology", file, "--count")[0])
    assert run("ontology", "add", file) == ["space: 3 concepts"]
    terms = [
        json.loads(line)["term"] for line in run("ontology", "suggest", "space", "--json", "--accept", "--limit", 5)
    ]
    assert len(terms) == 5
    assert not {"rocket", "orbit"} & set(terms)
    hits = [json.loads(line) for line in run("search", "--ontology", "space", "--json", "--limit", 99)]
    assert before <= len(hits) == analysed.select(ontology="space", tag="space").count() == 30
    assert set(terms) < {concept for hit in hits for concept in hit["concepts"]}
    run("ontology", "switch", "space", "orbit", "off")
    assert run("ontology", "tree", "space")[3].split()[::3] == ["off", "orbit"]
