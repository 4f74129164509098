import re
from datetime import date

import polib
import pytest
from django.utils import translation
from playwright.sync_api import expect

from newsglass.reports.translating import place_translated, translated
from newsglass.reports.wording import counted, moment, number, percent, signed, span
from translating.catalogues import TRANSLATED, faults, path_of, updated
from translating.sources import _of_module, messages, templates, unmarked

RUSSIAN = {"Accept-Language": "ru-RU,ru;q=0.9,en;q=0.8"}
MARKUP = '<img src=x onerror="alert(1)"> %(name)s {0}'


@pytest.fixture
def russian(workspace):
    with translation.override("ru"):
        yield


def texts(catalogue):
    return {(e.msgctxt, e.msgid, e.msgid_plural): (e.msgstr, dict(e.msgstr_plural)) for e in catalogue}


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_catalogue_translates_every_text_of_the_source_and_no_other(workspace, language):
    path, needed = path_of(language), updated(language, messages())
    assert len(needed) > 1500
    assert [(entry.msgid, fault) for entry in needed for fault in faults(entry)] == []
    written, compiled = polib.pofile(str(path)), polib.mofile(str(path.with_suffix(".mo")))
    assert texts(needed) == texts(written) == texts(compiled), "Run `python -m translating`."


def test_no_template_has_unmarked_text():
    assert {path.name: words for path in templates() if (words := unmarked(path.read_text("utf-8")))} == {}
    source = '<p title="A tip">{% translate "Fine" %} {{ a|default:"None" }}<b>Not marked</b><code>ls</code></p>'
    assert unmarked(source) == ["Not marked", "A tip", "None"]


def test_a_new_message_is_found_without_being_marked():
    source = (
        'def f(x):\n    """Not this."""\n    raise InputError(f"There is no {x:,} here.", "key", counted(1, "cat"))'
    )
    assert list(_of_module(source, "store/new.py")) == ["There is no {0} here.", ("%(count)s cat", "%(count)s cats")]


def test_counts_numbers_and_dates_are_local(russian):
    forms = ["1 документ", "2 документа", "5 документов", "11 документов", "21 документ", "1\xa0234 документа"]
    assert [counted(count) for count in (1, 2, 5, 11, 21, 1234)] == forms
    assert (number(1234567), number(0.25), percent(0.125), signed(-0.5)) == (
        "1\xa0234\xa0567",
        "0,25",
        "12,5%",
        "−0,50",
    )
    assert (moment("2024-05-03"), span(date(2024, 5, 3), date(2024, 6, 1))) == ("03.05.2024", "03.05 – 01.06.2024")


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("Finding stories and reprints", "Поиск сюжетов и перепечаток"),
        ("There is no corpus named “Sources”.", "Корпуса «Sources» нет."),
        ("news.csv has no rows.", "news.csv: нет строк."),
        ("22 new documents in “Floods”.", "22 новых документа в выборке «Floods»."),
        ("No document is newer than 3 May 2024.", "Нет документов новее 03.05.2024."),
        (
            "12 of 1,201 documents of 3 days are about the topic “oil, gas”, 4.5 times the 3 expected.",
            "Тема «oil, gas» затронута в 12 из 1\xa0201 документа за 3 дня, в 4,5 раза больше ожидаемого (3).",
        ),
        (
            "5 added (2 undated), 1 already known, 0 rejected\n21 documents analysed (5 new), 2 topics in 1 theme",
            "Добавлено: 5 (без даты: 2), уже было: 1, отклонено: 0\n"
            "Проанализировано: 21 документ (новых: 5), 2 темы, 1 надтема",
        ),
        ("28 s", "28 с"),
        ("Bank of England", "Bank of England"),
        ("Top Gear", "Top Gear"),
        ("5 documents · first in Город 812", "5 документов · первая публикация: Город 812"),
        ("The Guardian · 2 sources", "The Guardian · 2 источника"),
        ("Share of the compared documents per week", "Доля среди сравниваемых документов по неделям"),
        ("war, words, peace", "war, words, peace"),
    ],
)
def test_a_message_that_was_stored_in_english_is_shown_in_russian(russian, stored, shown):
    assert translated(stored) == shown
    with translation.override("en"):
        assert translated(stored) == stored


