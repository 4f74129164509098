import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import newsglass
from tests.corpus import write_jsonl

TEXTS = {
    "tokayev1": ("Токаев выступил в парламенте", "Президент Токаев рассказал о паводках на севере страны."),
    "tokayev2": ("Встреча в Астане", "Министры встретились с Токаевым и обсудили весенний паводок."),
    "tokayev3": ("Указ подписан", "По словам Токаева, новые плотины построят уже в следующем году."),
    "singer1": ("Шнуров дал концерт", "Зрители ждали Шнурова целый час и остались довольны Шнуровым."),
    "cord": ("Причина пожара", "Пожар начался из-за старого шнура от утюга."),
    "fir": ("Праздник в городе", "На главной площади поставили ёлку, и дети водили хоровод."),
    "covid": ("Clinics reopen", "The U.S. has lifted its COVID-19 rules, and the clinics are open again."),
    "cpp": ("Old languages", "Banks still look for people who write C++ and for those who know Fortran."),
    "c": ("Vitamins", "Doctors say that vitamin C does not cure a cold, and that people should rest."),
    "river": ("River floods", "The river flooded three villages after a week of heavy rain in the hills."),
    "rain": ("Weather", "Rain, heavy at times, will reach the river valley before the end of the week."),
    "haus": ("Neue Wohnungen", "Die Stadt baut neue Häuser, weil die Mieten seit Jahren steigen."),
    "tokyo": ("東京で大雨", "東京都では朝から雨が降り、多くの電車が止まりました。"),
}


@pytest.fixture(scope="module")
def find(tmp_path_factory, empty_home):
    folder = tmp_path_factory.mktemp("search")
    rows = [{"id": key, "title": title, "text": text} for key, (title, text) in TEXTS.items()]
    with newsglass.open(shutil.copytree(empty_home, folder / "home")) as news:
        news.import_files(write_jsonl(folder / "texts.jsonl", rows))
        news.analyze()

        def found(query):
            selection = news.switch("main").select(query)
            hits = [hit.external_id for hit in selection.hits(100)]
            assert len(hits) == selection.count()
            return hits

        yield found


@pytest.mark.parametrize("query", ["Токаев", "токаева", "Токаеву", "ТОКАЕВЫМ", "Токаеве"])
def test_every_case_of_a_name_gives_the_same_hits_in_the_same_order(find, query):
    assert find(query) == find("Токаев")
    assert sorted(find(query)) == ["tokayev1", "tokayev2", "tokayev3"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("паводками", "tokayev1 tokayev2"),
        ("Шнуров", "singer1"),
        ("Шнурову", "singer1"),
        ("елка", "fir"),
        ("flooding", "river"),
        ("Haus", "haus"),
        ("電車", "tokyo"),
        ("降る", "tokyo"),
        ("止まった", "tokyo"),
        ("東京都", "tokyo"),
        ("COVID-19", "covid"),
        ("covid", "covid"),
        ("U.S.", "covid"),
        ("C++", "cpp"),
        ("river rain", "river rain"),
        ("river AND villages", "river"),
        ("villages OR Fortran", "river cpp"),
        ("river NOT villages", "rain"),
        ("river -villages", "rain"),
        ("river AND NOT (villages OR valley)", ""),
        ("river villages OR vitamin", "river c"),
        ("river (villages OR vitamin)", "river"),
        ("NOT NOT Fortran", "cpp"),
        ('"heavy rain"', "river"),
        ('"heavy rains"', "river"),
        ("«весенние паводки»", "tokayev2"),
        ('"rain heavy"~0', "river rain"),
        ('"villages river"~2', "river"),
        ('"villages river"~1', ""),
        ('"floods the river"', ""),
        ("vita*", "c"),
        ('"heavy ra*"', "river"),
        ("=Токаева", "tokayev3"),
        ('="heavy rains"', ""),
        ("title:river", "river"),
        ("title:(weather OR Токаева)", "rain tokayev1"),
        ("river -title:floods", "rain"),
        ('"heavy rain', "river"),
        ("(river villages", "river"),
        ("villages) river", "river"),
        ("OR villages AND", "river"),
        ("AND", "covid cpp c"),
        ("?!", ""),
        ("unheard", ""),
    ],
)
def test_query(find, query, expected):
    assert sorted(find(query)) == sorted(expected.split())


def test_exclusion_alone_gives_everything_else(find):
    assert set(find("NOT river")) == set(TEXTS) - {"river", "rain"}


def test_a_match_in_the_title_ranks_first(find):
    assert find("river")[0] == "river"


@given(st.lists(st.sampled_from([*'()"«»*=~-:\\[+.', " ", " ", "AND", "OR", "NOT", "title:", "~2", "rain", "雨", "ё"])))
def test_no_query_is_a_syntax_error(find, pieces):
    assert set(find("".join(pieces[:12]))) <= set(TEXTS)


@given(st.text(max_size=20))
def test_any_text_is_a_query(find, text):
    assert set(find(text)) <= set(TEXTS)


@pytest.mark.parametrize(
    ("query", "limit"),
    [("a " * 10_001, "MAX_QUERY_CHARS"), ("(" * 51 + "a", "MAX_QUERY_DEPTH"), ('"a b c d e f"~3', "at most 5 words")],
)
def test_a_query_past_a_limit_is_refused(find, query, limit):
    with pytest.raises(newsglass.InputError, match=limit):
        find(query)


def test_a_query_within_the_limits_is_answered(find):
    assert find("(" * 50 + "Fortran") == ["cpp"]
    assert find("NOT " * 4000 + "Fortran") == ["cpp"]
    assert find(" OR ".join(f"w{number}" for number in range(2000)) + " OR Fortran") == ["cpp"]
