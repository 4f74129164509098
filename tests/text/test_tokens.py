import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsglass.text.lexicon import fold
from newsglass.text.tokens import spans, tokenize

AWKWARD = "aZnt'’.,+#-19 яЁ\n\r\t\u00a0\u00ad\u200b\u0301\u2028東京のｶﾞーกั😀"
TEXTS = st.text(AWKWARD, max_size=30) | st.text(max_size=30)


def forms_of(texts, language):
    tokens = tokenize(texts, language)
    forms = tokens.forms.gather(tokens.ids).to_list()
    return [forms[start:end] for start, end in zip(tokens.offsets[:-1], tokens.offsets[1:], strict=True)]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "COVID|-|19"),
        ("en", "U.S|.|,|C++|,|C#"),
        ("en", "Biden|’|s"),
        ("en", "don't|;|3.5|."),
        ("ru", "Санкт|-|Петербург"),
        ("ru", "наступил|.|Тротуар"),
        ("ru", "за\u0301мок|,|пере\u00adнос|,|не\u200bвидимка"),
        ("ru", "передаёт|Example|.|kz|со"),
        ("ru", "бiлiм|,|coбака|,|МегаФон"),
        ("uk", "м'ясо"),
        ("ja", "東京|の|天気|を|iPhone|で|見|た|。"),
        ("zh", "北|京|2024"),
        ("th", "กั|บ"),
    ],
)
def test_text_is_cut_at_the_marks(language, marked):
    assert forms_of([marked.replace("|", "")], language) == [marked.split("|")]


def test_line_breaks_are_one_form_and_other_whitespace_is_none():
    assert forms_of(["a\r\nb\u2028c\t\u00a0 d"], None) == [["a", "\n", "b", "\n", "c", "d"]]


def test_words_do_not_run_on_into_the_next_text():
    assert forms_of(["one", "", "two", " "], "en") == [["one"], [], ["two"], []]


def test_a_slice_of_a_column_with_missing_values_is_read():
    assert forms_of(pl.Series(["skipped", "a b", None, "c"])[1:], "en") == [["a", "b"], [], ["c"]]


@pytest.mark.parametrize("language", ["en", "ja"])
@given(texts=st.lists(TEXTS, max_size=4))
def test_spans_agree_with_tokens_and_slice_the_original(language, texts):
    found = [spans(text, language) for text in texts]
    assert [[span.form for span in row] for row in found] == forms_of(texts, language)
    assert tokenize(texts, language).forms.is_unique().all()
    for text, row in zip(texts, found, strict=True):
        assert all(text[span.start : span.end] == span.form for span in row if span.form != "\n")


def test_japanese_beyond_the_segmenters_limit_loses_nothing():
    text = "今日は雨が降った" * 5000
    assert "".join(forms_of([text], "ja")[0]) == text


def test_half_width_kana_gives_the_same_words():
    narrow, wide = forms_of(["ﾃﾞｼﾞﾀﾙｶﾒﾗを買う", "デジタルカメラを買う"], "ja")
    assert [fold(form) for form in narrow] == wide


@pytest.mark.parametrize(("unit", "count"), [(".", 100_000), ("[1]", 300_000), ("я", 1), ("\u200b", 0)])
def test_long_runs_are_cut_like_short_ones(unit, count):
    assert len(tokenize([unit * 100_000], "ru").ids) == count


def test_an_undecodable_character_in_a_query_keeps_the_offsets():
    assert spans("\udcff oil", "en")[-1].start == 2
