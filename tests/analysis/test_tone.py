import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsglass.analysis.tone import model
from newsglass.analysis.tone.documents import document_tone
from newsglass.analysis.tone.names import name_tone
from newsglass.text.entities.tagger import Mentions, tag
from newsglass.text.tokens import Tokens
from training.tone.sets import as_passages

NO_NAMES = Mentions.from_rows(np.empty((0, 3), np.int64))


def tagged(language, *texts):
    passages = as_passages([""] * len(texts), texts, language)
    return passages, tag(Tokens(passages.lexicon["form"], passages.ids, passages.offsets), language)


def tone(language, *texts):
    passages, names = tagged(language, *texts)
    return document_tone(passages, language, model.load(language), names).tolist()


def towards(language, *texts):
    passages, names = tagged(language, *texts)
    negative, _, positive = name_tone(passages, language, model.load(language), names).T
    return (positive - negative).tolist()


@pytest.mark.parametrize(
    ("language", "good", "bad"),
    [
        ("ru", "Врачи спасли ребёнка", "При пожаре погибли люди"),
        ("ru", "Убытки завода сократились", "Прибыль завода сократилась"),
        ("ru", "Никто не пострадал", "Лечение не помогло"),
        ("en", "Unemployment fell again", "Exports fell again"),
        ("en", "The plan is not only good but simple", "The plan isn't good"),
    ],
)
def test_good_news_is_told_from_bad(language, good, bad):
    high, low = tone(language, good, bad)
    assert 1 >= high > 0.1 > -0.1 > low >= -1


def test_a_title_counts_as_much_as_its_text_and_no_words_have_no_tone():
    passages = as_passages(["A triumph", "A triumph", "", "?!"], ["A tragedy", "", "A tragedy", ""], "en")
    both, title, text, none = document_tone(passages, "en", model.load("en"), NO_NAMES)
    assert both == pytest.approx((title + text) / 2, abs=1e-6)
    assert np.isnan(none)


def test_names_and_nations_have_no_tone_of_their_own():
    assert len(set(tone("en", "They met Anna Hope there", "They met Anna Graves there"))) == 1
    assert len(set(tone("ru", "Приехал чеченский повар", "Приехал российский повар"))) == 1
    assert len(set(towards("en", "Donald Trump spoke on Monday.", "Joe Biden spoke on Monday."))) == 1


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Critics accused John Miller of fraud and lies. Everyone praised the brilliant Mary Stone."),
        ("ru", "Олег Седов обвиняется в мошенничестве. Анна Ветрова завоевала золотую медаль."),
    ],
)
def test_each_name_has_the_tone_of_its_own_sentence(language, text):
    blamed, praised = towards(language, text)
    assert blamed < -0.3 < 0.3 < praised
    assert [blamed, praised] == pytest.approx(towards(language, *text.replace(". ", ".|").split("|")), abs=1e-5)


def test_many_mentions_get_the_same_as_one():
    text = "Critics accused John Miller of fraud."
    assert towards("en", *[text] * 1100) == pytest.approx(towards("en", text) * 1100, abs=1e-5)


def test_two_names_in_one_sentence_differ():
    accuser, accused = towards("en", "Mary Stone said that John Miller is a corrupt liar.")
    assert accused < accuser - 0.2


PIECES = st.sampled_from(["Mary Stone", "Mr", "not", "only", "won", "fell", "profit", "fraud", ".", ",", '"', "\n"])


@settings(max_examples=25)
@given(st.lists(st.lists(PIECES, max_size=8).map(" ".join), min_size=1, max_size=3))
def test_a_document_has_no_say_in_its_neighbours_tone(texts):
    for read in (tone, towards):
        alone = [value for text in texts for value in read("en", text)]
        assert read("en", *texts) == pytest.approx(alone, abs=1e-5, nan_ok=True)


def test_the_weights_are_small():
    assert sum(path.stat().st_size for path in model.WEIGHTS.iterdir()) < 3_000_000
