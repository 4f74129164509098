import numpy as np
import pytest

from newsglass.analysis.criteria.wordlists import list_scores
from newsglass.analysis.passages import Passages
from newsglass.text.lexicon import describe_forms
from newsglass.text.tokens import tokenize

WORDS = {"win": 1, "crisis": -1, "end of the crisis": 0.5, "collaps*": -0.8, "well-paid": 0.6}


def score(text, language="en", words=WORDS, two_sided=True, title=""):
    tokens = tokenize([title, text], language)
    passages = Passages(describe_forms(tokens.forms, language), tokens.ids, tokens.offsets, np.array([-1]))
    return list_scores(passages, language, words, two_sided)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She wins.", 0.5),
        ("Wins and wins and a crisis", 0.25),
        ("They did not really win", -0.5),
        ("They didn’t win", -0.5),
        ("Like it or not, they win", 0.5),
        ("Not one of those will win", 0.5),
        ("They not only win", 0.5),
        ("The end of the crisis", 0.25),
        ("No end of the crisis", -0.25),
        ("A collapsing roof", -0.4),
        ("Well-paid work", 0.3),
        ("Nothing listed", np.nan),
        ("", np.nan),
    ],
)
def test_entries_are_found_in_any_form_and_turned_round_by_negation(text, expected):
    assert score(text) == pytest.approx(expected, nan_ok=True)


def test_neither_a_negation_nor_a_phrase_runs_from_the_title_into_the_text():
    assert score("Win", title="Why not") == 0.5
    assert score("the crisis", title="End of") == -0.5


@pytest.mark.parametrize(
    ("language", "entry", "plain", "negated"),
    [
        ("ru", "победа", "Рады победе", "Вернулись без победы"),
        ("ru", "рост", "Ждут роста", "Роста пока нет"),
        ("de", "Erfolg", "Große Erfolge", "Keine Erfolge"),
        ("kk", "жақсы", "Бұл жақсы", "Бұл жақсы емес"),
        ("ja", "成功", "実験は成功した", "実験は成功しなかった"),
    ],
)
def test_each_language_has_its_own_negations(language, entry, plain, negated):
    assert [score(text, language, {entry: 1}) for text in (plain, negated)] == [0.5, -0.5]


def test_on_a_one_sided_scale_absent_and_negated_words_give_zero():
    assert [score(text, two_sided=False) for text in ("A win", "No win", "Nothing")] == [0.5, 0, 0]
