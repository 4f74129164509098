"""What every search engine must do, and that all of them answer alike."""

import random
from itertools import permutations

import numpy as np
import polars as pl
import pytest

from newsglass.errors import NewsglassError
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.columns.wording import Words
from newsglass.store.search import opensearch_view, searcher, tantivy_engine
from newsglass.store.search.engine import Sought
from newsglass.store.search.positions import Finder
from newsglass.store.search.query import EVERYTHING, And, Not, Or, Phrase, Slot
from newsglass.store.search.searcher import Searcher
from tests.engines import WORD, entries, server_index, word

WORDS = ["a", "ab", "abc", "b", "ba", "c", "ё", "雨", "𝔞", "1.5", 'q"\\', "x*", "(", "l" * 300, "l" * 301]


@pytest.fixture
def embedded(tmp_path):
    engine = tantivy_engine.TantivyEngine(tmp_path / "index")
    engine.create()
    return engine


@pytest.fixture
def served(opensearch):
    with server_index(opensearch.url(), shards=2) as engine:
        yield engine


@pytest.fixture(params=["embedded", pytest.param("served", marks=pytest.mark.server)])
def engine(request):
    return request.getfixturevalue(request.param)


def view(engine):
    return engine.view(engine.segments())


def searching(engine, documents):
    """`documents` maps an id to the words of its title and of its text."""
    titles, texts = ([" ".join(parts[n]) for parts in documents.values()] for n in (0, 1))
    engine.replace([], [entries("a", list(documents), texts, titles)])
    runs = [part for parts in documents.values() for part in parts]
    words, ids = np.unique([token for run in runs for token in run], return_inverse=True)
    tokens = TokenRuns(ids.astype(np.uint32), np.cumsum([0, *map(len, runs)]))

    def having_phrase(phrase, candidates):
        numbers = np.array(list(documents))
        rows = np.flatnonzero(np.isin(numbers, candidates))
        spelled = Words(pl.Series(words.tolist(), dtype=pl.String))
        return np.sort(numbers[rows[Finder(phrase).reading(tokens, rows, spelled)()] if len(rows) else rows])

    return Searcher(view(engine), having_phrase)


def holds(query, title, text):
    """The query language's meaning, with no thought of speed."""
    if isinstance(query, Not):
        return not holds(query.part, title, text)
    if not isinstance(query, Phrase):
        return (all if isinstance(query, And) else any)(holds(part, title, text) for part in query.parts)
    size = len(query.slots)
    for words in [title] if query.title_only else [title, text]:
        for start in range(len(words)):
            window = words[start : start + size + (query.slop or 0)]
            for chosen in [window] if query.slop is None else permutations(window, size):
                if len(chosen) == size and all(map(Slot.accepts, query.slots, chosen)):
                    return True
    return False


def random_documents(chance, count):
    ids = chance.sample([*range(1, 200), *range(2_879_950, 2_880_050), *range(9_000_000, 9_000_050)], count)
    return {id_: [chance.choices(WORDS, k=chance.randrange(most)) for most in (4, 12)] for id_ in ids}


def random_query(chance, depth=3):
    kind = chance.choice([Phrase, Phrase, And, Or, Not]) if depth else Phrase
    if kind is Not:
        return Not(random_query(chance, depth - 1))
    if kind is not Phrase:
        return kind(tuple(random_query(chance, depth - 1) for _ in range(chance.randint(2, 3))))
    slots = []
    for _ in range(chance.choice([1, 1, 2, 2, 3, 4])):
        words = frozenset(chance.choices(WORDS, [20] * (len(WORDS) - 2) + [1, 1], k=chance.randint(1, 3)))
        slots.append(Slot(prefix=min(words), terms=words) if chance.random() < 0.1 else Slot(words, terms=words))
    return Phrase(tuple(slots), chance.choice([None, None, None, 0, 1, 2]), chance.random() < 0.2)


def test_the_match_set_is_exact_across_blocks_and_requests(engine, monkeypatch):
    monkeypatch.setattr(tantivy_engine, "BLOCKS_PER_REQUEST", 3)
    monkeypatch.setattr(opensearch_view, "BLOCKS_PER_REQUEST", 3)
    ids = [*range(47, 97), 143, 144, 191, 192, 1000]
    engine.replace([], [entries("a", ids)])
    assert sorted(view(engine).matches(WORD)) == ids


def test_a_view_does_not_change_while_its_segments_are_replaced(engine):
    engine.replace([], [entries("a", [1, 2]), entries("b", [3])])
    before = view(engine)
    engine.replace([], [entries("c", [1, 2, 4], "other")])
    assert sorted(before.matches(WORD)) == [1, 2, 3]
    assert (list(before.matches(word("other"))), before.frequencies(["word", "other"])) == ([], [3, 0])
    engine.replace(["a"], [])
    assert engine.segments() == {"b": 1, "c": 3}
    assert list(view(engine).matches(WORD)) == [3]


def test_a_failed_change_leaves_readers_their_answers_and_can_be_made_again(engine):
    def failing():
        yield entries("b", [2])
        raise KeyError

    engine.replace([], [entries("a", [1])])
    with pytest.raises(KeyError):
        engine.replace([], failing())
    assert list(engine.view({"a": 1}).matches(WORD)) == [1]
    engine.replace([], [entries("b", [2, 3])])
    assert engine.segments() == {"a": 1, "b": 2}


