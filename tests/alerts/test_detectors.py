import numpy as np
import pytest
from scipy.sparse import csr_array

from newsglass.analysis.alerts.bursts import surges
from newsglass.analysis.alerts.marks import Marks
from newsglass.analysis.alerts.silence import silences
from newsglass.analysis.alerts.window import Stream, Window

MONDAY = 19_723
CHANCE = 1 / 30


def flagged(cells, day, **options):
    """`cells` are (day, source, documents in the series, other documents)."""
    rows = [(MONDAY + at, source, own) for at, source, *counts in cells for own in [1] * counts[0] + [0] * counts[1]]
    days, sources, marks = np.array(sorted(rows)).T
    window = Window.of(Stream(days, sources), MONDAY + day, 1, **options)
    return bool(window and surges(window, Marks(csr_array(marks[:, None])), CHANCE / 10, 2, 0))


def steady(days, source=0, own=3, others=97):
    return [(day, source, own, others) for day in range(days)]


def silent(volumes, day):
    days = MONDAY + np.repeat(np.arange(len(volumes)), volumes)
    return bool(silences(Stream(days, np.zeros_like(days)), MONDAY + day, CHANCE / 4))


def test_a_burst_is_found_after_three_days_of_history_and_not_after_two():
    assert flagged([*steady(3), (3, 0, 30, 70)], 3)
    assert not flagged([*steady(2), (2, 0, 30, 70)], 2)


def test_a_busy_day_is_no_burst():
    assert not flagged([*steady(30), (30, 0, 8, 242)], 30)


def test_what_is_usual_on_a_saturday_is_a_burst_on_a_wednesday():
    weeks = [(day, 0, *((30, 70) if day % 7 >= 5 else (3, 97))) for day in range(42)]
    assert not flagged([*weeks, (47, 0, 30, 70)], 47)
    assert flagged([*weeks, (44, 0, 30, 70)], 44)


def test_a_series_that_often_strays_needs_more():
    erratic = [(day, 0, *((15, 85) if day % 5 == 0 else (0, 100))) for day in range(60)]
    assert not flagged([*erratic, (60, 0, 18, 82)], 60)
    assert flagged([*steady(60), (60, 0, 18, 82)], 60)


def test_an_outage_a_new_source_and_a_bulk_import_are_no_burst():
    both = [*steady(30, 0, 0, 300), *steady(30, 1, 20, 5)]
    assert not flagged([*both, (30, 1, 20, 5)], 30)
    assert not flagged([*steady(31), (30, 1, 60, 0)], 30)
    assert not flagged([*steady(34), *((day, 1, 60, 0) for day in range(30, 34))], 33)
    assert not flagged([*steady(30), (30, 0, 400, 97)], 30)


def test_the_first_hours_of_a_day_are_judged_against_a_whole_one():
    morning = [*steady(30), (30, 0, 6, 4)]
    assert flagged(morning, 30)
    assert not flagged(morning, 30, unfinished=True)
    assert flagged([*steady(30), (30, 0, 25, 4)], 30, unfinished=True)


@pytest.mark.parametrize("dispersion", [1.01, 3])
def test_chance_alone_raises_no_more_than_its_share(dispersion):
    random = np.random.default_rng(0)
    days = MONDAY + np.repeat(np.arange(150), 100)
    counts = random.negative_binomial(2 / (dispersion - 1), 1 / dispersion, (150, 40))
    marks = Marks(csr_array((np.arange(100)[None, :, None] < counts[:, None, :]).reshape(-1, 40)))
    stream = Stream(days, np.zeros_like(days))
    assert sum(len(surges(Window.of(stream, MONDAY + day, 1), marks, CHANCE, 2, 0)) for day in range(30, 150)) <= 4


def test_a_source_is_silent_only_when_it_should_have_published():
    assert silent([30, 30, 30], 3)
    working_days = [30, 30, 30, 30, 30, 0, 0] * 3
    assert [silent(working_days, day) for day in (19, 20, 21)] == [False, False, True]
    assert not silent([1, 0, 0, 0, 0, 0, 0] * 4, 27)
