import re
from collections import defaultdict

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsglass.analysis.entities.circles import bonds_of, circles_of
from newsglass.analysis.entities.linking import family, link_family
from newsglass.analysis.entities.names import Name, base_form, is_vague, read_name
from newsglass.analysis.entities.resolving import name_mentions
from newsglass.text.tokens import spans, tokenize

TYPES = {"P": "PER", "O": "ORG", "L": "LOC"}


def linked(names, groups):
    members = defaultdict(list)
    for number, row in enumerate(names.select("key", "documents", "abbreviated").iter_rows()):
        members[groups[number]].append((number, *row))
    return {name: entity for group in members.values() for name, entity in link_family(group).items()}


def entities(*documents):
    """The entity of each mention. A document is like `ru: [P Иванов] сказал`."""
    texts, rows = [], []
    for row, document in enumerate(documents):
        language, body = document.split(": ", 1)
        words = []
        for kind, name, plain in re.findall(r"\[(\w) ([^]]+)]|([^[]+)", body):
            forms = [span.form for span in spans(name or plain, language)]
            start = sum(len(text.split()) for text in texts) + len(words)
            rows += [(row, start, start + len(forms), TYPES[kind], language, False)] if kind else []
            words += forms
        texts.append(" ".join(words))
    tokens = pl.Series(" ".join(texts).split())
    mentions = pl.DataFrame(rows, ["row", "start", "end", "type", "language", "in_title"], orient="row")
    named = name_mentions(mentions, tokens, pl.int_range(len(tokens), eager=True, dtype=pl.UInt32).to_numpy())
    names = [Name.of(key) for key in named.names["key"]]
    families = list(map(family, names))
    links = linked(named.names, circles_of(bonds_of(names, families, named.names["abbreviated"])))
    assert links == linked(named.names, [0] * len(names))
    return [(links.get(name, name), named.names["name"][links.get(name, name)]) for name in named.of_mention.tolist()]


def pattern(*documents):
    """A letter for each mention, the same for the same entity."""
    found = entities(*documents)
    return "".join("abcdefgh"[list(dict.fromkeys(found)).index(entity)] for entity in found)


@pytest.mark.parametrize(
    "documents",
    [
        [
            "ru: [P Касым-Жомарт Токаев]",
            "ru: слова [P Токаева]",
            "ru: с [P Касым-Жомартом Токаевым]",
            "en: [P Mr Tokayev]",
        ],
        ["kk: [P Қасым-Жомарт Тоқаевтың]", "en: [P Kassym-Jomart Tokayev]", "de: [P Kassym-Schomart Tokajew]"],
        ["ru: [P Дональда Трампа]", "en: [P Donald Trump's]", "ja: [P ドナルド・トランプ]"],
        ["ru: [P Павел Громов]", "ru: [P Павлу Громову]", "ru: [P Громов Павел Ильич]", "ru: [P П. Громовым]"],
        ["ru: [P Анна Лебединская]", "ru: [P Анну Лебединскую]", "ru: [P Лебединской]"],
        ["de: [P Angela Merkel]", "de: [P Merkels]", "de: [P Frau Merkel]"],
        ["ja: [P 安倍晋三]と[P 安倍氏]", "ja: [P 安倍]"],
        ["kk: [L Қарағанды]", "kk: [L Қарағандыда]", "kk: [L Қарағандының]", "kk: [L Қарағандыға]"],
        ["ru: [L России]", "ru: [L РФ]", "en: [L Russia]", "kk: [L Ресейге]", "de: [L Russlands]", "ja: [L ロシア]"],
        ["en: [P Mike Hale]", "en: [P Michael Hale]", "en: [P Michael J. Hale]"],
        ["en: [O Department of Labor]", "en: [O Labor Department]"],
        ["kk: [L АҚШ-тың]", "ru: [L США]", "de: [L USA]"],
        ["ru: [L Нижнем Новгороде]", "ru: [L Нижний Новгород]"],
        ["ru: [O ПАО «Северсталь»]", "ru: [O «Северстали»]", "en: [O Severstal]"],
        ["ru: [O МВД России]", "ru: [O Министерства внутренних дел РФ]", "ru: [O МВД]"],
        ["en: [O National Rifle Association] or [O NRA]", "en: [O NRA]", "en: [O the National Rifle Association]"],
    ],
)
def test_forms_short_forms_and_spellings_are_one_entity(documents):
    assert set(pattern(*documents)) == {"a"}


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        (["ru: [P Олег Седов] и [P Седову]", "ru: [P Игорь Седов] и [P Седова]", "ru: [P Седов]"], "aabbc"),
        (["ru: [P Олег Седов] и [P Анна Седова] . [P Седовой] и [P Седовым]"], "abba"),
        (["ru: [P Олег Седов]", "ru: [P Седова] сказала"], "ab"),
        (["ru: [P Александр Седов]", "ru: [P Александре Седовой]", "ru: [P Александра Седова] ушла"], "abb"),
        (["ru: [P Олег Ильич Седов]", "ru: [P Олег Петрович Седов]"], "ab"),
        (["ru: [P Марат Ибраев]", "ru: [P Мурат Ибраев]", "en: [P Marat Ibrayev]"], "aba"),
        (["en: [P Mario Rossi]", "en: [P Maria Rossi]"], "ab"),
        (["en: [P Tom Hale] met [P Ann Hale] . [P Hale] left"], "aba"),
        (["en: [P Hale] met [P Ann Hale]", *["en: [P Tom Hale]"] * 3], "abaaa"),
        (["en: [P Tom Hale]", "en: [P Tom Hale Jr.]"], "ab"),
        (["ru: [L Нигер]", "ru: [L Нигерии]"], "ab"),
        (["ru: [O МВД России]", "ru: [O МВД Казахстана]"], "ab"),
        (["en: [O New River Alliance]", "en: [O NRA]"], "ab"),
    ],
)
def test_namesakes_stay_apart(documents, expected):
    assert pattern(*documents) == expected


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("ru: [P Касым-Жомарта Токаева]", "Касым-Жомарт Токаев"),
        ("ru: [P Марии Ветровой]", "Мария Ветрова"),
        ("ru: [P Бараку Обаме]", "Барак Обама"),
        ("ru: [P Дональдом Трампом]", "Дональд Трамп"),
        ("ru: [P Ангелы Меркель]", "Ангела Меркель"),
        ("ru: [O Городского клинического центра имени Боткина]", "Городской клинический центр имени Боткина"),
        ("ru: [L Ростове-на-Дону]", "Ростов-на-Дону"),
        ("ru: [L Псковской области]", "Псковская область"),
        ("ru: [L Северо-Кызылординскую область]", "Северо-Кызылординская область"),
        ("ru: [O Казводснаба] [O Казводснаба] [O Казводснаб]", "Казводснаб"),
        ("ru: [L Псковской областях] [L Псковская области] [L Псковская область]", "Псковская область"),
        ("ru: [L Кызылординской]", "Кызылординская"),
        ("ru: [O Telegram-канале]", "Telegram-канал"),
        ("en: [P Mr. O'Neill's]", "O'Neill"),
        ("kk: [L Шымкентте] [L Шымкентте] [L Шымкент]", "Шымкент"),
        ("kk: [P Серік Ахметовке]", "Серік Ахметов"),
        ("de: [L Hamburgs] [L Hamburgs] [L Hamburg]", "Hamburg"),
        ("ja: [P 山田太郎さん]", "山田太郎"),
    ],
)
def test_a_name_is_shown_in_its_base_form(mention, expected):
    assert entities(mention)[0][1] == expected


