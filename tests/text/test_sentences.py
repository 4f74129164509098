import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import newsglass
from newsglass.text.sentences.splitter import sentence_spans

# ¦ marks where a sentence ends.
CASES = {
    "ru": [
        "Зимой советуют принимать витамин С.¦ Врачи согласны.",
        "Стихи А. С. Пушкина читают все.",
        "Доклад прочёл Л.Н. Белов, а за ним проф. Орлова.",
        "Гололёд наступил.¦Тротуар посыпали песком.",
        "Завод стоит в г. Костанае на ул. Мира, д. 5.¦ Его открыли в 1961 г.¦ Теперь там склад.",
        "В 2010 г. Виктор уехал.",
        "Ущерб составил 5 млн руб.¦ Иванов его возместил.",
        "Купили хлеб, сыр и т. д.¦ Потом уехали.",
        "«Когда отъезд? — спросила мама. — Завтра ведь выходной».¦ Никто не ответил.",
        "Он позвонил в «Яндекс.Такси» и написал на Mail.Ru вчера.",
        "Схема простая (см. рис. 2).¦ Детали ниже.",
        "Мост закроют на ремонт до осени¦ Однако паром продолжит ходить.",
    ],
    "kk": [
        "Жиынға Қ. Тоқаев пен Н.Ә. Назарбаев қатысты.¦ Кездесу бір сағатқа созылды.",
        "Жобаға 5 млрд. теңге бөлінді.¦ Құрылыс 2025 ж. аяқталады.",
        "Елордада жаңа мектеп ашылды¦ Сәуле Омарова оған директор болды.",
        "«Жол ашық», – деп хабарлады Көлік министрлігі.",
    ],
    "en": [
        "They sailed in 204 B.C.¦ Scipio led the fleet.",
        "In the spring of 204 B.C. Scipio sailed.",
        "Mr. Lee met Sen. Ortiz of the U.S. Senate at 5 p.m. Tuesday.¦ They spoke for an hour.",
        "She moved to the U.S.¦ Her brother stayed.",
        "Shares of Acme Inc. rose 3.5% to $10.20.¦ Analysts cheered.",
        '"Is it over?" she asked.¦ "Not yet."¦ He left.',
        "See No. 4 on p. 12.¦ It was written by John F. Kennedy.",
        "The dam held. [4]¦ Nobody was hurt.",
        "Write to Ann.Lee@example.com or use ASP.Net today.",
        "The talks ended.¦Both sides left.",
        "1. Open the valve¦ 2. Wait a minute",
        "Well... maybe not.¦ Really?!¦ Yes.",
        "A headline\n¦The text follows.",
        "The council met to discuss the new\nbridge over the river, designed by\nMaria Lopez.¦ It passed.",
    ],
    "de": [
        "Am 3. Oktober spielt der 1. FC Köln zum 20. Mal.¦ Danach ist Pause.",
        "Das kostet ca. 5 Mio. Euro, z. B. für Dr. Maier.¦ Mehr gibt es nicht.",
        "Das Team steht auf Platz 3.¦ Bayern führt.",
        "Es geschah im Jahr 1989.¦ Berlin feierte.",
        "„Das reicht.“¦ Dann ging sie.",
    ],
    "ja": [
        "文は「。」（句点）で終わる。¦本当だろうか？",
        "彼は「今日は晴れだ。散歩しよう。」と言った。¦私は頷いた。",
        "本当？と彼女は聞いた。¦成長率は３．５％だった。",
        "「もう二度とここには来ないよ。」¦太郎は店を出た。",
        "閉じない「括弧がある。¦それでも文は終わる。",
    ],
    "fr": ["M. Dupont est arrivé.¦ Il pleuvait."],
    "hi": ["आज बारिश हुई।¦ कल धूप होगी।"],
}


@pytest.mark.parametrize(("language", "marked"), [(code, case) for code, cases in CASES.items() for case in cases])
def test_sentences_end_where_a_reader_would_end_them(language, marked):
    text, expected = marked.replace("¦", ""), [part.strip() for part in marked.split("¦")]
    for named in (language, None):
        assert [sentence.text for sentence in newsglass.split_sentences(text, named)] == expected


def test_offsets_count_code_points():
    assert [(s.start, s.end) for s in newsglass.split_sentences("  Ура 🎉!\r\n\r\nДа. ")] == [(2, 8), (12, 15)]


def test_an_unknown_language_is_refused():
    with pytest.raises(newsglass.InputError, match="not a known language"):
        newsglass.split_sentences("Text.", "klingon")


PIECES = [
    *".!?…。！「」（）()«»\"'•-—\n\r\t\u2028\x1c\xa0\ud800",
    " ",
    " ",
    ". ",
    "1. ",
    "2. ",
    "[3]",
    "т.",
    "Mr",
    "The ",
]
PIECES += ["Однако ", "ашылды ", "А", "です", "word ", "a line that is long enough to be wrapped\n"]


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from([None, *CASES]))
def test_spans_lose_and_repeat_no_character(text, language):
    spans = sentence_spans(text, language)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert all(start < end and text[start:end] == text[start:end].strip() for start, end in spans)
    assert not "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)).strip()


def steps(text):
    count = 0

    def tick(*_):
        nonlocal count
        count += 1

    sys.setprofile(tick)
    try:
        sentence_spans(text)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("run", [".", ". ", "[1] ", "(1). ", "a.", "А. ", "「あ。", "（。）", "1. ", "• ", " \n"])
def test_a_long_run_takes_linear_work(run):
    sentence_spans(f"So {run * 10}")
    assert steps(f"So {run * 2000} end") < 2.5 * steps(f"So {run * 1000} end")
