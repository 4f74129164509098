import pytest
from hypothesis import given
from hypothesis import strategies as st

import newsglass
from newsglass.text.entities.finding import find_entities


def named(text, language):
    return [(mention.name, mention.type) for mention in find_entities([text], language)[0]]


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        (
            "ru",
            "Глава компании «Газпром» Алексей Миллер прилетел в Новосибирск.",
            [("Газпром", "ORG"), ("Алексей Миллер", "PER"), ("Новосибирск", "LOC")],
        ),
        (
            "kk",
            "Қасым-Жомарт Тоқаев Шымкентте «Қазақтелеком» компаниясының басшысымен кездесті.",
            [("Қасым-Жомарт Тоқаев", "PER"), ("Шымкентте", "LOC"), ("Қазақтелеком", "ORG")],
        ),
        (
            "en",
            "Mr Peter Hollis told the World Health Organization that Kenya's clinics were ready.",
            [("Peter Hollis", "PER"), ("World Health Organization", "ORG"), ("Kenya", "LOC")],
        ),
        (
            "de",
            "Die Ministerin Karin Brandner besuchte am Montag ein Werk von Siemens in Erlangen.",
            [("Karin Brandner", "PER"), ("Siemens", "ORG"), ("Erlangen", "LOC")],
        ),
        (
            "ja",
            "トヨタ自動車の佐藤健一社長は、大阪府で記者会見を開いた。",
            [("トヨタ自動車", "ORG"), ("佐藤健一", "PER"), ("大阪府", "LOC")],
        ),
    ],
)
def test_finds_people_organisations_and_places(language, text, names):
    assert named(text, language) == names


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        ("en", "Angela Merkel Urges Calm as Floods Hit Poland", [("Angela Merkel", "PER"), ("Poland", "LOC")]),
        ("en", "ANGELA MERKEL ARRIVES IN POLAND", [("ANGELA MERKEL", "PER"), ("POLAND", "LOC")]),
        ("ru", "СЕРГЕЙ ЛАВРОВ ПРИБЫЛ В КАЗАХСТАН", [("СЕРГЕЙ ЛАВРОВ", "PER"), ("КАЗАХСТАН", "LOC")]),
        ("ru", "Снег выпал в Казани.Об этом сообщил Иван Петров.", [("Казани", "LOC"), ("Иван Петров", "PER")]),
        ("ru", "Поезд прибыл в Мос\u00adкву вчера.", [("Мос\u00adкву", "LOC")]),
        ("ru", "Об этом заявили в МИД Казахстана.", [("МИД Казахстана", "ORG")]),
        ("ru", "Снег выпал в Петербурге и Ленобласти.", [("Петербурге", "LOC"), ("Ленобласти", "LOC")]),
        ("ru", "Выборы прошли в Боснии и Герцеговине.", [("Боснии и Герцеговине", "LOC")]),
        ("ru", "Полиция задержала российского туриста.", []),
    ],
)
def test_reads_text_as_newsrooms_write_it(language, text, names):
    assert named(text, language) == names


def test_a_name_ends_with_its_line():
    assert all("\n" not in name for name, _ in named("Interview by Angela\r\nMerkel said no.", "en"))


def test_offsets_count_code_points():
    (mention,) = find_entities(["😀\u200b\r\n\r\n  They flew to Paris."], "en")[0]
    assert (mention.start, mention.end, mention.name) == (21, 26, "Paris")


@pytest.mark.parametrize("language", ["fr", None, "../ru"])
def test_a_language_without_weights_has_no_mentions(language):
    assert find_entities(["Emmanuel Macron est à Paris.", ""], language) == [[], []]


def test_no_texts_have_no_mentions():
    assert find_entities([], "en") == []


def test_a_lone_surrogate_keeps_its_place():
    assert find_entities(["\udcff They flew to Paris."], "en")[0][0].start == 15


@given(st.lists(st.lists(st.text(max_size=4) | st.sampled_from([" Иван ", "Петров", " в Москве", "\n"])).map("".join)))
def test_a_text_has_the_same_mentions_in_any_batch(texts):
    assert find_entities(texts, "ru") == [find_entities([text], "ru")[0] for text in texts]


def test_annotate_gives_the_mentions():
    row = newsglass.annotate("They flew to Paris.", "en", only="entities")
    assert row["entities"] == [{"start": 13, "end": 18, "type": "LOC", "name": "Paris"}]