def test_a_text_that_can_be_cut_in_countless_ways_is_given_up_on(russian):
    text = "Top Gear: x, y in z and " * 300
    assert translated(text) == text


def test_the_language_is_the_browsers_until_one_is_chosen(visit, analysed):
    stranger = visit(analysed, None, headers=RUSSIAN)
    assert '<html lang="ru">' in (page := stranger.get("/sign-in").text)
    assert "Войти" in page
    assert "Sign in" in stranger.get("/sign-in", headers={"Accept-Language": "de"}).text
    answer = stranger.post("/language", {"language": "en", "next": "https://example.org/"})
    assert answer.url == "/"
    assert answer.cookies["newsglass_language"]["max-age"] > 365 * 86_400
    assert "Sign in" in stranger.get("/sign-in").text
    assert stranger.get("/api/search")["Content-Language"] == translation.get_language() == "en"


def test_a_users_text_stays_text_inside_a_translation(visit, analysed):
    client = visit(analysed, headers=RUSSIAN)
    for address, parameter, words in (("/search", "corpus", "Корпуса «"), ("/users/audit", "who", "пользователя ")):
        page = client.get(address, {parameter: MARKUP}).text
        assert f"{words}&lt;img src=x onerror=&quot;alert(1)&quot;&gt; %(name)s {{0}}" in page
        assert "<img src=x" not in page


def test_what_forms_send_and_pictures_draw_is_the_same_in_each_language(visit, toned):
    client = visit(toned)
    for address in ("/", "/criteria/1", "/criteria/1/rate", "/documents/1", "/topics", "/today", "/jobs"):
        pages = [client.get(address, headers=headers, follow=True) for headers in ({}, RUSSIAN)]
        english, russian = (
            re.findall(r'(?<!token")(?<!"language") (?:value|min|max|c?[xy]\d?|d|points|href)="(.*?)"', page.text)
            for page in pages
        )
        assert [page.status_code for page in pages] == [200, 200], address
        assert english == russian, address


def test_a_stored_section_is_shown_in_the_language_of_each_reader(visit, analysed):
    client = visit(analysed)
    address = re.search(r'href="(/reports/\d+)\?', client.get("/reports").text)[1]
    russian, english = client.get(address, headers=RUSSIAN).text, client.get(address).text
    assert "Ключевые показатели" in russian
    assert "Key figures" in english
    assert not re.search(r"\d\d\.\d\d\.\d{4}|Ключевые", english)


def test_places_and_the_ready_criterion_have_russian_names(visit, placed, charts):
    client = visit(placed, headers=RUSSIAN)
    places = charts(client.get("/map"))["map"]["places"]
    assert {"Алматы", "Париж"} <= {place["name"] for place in places}
    assert "Место: <b>Казахстан</b>" in client.get("/search?place=KZ").text
    assert "Балл: <b>Тональность &lt; 0</b>" in client.get("/search?score=tone<0").text
    with translation.override("ru"):
        assert [place_translated(name) for name in ("Georgia", "My village")] == ["Грузия", "My village"]


def test_charts_are_drawn_in_russian_and_the_switch_leads_back(open_app, analysed):
    tab = open_app(analysed, locale="ru-RU")
    tab.goto("/?by=day")
    expect(tab.locator("#volume .xtick").nth(1)).to_have_text("11 мар.")
    assert tab.locator("#volume h2").text_content() == "Динамика публикаций"
    tab.get_by_label("English").click()
    tab.get_by_role("heading", name="Coverage over time").wait_for()
    assert "by=day" in tab.url
