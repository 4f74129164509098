import shutil

import pytest

import newsglass
from tests.corpus import articles, contents


def delete(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def truncate(path):
    path.write_bytes(path.read_bytes()[:20])


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)


def test_a_sound_home_has_no_problems_even_with_documents_waiting(analysed, add):
    add(analysed, articles(5, start=200))
    assert analysed.check() == []


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("derived", delete),
        ("derived/*/index-*", delete),
        ("derived/*/index-*/*.idx", delete),
        ("derived/*/index-*/*.pos", flip_a_byte),
        ("derived/*/index-*/meta.json", truncate),
        ("derived/*/manifest.json", truncate),
        ("derived/*/segments/*/facts-*/documents.arrow", delete),
        ("derived/*/segments/*/topics-*/weights.arrow", flip_a_byte),
        ("derived/*/lexicon-*/*/families.arrow", truncate),
    ],
)
def test_damage_is_found_and_a_rebuild_gives_the_same_corpus(analysed, analysed_home, pattern, damage):
    before = contents(analysed), analysed.select("flood").hits()
    damage(next(analysed.home.glob(pattern)))
    (problem,) = analysed.check()
    assert "newsglass rebuild" in problem
    analysed.rebuild()
    assert analysed.check() == []
    assert (contents(analysed), analysed.select("flood").hits()) == before


def test_a_lost_model_is_named_and_retraining_replaces_it(analysed):
    truncate(next(analysed.home.glob("models/*")))
    assert "--retrain" in analysed.check()[0]
    with pytest.raises(newsglass.NewsglassError, match="damaged"):
        analysed.rebuild()
    assert analysed.analyze(retrain=True).topics == 4
    assert analysed.check() == []
