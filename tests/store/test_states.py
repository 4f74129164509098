import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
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
        tables = snapshot.documents, snapshot.about, snapshot.stories, current_directory(snapshot).pairs
        return [table.rows() for table in tables], snapshot.weights.toarray().tolist()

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
    for mask in (np.arange(after.size) % 3 == 0, np.arange(after.size) % 3 > 0):
        pairs, tally = directory.pairs.filter(mask[directory.pairs["row"]]), directory.tally(mask)
        ids = tally.leading(np.ones_like(directory.hidden), None)
        assert tally.documents(ids).tolist() == sorted(pairs["entity"].unique_counts(), reverse=True)
        assert tally.mentions(ids).sum() == pairs["mentions"].sum()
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
        ("tokens-*/languages.arrow", b"\x02\0\0\0ru", b"\xff\xff\xff\x7fru"),
        ("entities-*/documents.arrow", b"\x03\0\0\0\x03\0\0\0", b"\x03\0\0\0\xff\xff\xff\x7f"),
        ("words-*/lexicon.arrow", b"\x04\0\0\0name", b"\xff\xff\xff\x7fname"),
        ("facts-*/documents.arrow", b"\x02\0\0\0\0\0\0\0\x03", b"\x02\0\0\0\0\0\0\x7f\x03"),
    ],
)
def test_a_damaged_column_is_an_error_that_names_the_cure(named, pattern, old, new):
    column = next(named.home.glob(f"derived/*/segments/*/{pattern}"))
    assert old in column.read_bytes()
    column.write_bytes(column.read_bytes().replace(old, new))
    with pytest.raises(NewsglassError, match="newsglass rebuild"):
        named.similar(1), named.select("Merkel").entities()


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
    shapes = ["{}", "={}", "NOT {}", "{} {}", "{} OR {} OR {}", "{} -({} OR -{})"]
    queries = [plain.parse(chance.choice(shapes).format(*chance.sample(words, 3))) for _ in range(150)]
    assert len({plain.matches(query).sum() for query in queries}) > 20
    assert all(np.array_equal(indexed.matches(query), plain.matches(query)) for query in queries)
