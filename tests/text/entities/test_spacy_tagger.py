import json
import sys

import pytest

from newsglass.errors import InputError
from newsglass.settings import load_settings
from newsglass.text.entities.finding import find_entities
from newsglass.text.entities.offsets import Mention


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pipeline = pytest.importorskip("spacy").blank("xx")
    labels = {"blip": "PERSON", "blop": "GPE", "blup": "MONEY"}
    pipeline.add_pipe("entity_ruler").add_patterns(
        [{"pattern": word, "label": label} for word, label in labels.items()]
    )
    folder = tmp_path_factory.mktemp("pipeline")
    pipeline.to_disk(folder)
    return str(folder)


def test_a_pipeline_replaces_the_tagger_for_its_language_alone(model):
    texts = ["blip paid blup in blop or in Paris"]
    assert find_entities(texts, "fr", {"fr": model}) == [[Mention(0, 4, "PER", "blip"), Mention(18, 22, "LOC", "blop")]]
    assert find_entities(texts, "en", {"fr": model}) == find_entities(texts, "en")


def test_a_long_text_keeps_its_offsets(model):
    found = find_entities(["", "so blip " * 3000], "fr", {"fr": model})
    assert [[mention.start for mention in mentions] for mentions in found] == [[], list(range(3, 24_000, 8))]


def test_annotate_follows_the_setting(model, tmp_path, command):
    (tmp_path / "newsglass.toml").write_text(f"[entity_models]\nen = {json.dumps(model)}\n")
    (tmp_path / "texts.jsonl").write_text('{"text": "blip", "language": "en"}\n')
    done = command("annotate", tmp_path / "texts.jsonl", home=tmp_path)
    assert json.loads(done.stdout)["entities"] == [{"start": 0, "end": 4, "type": "PER", "name": "blip"}]


def test_the_variable_lists_pairs(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSGLASS_ENTITY_MODELS", "DE = one, fr=two")
    assert load_settings(tmp_path).entity_models == {"de": "one", "fr": "two"}
    monkeypatch.setenv("NEWSGLASS_ENTITY_MODELS", "de_core_news_sm")
    with pytest.raises(InputError, match="NEWSGLASS_ENTITY_MODELS: write it like de="):
        load_settings(tmp_path)


def test_a_pipeline_that_finds_no_names_is_refused(tmp_path):
    pytest.importorskip("spacy").blank("xx").to_disk(tmp_path)
    with pytest.raises(InputError, match="finds no names"):
        find_entities(["text"], "en", {"en": str(tmp_path)})


def test_missing_spacy_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(InputError, match=r'pip install "newsglass\[spacy\]"'):
        find_entities(["text"], "en", {"en": "en_core_web_sm"})
