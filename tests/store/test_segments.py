import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsglass.store.records import deleting, models, reading
from newsglass.store.records.segments import MAX_DOCUMENTS, claim_documents, split_evenly
from tests.corpus import articles


@given(st.integers(1, 70_000), st.sampled_from([0, 80, 3000, 5_000_000]), st.integers(1, 16))
def test_every_document_lands_in_one_segment_of_bounded_size(documents, length, workers):
    ids = np.arange(documents if length < 10_000 else documents % 100 + 1)
    runs = split_evenly(ids, np.full(len(ids), length), workers)
    assert np.array_equal(np.concatenate(runs), ids)
    assert max(map(len, runs)) <= MAX_DOCUMENTS


def test_much_text_is_shared_among_all_workers_and_little_is_not():
    assert len(split_evenly(np.arange(6000), np.full(6000, 3000), workers=4)) == 4
    assert len(split_evenly(np.arange(100), np.full(100, 3000), workers=4)) == 1


@pytest.mark.parametrize("few", [0, 20_000])
def test_documents_are_counted_wherever_they_are(analysed, add, monkeypatch, few):
    monkeypatch.setattr(reading, "_FEW_UNCLAIMED", few)
    corpus = models.Corpus.objects.get().id
    add(analysed, articles(5, start=500))
    claim_documents(corpus, 1, {})
    add(analysed, articles(3, start=600))
    add(analysed.switch("other"), articles(2))
    assert reading.count_documents(corpus) == 128
    deleting.condemn(corpus, [121, 122])
    assert reading.count_documents(corpus) == 128
    deleting.delete_condemned(corpus, lambda done: None)
    assert (reading.count_documents(corpus), analysed.switch("other").status().documents) == (126, 2)
