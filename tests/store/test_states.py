import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest

from newsglass.errors import NewsglassError
from newsglass.store.columns import handover, parts
from newsglass.store.once import Kept, once


def test_a_value_is_computed_once_and_holds_up_nobody_who_wants_another():
    kept, calls, others_done = Kept(), [], threading.Event()

    class Owner:
        @once
        def value(self):
            calls.append(self)
            return self is quick or others_done.wait(10)

    slow, quick = Owner(), Owner()
    with ThreadPoolExecutor(4) as pool:
        waiting = [pool.submit(lambda: slow.value) for _ in range(2)]
        waiting += [pool.submit(kept, "slow", 1, lambda: calls.append("slow") or others_done.wait(10)) for _ in "ab"]
        while len(calls) < 2:
            time.sleep(0.001)
        assert (quick.value, kept("quick", 1, lambda: 1), kept("quick", 1, list), kept("quick", 2, list)) == (
            1,
            1,
            1,
            [],
        )
        others_done.set()
    assert all(one.result() for one in waiting)
    assert len(calls) == 3


def test_a_new_state_reads_only_its_new_segments_and_equals_one_read_afresh(named, add, monkeypatch):
    from newsglass.store.directory import current_directory
    from newsglass.store.snapshot import Snapshot, current_snapshot

    def contents(snapshot):
        tables = snapshot.documents, snapshot.about, snapshot.stories
        mentions = [column.tolist() for column in current_directory(snapshot).mentions]
        return [table.rows() for table in tables], mentions, snapshot.weights.toarray().tolist()

    before, read, verify = current_snapshot(named._corpus), set(), parts.verify_tables
    contents(before)
    add(named, [{"title": "Angela Merkel speaks", "text": "Angela Merkel spoke in Berlin. Then Merkel left."}])
    named.analyze()
    monkeypatch.setattr(parts, "verify_tables", lambda folder: read.add(folder.parent) or verify(folder))
    after = current_snapshot(named._corpus)
    found = contents(after)
    assert read == {after.manifest.segments[-1].folder}
    assert found == contents(Snapshot(after.corpus, after.manifest))

    directory = current_directory(after)
    starts, entities, counts = directory.mentions
    every = pl.DataFrame({"row": np.arange(after.size).repeat(np.diff(starts)), "entity": entities, "mentions": counts})
    for mask in (np.arange(after.size) % 3 == 0, np.arange(after.size) % 3 > 0):
        pairs, tally = every.filter(mask[every["row"]]), directory.tally(mask)
        ids = tally.leading(np.ones_like(directory.hidden), None)
        assert tally.documents(ids).tolist() == sorted(pairs["entity"].unique_counts(), reverse=True)
        assert tally.mentions(ids).sum() == pairs["mentions"].sum()
        rows, places = directory.members(mask, ids[:2])
        assert list(zip(rows, ids[places], strict=True)) == pairs.filter(pl.col("entity").is_in(ids[:2]))[:, :2].rows()
        assert tally.leading(np.ones_like(directory.hidden), 2).tolist() == ids[:2].tolist()


def test_a_server_loads_a_state_before_it_is_published(analysed, monkeypatch):
    from dataclasses import replace

    from newsglass.store import snapshot
    from newsglass.store.columns.manifest import publish
    from newsglass.web import preparing

    monkeypatch.setattr(snapshot, "_LARGE", 0)
    monkeypatch.setattr(snapshot.gc, "collect", lambda: 0)
    monkeypatch.setattr(preparing, "_LOOK_SECONDS", 0.01)
    before = snapshot.current_snapshot(analysed._corpus)
    folder, draft = before.manifest.folder, replace(before.manifest, lexicon=before.manifest.lexicon * 2)
    preparing.Preparer(analysed._home).start()
    while not any(folder.glob("reader-*")):
        time.sleep(0.01)
    with handover.offered(draft):
        assert snapshot.current_snapshot(analysed._corpus) is before
        publish(draft)
    after = snapshot.current_snapshot(analysed._corpus)
    assert after.manifest == draft
    assert {"documents", "searcher", "about"} <= vars(after).keys()
    analysed.close()
    assert not [*folder.glob("reader-*"), *folder.glob("offered*")]


