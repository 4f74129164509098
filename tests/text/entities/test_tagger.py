from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsglass.text.entities.decoding import FIRST, INNER, KINDS, LABELS, LAST, ONLY, best_spans
from newsglass.text.entities.network import WEIGHTS
from newsglass.text.entities.tagger import LANGUAGES, TYPES, tag
from newsglass.text.tokens import tokenize

SENTENCE = "Yesterday Angela Merkel flew to Paris."


def test_mentions_are_places_among_the_tokens():
    mentions = tag(tokenize(["", SENTENCE, "", SENTENCE, ""], "en"), "en")
    assert mentions.starts.tolist() == [1, 5, 8, 12]
    assert mentions.ends.tolist() == [3, 6, 10, 13]
    assert [TYPES[kind] for kind in mentions.types] == ["PER", "LOC", "PER", "LOC"]


def test_a_long_text_and_a_long_batch_lose_nothing_at_the_seams():
    mentions = tag(tokenize([f"{SENTENCE} " * 4000, *[SENTENCE] * 4000], "en"), "en")
    assert mentions.starts.tolist() == [7 * at + start for at in range(8000) for start in (1, 5)]


def test_a_mention_stays_inside_its_text():
    tokens = tokenize(["It was Angela", "Merkel said so."], "en")
    mentions = tag(tokens, "en")
    assert not np.any((mentions.starts < tokens.offsets[1]) & (mentions.ends > tokens.offsets[1]))
    assert len(mentions.starts)


def test_a_full_name_vouches_for_its_surname_in_the_same_text_only():
    def last_type(texts):
        return TYPES[tag(tokenize(texts, "en"), "en").types[-1]]

    full, lone = "The coach, Peter Sunderland, was there with all of them.", "They all liked Sunderland."
    assert last_type([f"{full}\n{lone}"]) == "PER"
    assert last_type([full, lone]) != "PER"


def test_the_weights_are_small_and_hold_no_pickle():
    paths = [WEIGHTS / f"{language}.npz" for language in LANGUAGES]
    assert sum(path.stat().st_size for path in paths) <= 20_000_000
    for path in paths:
        with np.load(path, allow_pickle=False) as arrays:
            assert all(array.dtype.kind in "iuf" for array in arrays.values())


def every_choice(start, count):
    if start == count:
        yield []
        return
    yield from every_choice(start + 1, count)
    for end, kind in product(range(start + 1, count + 1), range(KINDS)):
        yield from ([[start, end, kind], *rest] for rest in every_choice(end, count))


def total(scores, spans):
    labels = np.zeros(len(scores), int)
    for start, end, kind in spans:
        places = [ONLY] if end - start == 1 else [FIRST, *[INNER] * (end - start - 2), LAST]
        labels[start:end] = 1 + 4 * kind + np.array(places)
    return scores[range(len(scores)), labels].sum()


@given(st.integers(1, 4), st.integers(0, 1000))
def test_decoding_finds_the_best_of_all_choices(count, seed):
    scores = np.random.default_rng(seed).normal(size=(count, LABELS)).astype(np.float32)
    assert best_spans(scores).tolist() == max(every_choice(0, count), key=lambda spans: total(scores, spans))
