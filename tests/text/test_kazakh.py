import pytest

from newsglass.text.kazakh.cuts import cuts
from newsglass.text.language import detect_each, detect_languages
from newsglass.text.lexicon import describe_forms, fold


def read(form):
    return describe_forms([form], "kk").row(0, named=True)


@pytest.mark.parametrize(
    ("lemma", "forms"),
    [
        ("мектеп", "мектеп мектептерде мектебі мектебіміздің Мектепке мектептегі"),
        ("кітап", "кітабы кітаптарымыздан"),
        ("халық", "халқы халыққа"),
        ("орын", "орны орындарда"),
        ("Тоқаев", "Тоқаев Тоқаевтың Тоқаевқа"),
        ("Алматы", "Алматы Алматыда Алматының"),
        ("банк", "банктер банкке"),
        ("оқу", "оқиды оқыған оқымады"),
        ("жою", "жояды жойылды"),
    ],
)
def test_the_forms_of_a_word_share_its_lemma(lemma, forms):
    assert {read(form)["lemma"] for form in forms.split()} == {lemma}


def test_a_suffix_must_agree_with_its_stem():
    assert "қала" in {cut.stem for cut in cuts("қалалар")}
    assert "қала" not in {cut.stem for cut in cuts("қалалер") + cuts("қалатар")}


@pytest.mark.parametrize(("name", "form"), [("Газа", "Газада"), ("Зұлпыхар", "Зұлпыхардың"), ("Мбаппе", "Мбаппеге")])
def test_a_new_name_finds_its_cases(name, form):
    assert set(read(name)["keys"]) & set(read(form)["keys"])


def test_auxiliaries_postpositions_and_loose_suffixes_are_stop_words():
    assert {read(form)["kind"] for form in ["болғандықтан", "туралы", "олардың", "айтты", "тың"]} == {"stop"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("бiлiм", "білім"), ("Aстaнa", "астана"), ("əлем", "әлем"), ("iPhoneға", "iphoneға"), ("ace", "ace")],
)
def test_latin_look_alikes_are_folded_only_inside_cyrillic_words(typed, meant):
    assert fold(typed) == meant


@pytest.mark.parametrize("corpus", [{}, {"ru": 50_000}, {"kk": 50_000}])
def test_headlines_are_told_from_russian(corpus):
    headlines = {
        "Астанада жол апаты болды": "kk",
        "Президент министрлердi қабылдады": "kk",
        "Новый глава «Қазақстан темір жолы»": "ru",
        "Тоқаев принял министра": "ru",
    }
    assert detect_languages(list(headlines), corpus) == detect_each(list(headlines)) == list(headlines.values())


def test_a_search_finds_the_other_forms(workspace, add):
    texts = ["Ауылда жаңа мектеп ашылды.", "Мектептерде сабақ басталды.", "Қалада жаңа көпiр салынды."]
    add(workspace, [{"text": text} for text in texts])
    workspace.analyze()
    assert [workspace.select(query).count() for query in ("мектептерде", "мектеп", "көпірлер")] == [2, 2, 1]
