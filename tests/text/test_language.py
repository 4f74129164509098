from hypothesis import given
from hypothesis import strategies as st

from newsglass.text.language import detect_languages

HEADLINES = {
    "ru": "В городе открыли новую школу для одарённых детей",
    "kk": "Қалада дарынды балаларға арналған жаңа мектеп ашылды",
    "uk": "У місті відкрили нову школу для обдарованих дітей",
    "en": "CITY OPENS A NEW SCHOOL FOR GIFTED CHILDREN",
    "de": "Die Stadt eröffnet eine neue Schule für begabte Kinder",
    "fr": "La ville ouvre une nouvelle école pour les enfants doués",
    "ja": "市内に新しい学校が開校した",
}
BULGARIAN = (
    "Общината съобщи във вторник, че новото училище ще отвори врати през септември. Сградата беше построена за две "
    "години и в нея ще учат над шестстотин деца. Родителите обаче се притесняват, че до квартала все още няма автобус."
)


def test_each_language_is_recognised_alone_and_in_a_russian_corpus():
    for known in ({}, {"ru": 50_000}):
        assert detect_languages(list(HEADLINES.values()), known) == list(HEADLINES)


def test_a_real_bulgarian_article_stands_out_in_a_large_russian_corpus():
    assert detect_languages([BULGARIAN], {"ru": 1_500_000}) == ["bg"]


def test_the_corpus_settles_a_headline_that_fits_two_languages():
    assert [detect_languages(["Курс на завод"], {code: 5000})[0] for code in ("ru", "bg")] == ["ru", "bg"]


def test_the_batch_is_a_prior_too():
    assert detect_languages(["Курс на завод", *[BULGARIAN] * 2000])[0] == "bg"


def test_a_foreign_opening_does_not_decide():
    assert detect_languages([HEADLINES["fr"] + f". {HEADLINES['ru']}" * 10]) == ["ru"]


def test_text_without_letters_has_no_language():
    assert detect_languages(["", "12:30 — 45%", HEADLINES["de"]]) == [None, None, "de"]
    assert detect_languages([]) == []


def test_a_bare_link_still_gets_a_language():
    assert detect_languages(["https://example.org/a"], {"de": 100}) == ["de"]


@given(st.lists(st.sampled_from([*HEADLINES.values(), BULGARIAN]) | st.text(max_size=200), max_size=8))
def test_order_does_not_matter(texts):
    assert detect_languages(texts[::-1]) == detect_languages(texts)[::-1]