def test_a_document_indexed_twice_is_an_error_and_not_its_neighbour(engine):
    engine.replace([], [entries("a", [4]), entries("b", [4])])
    with pytest.raises(NewsglassError, match="rebuild"):
        view(engine).matches(WORD)


def test_random_queries_match_what_they_mean(engine):
    chance = random.Random(1)
    documents = random_documents(chance, 60)
    found = searching(engine, documents)
    for _ in range(50):
        query = random_query(chance, 2)
        assert sorted(found.matches(query)) == [id_ for id_ in sorted(documents) if holds(query, *documents[id_])], (
            query
        )


@pytest.mark.server
def test_both_engines_give_the_same_match_sets(embedded, served):
    chance = random.Random(2)
    documents = random_documents(chance, 300)
    ours, theirs = searching(embedded, documents), searching(served, documents)
    sizes = set()
    for number in range(80):
        query = random_query(chance)
        expected = sorted(ours.matches(query))
        assert sorted(theirs.matches(query)) == expected, query
        assert number % 4 or sorted(id_ for id_, _ in theirs.best(query, 400)) == expected, query
        sizes.add(len(expected))
    assert len(sizes) > 30


@pytest.mark.server
def test_both_engines_give_the_same_scores(embedded, served):
    chance = random.Random(3)
    documents = {id_: [chance.choices(WORDS[:9], k=chance.randint(1, n)) for n in (4, 30)] for id_ in range(1, 200)}
    query = Or((word("a", "b"), word("c"), Not(word("ab"))))
    ours, theirs = (dict(searching(engine, documents).best(query, 200)) for engine in (embedded, served))
    assert theirs == pytest.approx(ours, rel=1e-4)


def nested(levels):
    query = word("w1")
    for level in range(levels):
        query = Or((Not(And((word("w0"), query))), word(f"none{level}")))
    return query


LONG = [f"w{n}" for n in range(1100)]
LARGE = {
    "many alternatives": Or(tuple(word(one) for one in LONG[2:])),
    "many conditions": And(tuple(word(one) for one in LONG)),
    "a long phrase": Phrase(tuple(word(one).slots[0] for one in LONG)),
    "a word of many forms": Phrase((Slot(frozenset(f"w{n}" for n in range(1099, 67_000))),)),
    "a phrase of many forms": Phrase((Slot(frozenset(LONG[5:])), Slot(frozenset(LONG[:5])))),
    "a prefix of many words": Phrase((Slot(frozenset(["w0"])), Slot(prefix="w"))),
    "a long word": word("я" * 19_000),
    "a long prefix": Phrase((Slot(prefix="я" * 18_000),)),
    "deep nesting": nested(50),
}


def test_queries_beyond_the_limits_of_a_request_are_exact(engine):
    texts = [LONG, LONG[::-1], [*LONG[:700], "x", *LONG[700:]], ["w0", "w1"], ["w0", "я" * 19_000, "w1"], ["я" * 900]]
    documents = {id_: [[], text] for id_, text in enumerate(texts, 1)}
    found = searching(engine, documents)
    expected = [[1, 2, 3], [1, 2, 3], [1], [1, 2, 3], [2], [1, 3, 4], [5], [5], [1, 2, 3, 4, 5, 6]]
    for (name, query), ids in zip(LARGE.items(), expected, strict=True):
        assert sorted(found.matches(query)) == sorted(id_ for id_, _ in found.best(query, 10)) == ids, name


def test_a_prefix_in_a_phrase_can_fit_more_words_than_the_engine_expands(embedded):
    found = searching(embedded, {1: [[], [f"w{n}" for n in range(17_000)]], 2: [[], ["w1", "w0"]]})
    query = Phrase((Slot(frozenset(["w0"])), Slot(prefix="w")))
    assert list(found.matches(query)) == [id_ for id_, _ in found.best(query, 5)] == [1]


@pytest.mark.parametrize("named", [0, 1000])
def test_a_ranking_put_together_from_shares_is_that_of_the_whole(embedded, monkeypatch, named):
    chance = random.Random(4)
    found = searching(embedded, random_documents(chance, 300))
    query, among = And((Or(tuple(map(word, WORDS[:6]))), Not(word("雨")))), np.arange(150)
    whole = [score for _, score in found.best(query, 5, among)]
    monkeypatch.setattr(tantivy_engine.TantivyView, "most_terms", 5)
    monkeypatch.setattr(searcher, "_NAMED_MATCHES", named)
    assert [score for _, score in found.best(query, 5, among)] == pytest.approx(whole)


def test_hits_and_named_documents_can_outnumber_a_window(engine):
    ids = list(range(3_000_000, 3_010_300))
    engine.replace([], [entries("a", ids, ["word " * (1 + id_ % 3) for id_ in ids], "")])
    among = np.arange(2_930_100, 3_010_250)
    hits = view(engine).best(EVERYTHING, [Sought("text", frozenset(["word"]))], 10_200, among)
    assert len(dict(hits)) == 10_200
    assert set(dict(hits)) <= set(among.tolist())
    assert [id_ % 3 for id_, _ in hits] == sorted((id_ % 3 for id_ in ids[:10_250]), reverse=True)[:10_200]
