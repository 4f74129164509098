import numpy as np
import polars as pl
import pytest

from newsglass.analysis.criteria.learning import Examples, learn
from newsglass.analysis.passages import Passages

SUBJECTS = np.arange(400) % 20
RATED = 1.0 * (SUBJECTS < 10)


def model(shared_words, labels):
    """Each document has its topic's word and, with `shared_words`, one that all topics rated alike have."""
    lexicon = pl.DataFrame({"term": [f"w{n}" for n in range(22)], "kind": "word"})
    ids = np.column_stack([SUBJECTS, 20 + RATED if shared_words else SUBJECTS]).astype(np.uint32).ravel()
    passages = Passages(lexicon, ids, np.arange(801), np.zeros(400, np.int64))
    judges = np.arange(400) < 20
    examples = Examples(
        passages, RATED, {"topics": RATED}, np.where(judges, labels, np.nan), judges, 0, RATED, SUBJECTS
    )
    return learn(examples, ["en"], [])


@pytest.mark.parametrize("shared_words", [True, False])
def test_where_a_few_labels_cannot_tell_the_held_out_topics_decide(shared_words):
    found = model(shared_words, RATED)
    assert 0 == found.plain_error < found.error < 0.01
    assert found.helps == (found.explained > 0.2) == shared_words
