import polars as pl
import pytest

from newsglass.errors import NewsglassError
from newsglass.store.search import tantivy_engine
from newsglass.store.search.engine import TEXT_FIELDS, Entries
from newsglass.store.search.query import Phrase, Slot

WORD = Phrase((Slot(frozenset(["word"])),))


@pytest.fixture
def engine(tmp_path):
    engine = tantivy_engine.TantivyEngine(tmp_path / "index")
    engine.create()
    return engine


def entries(segment, ids):
    return Entries(segment, pl.DataFrame({"id": ids, **dict.fromkeys(TEXT_FIELDS, "word")}))


def test_the_match_set_is_exact_across_blocks_and_requests(engine, monkeypatch):
    monkeypatch.setattr(tantivy_engine, "BLOCKS_PER_REQUEST", 3)
    ids = [*range(47, 97), 143, 144, 191, 192, 1000]
    engine.replace([], [entries("a", ids)])
    assert sorted(engine.searcher().matches(WORD)) == ids


def test_a_segment_is_replaced_as_one_change(engine):
    engine.replace([], [entries("a", [1, 2]), entries("b", [3])])
    before = engine.searcher()
    engine.replace(["a"], [entries("c", [1, 2, 4])])
    assert before.segments() == {"a": 2, "b": 1}
    assert engine.searcher().segments() == {"b": 1, "c": 3}


def test_a_failed_change_leaves_the_index_as_it_was(engine):
    def failing():
        yield entries("b", [2])
        raise KeyError

    engine.replace([], [entries("a", [1])])
    with pytest.raises(KeyError):
        engine.replace(["a"], failing())
    engine.replace([], [entries("c", [3])])
    assert engine.searcher().segments() == {"a": 1, "c": 1}


def test_a_document_indexed_twice_is_an_error_and_not_its_neighbour(engine):
    engine.replace([], [entries("a", [4]), entries("b", [4])])
    with pytest.raises(NewsglassError, match="rebuild"):
        engine.searcher().matches(WORD)
