import pytest

import newsglass


def words(text, language):
    found = newsglass.annotate(text, language, only="lemmas")["lemmas"]
    return {text[word.pop("start") : word.pop("end")]: tuple(word.values()) for word in found}


def test_russian_case_follows_prepositions_and_agreement():
    found = words("Он подошёл к новой школе, а в старой больнице ждали.", "ru")
    assert found["школе"] == ("школа", "noun", "feminine", "singular", "dative")
    assert found["новой"] == ("новый", "adjective", "feminine", "singular", "dative")
    assert found["больнице"][-1] == "prepositional"
    assert found["подошёл"] == ("подойти", "verb", "masculine", "singular", None)


def test_kazakh_suffixes_give_number_and_case():
    found = words("Балалар мектептерде оқыды.", "kk")
    assert found["мектептерде"] == ("мектеп", "noun", None, "plural", "locative")
    assert found["оқыды"] == ("оқы", "verb", None, None, None)


def test_japanese_has_parts_of_speech():
    found = words("猫が魚を食べた。", "ja")
    assert [found[form][:2] for form in ("猫", "が", "食べ")] == [
        ("猫", "noun"),
        ("が", "particle"),
        ("食べる", "verb"),
    ]


def test_what_a_dictionary_lacks_is_null():
    assert words("Häuser!", "de") == {"Häuser": ("Haus", None, None, None, None)}


@pytest.mark.parametrize(
    ("text", "lemma"), [("a meeting", "meeting"), ("is writing", "write"), ("very tired", "tired"), ("we fixed", "fix")]
)
def test_english_lemmas_heed_the_word_before(text, lemma):
    assert words(text, "en")[text.split()[-1]][0] == lemma


@pytest.mark.parametrize("text", ["", " ", "…", "\ud800 \0"])
def test_a_text_without_words_has_no_language_and_no_lemmas(text):
    assert newsglass.annotate(text).items() >= {"language": None, "lemmas": []}.items()


def test_several_texts_give_the_rows_that_each_gives_alone():
    texts = ["Rain fell on the towns of Texas.", "", "Дожди прошли в Алматы."]
    assert newsglass.annotate(iter(texts)) == list(map(newsglass.annotate, texts))
