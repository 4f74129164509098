import csv
import io
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from newsglass.collect.document import Document
from newsglass.collect.files import survey
from newsglass.collect.files.options import ReadOptions
from newsglass.errors import InputError

HEADER = ["id", "title", "text", "date", "url", "views"]
ROWS = [
    ["1", "Река вышла из берегов", 'Вода поднялась, жители "ждут"; лодок мало.\nМост закрыт.', "19.02.21", "", "7"],
    ["2", "Цены на хлеб", "Хлеб подорожал на пять процентов за месяц.", "05.03.21", "https://www.example.org/2", ""],
]
CLEAN = [
    Document(ROWS[0][1], ROWS[0][2], "1", published=date(2021, 2, 19), fields={"views": 7}),
    Document(ROWS[1][1], ROWS[1][2], "2", ROWS[1][4], "example.org", published=date(2021, 3, 5)),
]


def table(*rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1251"])
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, delimiter, encoding):
    rows = [["Выгрузка за неделю"], [], HEADER, ROWS[0], [""] * 6, [], HEADER, ROWS[1]]
    result = read(table(*rows, delimiter=delimiter).replace("\n", "\r\n").encode(encoding))
    assert (result.documents, result.rejections) == (CLEAN, [])


@pytest.mark.parametrize(
    ("encoding", "header", "text"),
    [
        ("kz1048", "Тақырып,Мәтін", "Бүгін қалада жаңа мектеп ашылды және оқушылар сабаққа қуанышпен келді."),
        ("cp932", "見出し,本文", "今日は町で新しい学校が開かれ、生徒たちは朝から集まりました①。C:\\news~"),
        ("cp1252", "Überschrift,Inhalt", "Die Brücke über den Fluss wird für „größere“ Wagen geöffnet."),
    ],
)
def test_old_encodings_are_recognised(read, encoding, header, text):
    assert read(f"{header}\nA,{text}\n".encode(encoding)).documents == [Document("A", text)]


def test_kazakh_far_into_a_russian_file_is_not_garbled(read):
    content = table(["text"], *[[ROWS[1][2]]] * 6000, ["Жаңа әуежай Қостанайда ашылды."])
    assert read(content.encode("kz1048")).documents[-1].text == "Жаңа әуежай Қостанайда ашылды."


@pytest.mark.parametrize("good_rows", [3, 9000])
def test_a_bad_byte_anywhere_refuses_the_file_before_any_document(read, good_rows):
    refusal = read(table(HEADER, *[ROWS[1]] * good_rows).encode() + b"3,caf\xe9,x,,,\n").refusal
    assert "--encoding" in refusal.detail
    assert "3,caf" in refusal.detail


def test_the_named_encoding_is_used(read):
    assert read("title\nЁж\n".encode("koi8-r"), encoding="koi8-r").all("title") == ["Ёж"]


@pytest.mark.parametrize(
    "header", ["Заголовок,Текст,Дата", "Тақырып,Мәтін,Күні", "Titel,Text,Datum", " HEADLINE ,本文,Publish_Date (UTC)"]
)
def test_headers_are_recognised_in_any_case_and_language(read, header):
    assert read(f"{header}\nA,B,2024-03-05\n").documents == [Document("A", "B", published=date(2024, 3, 5))]


def test_unknown_columns_are_judged_by_what_they_hold(read):
    result = read(
        "a,b,c,crawled,d\nSport,The team won again,https://example.org/very/long/path,2025-01-01,2024-03-05\n"
    )
    assert result.mapping.roles == {"text": "b", "url": "c", "published": "d"}
    assert result.mapping.fields == ("a", "crawled")


def test_a_file_without_a_header_loses_no_row(read):
    assert read("1,The team won again.\n2,The team lost at home.\n").all("fields") == [{"column_1": 1}, {"column_1": 2}]


def test_titles_without_a_text_column_are_headline_only(read):
    assert read("title,desk\nWin,Sport\n").documents == [Document("Win", fields={"desk": "Sport"})]
    assert read("title\nRain, then sun\nSnow, then ice\n").all("title") == ["Rain, then sun", "Snow, then ice"]


def test_the_mapping_can_be_overridden(read):
    result = read("title,text,lead,date\nA,B,C,2024\n", columns={"text": "LEAD", "published": ""})
    assert result.documents == [Document("A", "C", fields={"text": "B", "date": 2024})]
    assert '"title", "text"' in read("title,text\nA,B\n", columns={"text": "body"}).refusal.detail


@pytest.mark.parametrize(
    "options", [{"columns": {"body": "x"}}, {"encoding": "rot13"}, {"language": "zz"}, {"time_zone": "Mars/Base"}]
)
def test_a_wrong_option_is_explained(options):
    with pytest.raises(InputError, match="is not a"):
        ReadOptions(**options)


def test_ambiguous_day_order_names_the_column_and_the_option(read):
    content = "title,Datum\n" + "A,2024-01-01\n" * 2500 + "B,01/02/2024\n"
    assert all(part in read(content).refusal.detail for part in ('"Datum"', "--day-first", "--month-first"))
    assert read(content, day_first=False).documents[-1].published == date(2024, 1, 2)


@pytest.mark.parametrize("kept_chars", [0, 10**8])
def test_the_last_row_can_settle_the_day_order_of_the_first(read, monkeypatch, kept_chars):
    monkeypatch.setattr(survey, "_KEPT_CHARS", kept_chars)
    result = read("title,date\n" + "A,01/02/2024\n" * 4500 + "B,01/13/2024\n")
    assert set(result.all("published")) == {date(2024, 1, 2), date(2024, 1, 13)}
    assert [len(batch.documents) for batch in result.batches] == [2000, 2000, 501]
    assert [batch.mapping is not None for batch in result.batches] == [True, False, False]


