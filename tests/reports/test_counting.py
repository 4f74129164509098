"""The short cuts that a large corpus needs give what the long way gives."""

import io
import shutil

import numpy as np
import polars as pl
import pytest

from newsglass.analysis.counting.labelling import Labelling
from newsglass.reports import documents, places, stories


@pytest.mark.parametrize("is_tree", [False, True])
def test_a_document_counts_once_for_each_label_and_each_above_it(is_tree):
    random = np.random.default_rng(0)
    parents = np.array([random.integers(-1, at) if at and is_tree else -1 for at in range(30)])
    rows, labels = np.nonzero(random.random((200, 30)) < 0.05)
    mask, expected = random.random(200) < 0.8, set()
    for row, label in zip(rows[mask[rows]], labels[mask[rows]], strict=True):
        while label >= 0:
            expected.add((row, label))
            label = parents[label]
    labelling = Labelling(rows, labels, 30, parents if is_tree else parents[:0])
    assert labelling.count(mask).tolist() == [sum(own == label for _, own in expected) for label in range(30)]
    wanted = random.permutation(30)[:25]
    found, positions = labelling.members(mask, wanted)
    assert sorted(zip(found, wanted[positions], strict=True)) == sorted(p for p in expected if p[1] in wanted)


@pytest.mark.parametrize("sort", ["largest", "widest", "newest"])
def test_the_first_stories_are_those_of_the_whole_list(eventful, monkeypatch, sort):
    whole = eventful.select().stories(None, sort=sort, least=1)
    monkeypatch.setattr(stories, "_SURPLUS", 1)
    assert len(whole) > 3
    assert eventful.select().stories(2, 1, sort, least=1).equals(whole[1:3])


def test_places_over_very_many_periods_are_counted_alike(placed, monkeypatch):
    dense = placed.select().place_timeline(by="day", mentioned=True)
    monkeypatch.setattr(places, "_DENSE_CELLS", 0)
    assert len(dense)
    assert placed.select().place_timeline(by="day", mentioned=True).equals(dense)


def test_an_export_outlasts_the_files_that_an_analysis_sweeps(placed, monkeypatch):
    whole = list(placed.select().documents())
    monkeypatch.setattr(documents, "_BATCH", 3)
    exported = placed.select().documents()
    first = next(exported)
    shutil.rmtree(placed._corpus.folder / "segments")
    assert [first, *exported] == whole


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet"])
def test_a_streamed_export_is_the_same_file_a_batch_at_a_time(analysed, monkeypatch, format):
    monkeypatch.setattr(documents, "_BATCH", 50)
    pieces, file = list(analysed.select().stream("documents", format)), io.BytesIO()
    count = analysed.select().export("documents", file, format)
    assert len(pieces) >= count / 50 > 1
    assert b"".join(pieces) == file.getvalue()
    assert format != "parquet" or len(pl.read_parquet(file.getvalue())) == count