def test_a_rare_village_is_not_taken_for_a_common_surname():
    assert pattern("ru: [P Олег Захаров]", *["ru: [P Захарову]"] * 5, "ru: [L Захарово]") == "aaaaaab"


def test_a_given_name_alone_is_linked_to_nobody_outside_its_document():
    assert pattern("en: [P Bill Barr]", "en: [P Bill]") == "ab"


def test_initials_alone_name_nobody():
    assert [is_vague(read_name(text, "PER", "ru"), text) for text in ("В . О .", "В . Орлов")] == [True, False]


@given(
    st.lists(st.sampled_from([*"-.'\"«»|+аяsİ氏ー", "Mr", "the", "г", "Jr", "ов", "Анна", "младший", "1"]), min_size=1),
    st.sampled_from(["PER", "ORG", "LOC"]),
    st.sampled_from(["ru", "kk", "en", "de", "ja"]),
)
def test_any_tokens_make_a_name_that_its_key_gives_back(words, kind, language):
    tokens = " ".join(tokenize([" ".join(words)], None).forms)
    name = read_name(tokens, kind, language)
    assert Name.of(name.key) == name
    assert base_form(tokens, name)
    assert link_family([(1, name.key, 1, 1), (2, name.key, 1, 1)]).keys() <= {1, 2}
    assert isinstance(family(name), str)


@pytest.mark.parametrize(
    ("language", "names", "expected"),
    [
        ("en", ["Kim Jong-nam", "Kim Jong Nam", "Kim Jong-un", "Kim Jong Un"], "aabb"),
        ("en", ["Bashar al-Assad", "Bashar Assad", "Bashar al Assad", "Assad", "Asma al-Assad"], "aaaab"),
        ("en", ["Jean-Claude Juncker", "Jean Claude Juncker", "Xi Jin-ping", "Xi Jinping"], "aabb"),
        ("ru", ["Башар аль-Асад", "Башара Асада"], "aa"),
    ],
)
def test_a_hyphen_or_an_article_makes_no_other_person(language, names, expected):
    documents = [f"{language}: [P {name}]" for name in names]
    assert pattern(*documents[:1] * 9, *documents)[9:] == expected


def test_a_circle_leaves_out_the_rest_of_its_family():
    names = [read_name(name, "PER", "ru") for name in ("Иван Ларин", "Ларин", "Иван Лунин")]
    families = list(map(family, names))
    full, surname, other = circles_of(bonds_of(names, [families[0]] * 3, [0, 0, 0]))
    assert full == surname != other


def test_an_endless_run_of_kazakh_endings_is_read_at_once():
    assert read_name("Алма" + "данда" * 45 + "ж", "LOC", "kk").words[0].endswith("дандаж")