def test_an_unreadable_date_is_kept_as_a_field_and_counted(read):
    result = read("title,date\nA,сегодня в 16:57\nB,\nC,9999-12-31\nD,2024-03-05\n")
    assert result.all("fields") == [{"date": "сегодня в 16:57"}, {}, {"date": "9999-12-31"}, {}]
    assert result.batches[0].undated == 3


def test_date_and_time_columns_are_joined_in_the_given_zone(read):
    result = read("title,Дата,Время\nA,05.03.2024,16:57\nB,05.03.2024,\nC,05.03.2024,утро\n", time_zone="Asia/Tokyo")
    moment = datetime(2024, 3, 5, 16, 57, tzinfo=timezone(timedelta(hours=9)))
    assert result.all("published") == [moment, date(2024, 3, 5), date(2024, 3, 5)]
    assert result.documents[2].fields == {"Время": "утро"}


def test_a_column_of_midnights_holds_plain_days(read):
    content = "title,date\nA,2024-03-05 00:00:00\n"
    assert read(content).all("published") == [date(2024, 3, 5)]
    assert read(content + "B,2024-03-05 10:00:00\n").documents[0].published == datetime(2024, 3, 5, tzinfo=UTC)


def test_long_cells_and_formulas_are_intact(read):
    text = 'A "quoted" word,\nand more. ' * 8000
    assert read(table(["title", "text"], ["'=1+1", text])).documents == [Document("'=1+1", text)]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("2,,", "no title or text"),
        ("2,a,b,c", "too many cells"),
        ('2,"Unclosed,text', "damaged row"),
        ("2,Long," + "x" * 101, "text too long"),
        pytest.param("2,Huge," + "x" * 2_000_000, "text too long", id="huge"),
    ],
)
def test_a_bad_row_is_reported_and_costs_no_other(read, line, reason):
    result = read(f'id,title,text\n1,A,a\n{line}\n3,B,b\n4,"C",c\n', max_text_chars=100)
    assert result.all("title") == ["A", "B", "C"]
    assert [(item.place, item.reason) for item in result.rejections] == [("news.csv, row 3", reason)]


def test_quotes_that_the_writer_did_not_escape_are_text(read):
    assert read('title\ttext\n"Star" docks\tIt is back\n').all("title") == ['"Star" docks']


def test_a_cut_off_file_gives_no_garbled_document(read):
    whole = table(["title", "text"], ["A", "a"], ["B", "First part.\nThen, a second.\nAnd, a third."])
    result = read(whole[:-5])
    assert result.all("title") == ["A"]
    assert {rejection.reason for rejection in result.rejections} == {"damaged row"}


def test_quotes_that_never_pair_up_are_refused_in_linear_time(read):
    assert "quotes" in read("title,text\n" + 'a","b\n' * 50_000).refusal.detail


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["17", "-3", "0.25", "1e-05", "NaN"], [17, -3, 0.25, 1e-05, None]),
        (["007", "1" * 30, "+77001234567", "0.1234567890123456789", "12e3"], None),
        (["0,5", "12.500", "1 234,5", "−2"], [0.5, 12500, 1234.5, -2]),
        (["0.5", "12,500", "1.250"], [0.5, 12500, 1.25]),
        (["12.500", "1.250"], None),
        (["TRUE", "false"], [True, False]),
    ],
)
def test_numerals_become_numbers_unless_something_would_be_lost_or_guessed(read, cells, values):
    result = read(table(["title", "n"], *(["A", cell] for cell in cells), delimiter=";"))
    assert [fields.get("n") for fields in result.all("fields")] == (values or cells)


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("Lee, Ann", ("Lee, Ann",)),
        ("Ann Lee, Bo Kim", ("Ann Lee", "Bo Kim")),
        ("Lee, A.; Kim, B.", ("Lee, A.", "Kim, B.")),
        ("['Ann', 'Bo']", ("Ann", "Bo")),
        ("[]", ()),
    ],
)
def test_several_authors_in_a_cell_are_told_apart(read, cell, authors):
    (document,) = read(table(["title", "author", "tags"], ["A", cell, "rain, snow"])).documents
    assert (document.authors, document.tags) == (authors, ("rain", "snow"))


def test_source_and_language_options_fill_only_the_gaps(read):
    result = read("title,source,lang\nA,Post,de-AT\nB,,\nC,,elvish\n", source="Wire", language="English")
    assert (result.all("source"), result.all("language")) == (["Post", "Wire", "Wire"], ["de", "en", "en"])
    assert result.documents[2].fields == {"lang": "elvish"}


def test_relative_links_are_completed_from_the_page_they_were_found_on(read):
    (document,) = read("title,link,page\nA,/world/7,https://example.org/all\n").documents
    assert (document.url, document.source) == ("https://example.org/world/7", "example.org")


def test_repeated_and_missing_headers_lose_no_cell(read):
    assert read("title,n,n,\nA,1,2,3\n").all("fields") == [{"n": 1, "n_3": 2, "column_4": 3}]


@pytest.mark.parametrize("header", ["Название СМИ", "Наименование издания", "News outlet", "БАҚ атауы"])
def test_the_outlet_is_found_under_the_headers_that_people_write(read, header):
    assert read(f"title,{header},url\nA,Courier,https://example.org/a\n").all("source") == ["Courier"]