def test_a_server_that_has_died_holds_an_analysis_up_only_for_a_while(tmp_path, monkeypatch):
    from newsglass.store.columns.manifest import Manifest

    monkeypatch.setattr(handover, "_PATIENCE_SECONDS", 0.1)
    handover.Reader(tmp_path).sign()
    for _ in range(2):
        with handover.offered(Manifest(tmp_path, index="new")):
            pass
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("pattern", "old", "new"),
    [
        ("segments/*/tokens-*/languages.arrow", b"\x02\0\0\0ru", b"\xff\xff\xff\x7fru"),
        ("segments/*/entities-*/documents.arrow", b"\x03\0\0\0\x03\0\0\0", b"\x03\0\0\0\xff\xff\xff\x7f"),
        ("segments/*/words-*/lexicon.arrow", b"\x04\0\0\0name", b"\xff\xff\xff\x7fname"),
        ("lexicon-*/*/families.arrow", b"\x0a\0\0\0\xd0", b"\xff\xff\xff\x7f\xd0"),
        ("segments/*/facts-*/documents.arrow", b"\x02\0\0\0\0\0\0\0\x03", b"\x02\0\0\0\0\0\0\x7f\x03"),
    ],
)
def test_a_damaged_column_is_an_error_that_names_the_cure(named, pattern, old, new):
    column = next(named.home.glob(f"derived/*/{pattern}"))
    assert old in column.read_bytes()
    column.write_bytes(column.read_bytes().replace(old, new))
    with pytest.raises(NewsglassError, match="newsglass rebuild"):
        named.similar(1), named.select("п* с* м* т*").entities()


@pytest.mark.parametrize("name", ["offsets", "ids"])
def test_damaged_tokens_give_neither_wrong_phrases_nor_wrong_similar_documents(named, name):
    file = next(named.home.glob(f"derived/*/segments/*/tokens-*/{name}.arrow"))
    column = pl.read_ipc(file.read_bytes()).to_series()
    (column + (np.arange(len(column)) > 0) * 10**6).cast(column.dtype).to_frame().write_ipc(file)
    first, *others = named.document(1)["text"].split()[:3]
    # With a prefix, it is a query that neither engine takes.
    for ask in (lambda: named.similar(1), named.select(f'"{first}* {" ".join(others)}"~9').count):
        with pytest.raises(NewsglassError, match="newsglass rebuild"):
            ask()


def test_the_bits_of_common_words_give_the_engines_matches(analysed, add, monkeypatch):
    from newsglass.store import snapshot
    from newsglass.store.search import common_words

    monkeypatch.setattr(snapshot, "_LARGE", 0)
    monkeypatch.setattr(common_words, "WORDS", 30)
    monkeypatch.setattr(snapshot.gc, "collect", lambda: 0)
    snapshot.current_snapshot(analysed._corpus).index_common_words()
    add(analysed, [{"title": "Flood", "text": "The rivers flooded the floods."}])
    analysed.analyze()
    indexed = snapshot.current_snapshot(analysed._corpus)
    indexed.index_common_words()
    plain, chance = snapshot.Snapshot(indexed.corpus, indexed.manifest), random.Random(0)
    words = [*map(min, indexed._common.words), "floods", "rivers", "flo*", "title:flood", "zeppelin", '"the rivers"']
    words += [f"{word[:letters]}*" for word in words[:30:5] for letters in (1, 3)]
    shapes = ["{}", "={}", "NOT {}", "{} {}", "{} OR {} OR {}", "{} -({} OR -{})"]
    shapes += ['"{} {}"', '"{} {}"~3', '"{} {} {}"~9', 'title:"{}"~3', 'title:"{} {} {}"~9', '{} -"{} {}"~9']
    queries = [plain.parse(chance.choice(shapes).format(*chance.sample(words, 3))) for _ in range(200)]
    assert len({plain.matches(query).sum() for query in queries}) > 20
    few = [np.arange(plain.size) % 4 == part for part in (0, 1)]
    found = [(indexed.matches_among(query, rows), plain.matches(query), rows) for query in queries for rows in few]
    assert all(np.array_equal(ours[rows], whole[rows]) for ours, whole, rows in found)
    assert any(not np.array_equal(ours, whole) for ours, whole, _ in found)
    assert all(np.array_equal(indexed.matches(query), plain.matches(query)) for query in queries)


