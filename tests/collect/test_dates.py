from datetime import UTC, date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsglass.collect.languages import language_code
from newsglass.text.dates import read_date
from newsglass.text.days import DayOrder, DayOrderVotes


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("19.02.21", "2021-02-19"),
        ("2017/2/7", "2017-02-07"),
        ("5 марта 2024", "2024-03-05"),
        ("5 марта 2024 г. в 16:57", "2024-03-05T16:57:00+09:00"),
        ("16:57, 5 мая 2024", "2024-05-05T16:57:00+09:00"),
        ("2024 жылғы 5 наурыз", "2024-03-05"),
        ("5. März 2024, 9.30 Uhr", "2024-03-05T09:30:00+09:00"),
        ("2024年3月5日(火) 午後4時57分", "2024-03-05T16:57:00+09:00"),
        ("令和６年３月５日", "2024-03-05"),
        ("March 5th, 2024 at 12:05 a.m. ET", "2024-03-05T00:05:00-05:00"),
        ("Mar 5, 2024 4 PM", "2024-03-05T16:00:00+09:00"),
        ("Mar 5th, 2024", "2024-03-05"),
        ("05-Mar-24", "2024-03-05"),
        ("Tue, 05 Mar 2024 10:00:00 +0530", "2024-03-05T10:00:00+05:30"),
        ("Tue, 05 Mar 2024 10:00:00 +0300 (MSK)", "2024-03-05T10:00:00+03:00"),
        ("Tue Mar 05 10:00:00 +0000 2024", "2024-03-05T10:00:00+00:00"),
        ("Wed, 29 Jun 2016 15:07:41 MEST", "2016-06-29T15:07:41+02:00"),
        ("2016/6/29 15:07:41", "2016-06-29T15:07:41+09:00"),
        ("2024-03-05 10:00:00 UTC", "2024-03-05T10:00:00+00:00"),
        ("2024-03-05T10:00:00.5-03:00", "2024-03-05T10:00:00.500000-03:00"),
        ("20240305T100000Z", "2024-03-05T10:00:00+00:00"),
        ("5 de diciembre de 2023", "2023-12-05"),
        (20240305, "2024-03-05"),
        (45356, "2024-03-05"),
        ("45356.5", "2024-03-05T12:00:00+09:00"),
        (1709632800, "2024-03-05T10:00:00+00:00"),
        (1709632800.0, "2024-03-05T10:00:00+00:00"),
        ("1709632800000", "2024-03-05T10:00:00+00:00"),
    ],
)
def test_a_full_date_is_read_with_its_own_offset(written, meant):
    assert read_date(written, DayOrder(), ZoneInfo("Asia/Tokyo")).isoformat() == meant


@pytest.mark.parametrize(
    "written",
    [
        *("сегодня в 16:57", "2 days ago", "вчера", "5 марта", "5 марта 16:57", "March 2024", "2024-03", "2024"),
        *("9999-12-31", "0001-01-01T00:00:00Z", "31.02.2024", "2024-03-05 25:00", "16:57", "", "week 12 of 2024"),
        *("2024-03-05 10:00 IST", 0, 2024, 202403, -1, True, None, float("nan")),
    ],
)
def test_no_part_of_a_date_is_invented(written):
    assert read_date(written, DayOrder(), UTC) is None


@given(st.text("0123456789-./:+ TZ²年月", max_size=30) | st.floats() | st.integers())
def test_any_value_gives_a_date_or_nothing(value):
    assert isinstance(read_date(value, DayOrder(), UTC), date | None)


@pytest.mark.parametrize(
    ("column", "order"),
    [
        (["01/02/2024", "03/04/2024"], None),
        (["01/02/2024", "13/04/2024"], DayOrder(other=True)),
        (["01/02/2024", "04/13/2024 10:00"], DayOrder(other=False)),
        (["01/02/2024", "04/13/2024", "13/04/2024"], None),
        (["01/02/2024", "13/04/2024", *["04/13/2024"] * 9], DayOrder(other=False)),
        (["01.02.2024", "01/01/2024", "2024-01-02"], DayOrder()),
        (["01.02.2024", "02.25.2024"], DayOrder(dotted=False)),
    ],
)
def test_day_order_is_settled_by_the_whole_column(column, order):
    for values in (column, column[::-1]):
        votes = DayOrderVotes()
        votes.add(values)
        assert votes.order() == order


def test_a_language_is_known_by_its_codes_and_names():
    names = ["ru-RU", "RUS", "Russian", "русский", "kz", "en_GB", "Deutsch", "jpn", "sw", "und", "other", ""]
    assert list(map(language_code, names)) == ["ru", "ru", "ru", "ru", "kk", "en", "de", "ja", "sw", None, None, None]
