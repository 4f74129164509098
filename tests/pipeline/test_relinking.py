from types import SimpleNamespace

import polars as pl
import pytest

from newsglass.pipeline.steps.entities import _stirred

COLUMNS = ["entity", "kin", "tie", "side", "documents", "abbreviated"]
SEEN = [(1, 10, None, 0, 100, 0), (2, 10, None, 0, 5, 0), (3, 30, None, 0, 7, 0)]


def segment(table):
    return SimpleNamespace(read=lambda step, name, columns: table.select(columns))


def stirred(rows):
    table = pl.DataFrame(rows, dict.fromkeys(COLUMNS, pl.UInt32), orient="row").with_columns(key=pl.lit(""))
    segments = [segment(table[: len(SEEN)]), segment(table[len(SEEN) :])]
    return dict(_stirred(segments, [True, False]).select("id", "documents").iter_rows())


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ((1, 10, None, 0, 1, 0), {}),
        ((1, 10, None, 0, 20, 0), {1: 120, 2: 5}),
        ((4, 30, None, 0, 1, 0), {3: 7, 4: 1}),
        ((1, 10, 30, 0, 1, 1), {1: 101, 2: 5, 3: 7}),
    ],
    ids=["one more use", "many more", "a new name", "first abbreviated"],
)
def test_only_circles_that_changed_are_linked_again(new, expected):
    assert stirred([*SEEN, new]) == expected


def test_a_corpus_without_names_has_nothing_to_link():
    assert stirred([]) == {}