def test_the_engine_is_asked_once_for_a_rare_phrase_under_any_filters(analysed, monkeypatch):
    from newsglass.store import snapshot

    monkeypatch.setattr(snapshot, "_LARGE", 0)
    published = snapshot.current_snapshot(analysed._corpus)
    state, asked = snapshot.Snapshot(published.corpus, published.manifest), []
    state.index_common_words()
    monkeypatch.setattr(state, "_ask_engine", lambda query: asked.append(query) or published.matches(query))
    queries = [state.parse(f'"zeppelin {word}"') for word in ("landed", "sailed", "burned")]
    for part in range(4):
        for query in queries:
            state.matches_among(query, np.arange(state.size) % 4 == part)
    assert not any(state.matches(query).any() for query in queries)
    assert asked == queries


def test_a_selection_whose_first_layer_failed_is_never_answered_without_it(analysed):
    from newsglass.reports.filters import Filters
    from newsglass.reports.stored_selections import Layered
    from newsglass.store.snapshot import current_snapshot

    state = current_snapshot(analysed._corpus)
    scope = Layered(state, [Filters(topic=(10**6,)), Filters(topic=(state.topic_ids[0],))], None)
    for _ in range(2):
        with pytest.raises(NewsglassError, match="no topic or theme"):
            _ = scope.count


def test_a_server_lets_go_of_a_removed_corpus(analysed, monkeypatch):
    from newsglass.pipeline.removing import remove_corpus
    from newsglass.store import snapshot
    from newsglass.web import preparing

    monkeypatch.setattr(snapshot.gc, "collect", lambda: 0)
    monkeypatch.setattr(preparing, "_LOOK_SECONDS", 0.01)
    folder = snapshot.current_snapshot(analysed._corpus).manifest.folder
    remove_corpus(analysed._corpus)
    assert folder in snapshot.read_corpora(analysed._home)
    preparing.Preparer(analysed._home).start()
    deadline = time.monotonic() + 10
    while folder in snapshot.read_corpora(analysed._home):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_damage_in_some_segments_of_the_published_state_is_called_damage(tmp_path):
    from newsglass.store.columns.files import DamagedError
    from newsglass.store.columns.manifest import Manifest, Segment, publish
    from newsglass.store.columns.superseded import SupersededError

    first, second, swept = (Segment(id_, 1, tmp_path, {"topics": "topics-1"}) for id_ in (1, 2, 3))
    publish(Manifest(tmp_path, (first, second)))
    for segment, error in ((first, DamagedError), (swept, SupersededError)):
        with pytest.raises(error):
            parts.Parts(Manifest(tmp_path, (segment,))).read(segment, "topics", "weights")


def test_a_deleted_name_finds_nobody_in_a_state_that_was_loaded_before_it_went(named):
    from newsglass.store.directory import current_directory
    from newsglass.store.records import corrections, deleting, entities
    from newsglass.store.snapshot import current_snapshot

    corpus, state = named._corpus.id, current_snapshot(named._corpus)
    known = state.parts.table("entities", "counts").filter(type="PER", is_vague=False)["entity"][0]
    name = corrections.add_name(corpus, "zzyzx|PER|en|", "zzyzx", "Zzyzx")
    entities.save_links({name: known})
    assert current_directory(state).entity_of[name] != name
    named.select().entities(name="zzyzx")
    deleting.forget_names(corpus, [name])
    assert named.select().entities(name="zzyzx").is_empty()
