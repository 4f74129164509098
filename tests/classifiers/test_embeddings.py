"""The model here is a real BERT, but tiny and made on the spot: a word and its translation share a vector."""

import json
import shutil
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

import newsglass
from newsglass import InputError
from newsglass.analysis.embeddings.encoder import Encoder
from newsglass.pipeline import embedding
from tests.corpus import SUBJECTS, articles

SIZE, HEADS = 32, 4
ENGLISH, RUSSIAN = (" ".join(SUBJECTS[code].values()).split() for code in ("en", "ru"))
WORDS = ["[UNK]", *ENGLISH, *RUSSIAN]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("model"), np.random.default_rng(0)
    meanings = random.normal(size=(4, SIZE)).repeat(12, axis=0) + random.normal(size=(48, SIZE)) / 2
    weights = {
        "embeddings.word_embeddings.weight": np.vstack([np.zeros(SIZE), meanings, meanings]),
        "embeddings.position_embeddings.weight": random.normal(size=(64, SIZE)) / 20,
        "embeddings.token_type_embeddings.weight": np.zeros((2, SIZE)),
    }
    layers = [f"attention.self.{name}" for name in ("query", "key", "value")]
    for name in [*layers, "attention.output.dense", "intermediate.dense", "output.dense"]:
        weights[f"encoder.layer.0.{name}.weight"] = random.normal(size=(SIZE, SIZE)) / 8
        weights[f"encoder.layer.0.{name}.bias"] = random.normal(size=SIZE) / 50
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        weights[f"{name}.LayerNorm.weight"] = random.uniform(0.8, 1.2, SIZE)
        weights[f"{name}.LayerNorm.bias"] = random.normal(size=SIZE) / 50
    save_file({name: value.astype(np.float32) for name, value in weights.items()}, folder / "model.safetensors")
    tokenizer = Tokenizer(models.WordPiece({word: at for at, word in enumerate(WORDS)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.save(folder / "tokenizer.json")
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": SIZE, "num_attention_heads": HEADS}
    files = {
        "config.json": config | {"num_hidden_layers": 1, "max_position_embeddings": 64, "layer_norm_eps": 1e-12},
        "modules.json": [{"type": f"sentence_transformers.models.{name}"} for name in ("Transformer", "Pooling")],
        "1_Pooling/config.json": {"pooling_mode_mean_tokens": True},
    }
    (folder / "1_Pooling").mkdir()
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return folder


@pytest.fixture
def embedded(model, empty_home, tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSGLASS_EMBEDDINGS", "true")
    monkeypatch.setenv("NEWSGLASS_EMBEDDING_MODEL", str(model))
    with newsglass.open(shutil.copytree(empty_home, tmp_path / "home")) as news:
        yield news


def by_the_book(stored, ids):
    def dense(name, x):
        return x @ stored[f"encoder.layer.0.{name}.weight"].T + stored[f"encoder.layer.0.{name}.bias"]

    def norm(name, x):
        standard = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return standard * stored[f"{name}.LayerNorm.weight"] + stored[f"{name}.LayerNorm.bias"]

    words, places = (stored[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position"))
    x = norm("embeddings", words[ids] + places[: len(ids)])
    parts = (np.hsplit(dense(f"attention.self.{name}", x), HEADS) for name in ("query", "key", "value"))
    heads = [softmax(q @ k.T / (SIZE / HEADS) ** 0.5, axis=1) @ v for q, k, v in zip(*parts, strict=True)]
    x = norm("encoder.layer.0.attention.output", x + dense("attention.output.dense", np.hstack(heads)))
    inner = dense("intermediate.dense", x)
    mean = norm("encoder.layer.0.output", x + dense("output.dense", inner * (1 + erf(inner / 2**0.5)) / 2)).mean(0)
    return mean / np.linalg.norm(mean)


def test_the_encoder_computes_berts_formulas_for_each_text_of_a_batch(model):
    texts = [["flood", "goal", "bank"], ["луна"], ["orbit", "мост", "tax"], ["river"] * 500]
    *found, blank = Encoder(model).encode([*map(" ".join, texts), " \n"], lambda done: None)
    for vector, words in zip(found, texts, strict=True):
        ids = [WORDS.index(word) for word in words[:64]]
        assert vector == pytest.approx(by_the_book(load_file(model / "model.safetensors"), ids), abs=1e-3)
    assert not blank.any()


def test_an_unusable_model_and_a_missing_extra_are_explained(model, tmp_path, monkeypatch):
    broken = shutil.copytree(model, tmp_path / "broken")
    (broken / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(InputError, match="cannot be used"):
        Encoder(broken)
    (broken / "modules.json").write_text('[{"type": "sentence_transformers.models.Dense"}]')
    with pytest.raises(InputError, match="no further layer"):
        Encoder(broken)
    monkeypatch.setitem(sys.modules, "newsglass.analysis.embeddings.encoder", None)
    with pytest.raises(InputError, match=r"pip install 'newsglass\[embeddings\]'"):
        embedding.embed(str(broken), [""], ["text"], lambda *_: None)


def test_a_classifier_trained_in_one_language_labels_another(embedded, add, table):
    embedded.classifiers.train("subjects", table, label="subject", features=["embeddings"], seconds=0)
    assert embedded.classifiers.load("subjects").classify("Ракета и спутник").labels == ("space",)
    assert embedded.classifiers.load("subjects").classify(" ").unknown
    embedded.classifiers.change("subjects", applied=True)
    add(embedded, articles(8, "ru"))
    embedded.analyze()
    assert all([found["label"] for found in row["categories"]] == row["tags"] for row in embedded.select().documents())


def test_stories_meet_across_languages_and_no_text_is_embedded_twice(embedded, add, monkeypatch):
    def report(code, subject, day):
        text = SUBJECTS[code][subject] + f" {day}"
        return {"id": f"{code} {subject} {day}", "text": text, "language": code, "published": f"2024-03-{day}"}

    counts, encode = [], Encoder.encode
    monkeypatch.setattr(
        Encoder, "encode", lambda self, texts, done: counts.append(len(texts)) or encode(self, texts, done)
    )
    add(embedded, [report("en", "floods", 10), report("en", "space", 10), report("en", "banks", 10)])
    embedded.analyze()
    add(embedded, [report("ru", "floods", 11), report("ru", "football", 10), report("ru", "banks", 28)])
    embedded.analyze()
    embedded.rebuild()
    assert counts == [3, 3]
    rows = {row["external_id"]: row for row in embedded.select().documents()}
    linked = {name: embedded.counterparts(row["story"])["id"].to_list() for name, row in rows.items()}
    assert {name: found for name, found in linked.items() if found} == {
        "en floods 10": [rows["ru floods 11"]["story"]],
        "ru floods 11": [rows["en floods 10"]["story"]],
    }
    assert [hit.external_id for hit in embedded.similar(rows["en banks 10"]["id"], 1)] == ["ru banks 28"]
    assert embedded.check() == []


def test_without_embeddings_a_story_has_no_counterparts(analysed):
    assert analysed.counterparts(analysed.document(1)["story"]).select("id", "similarity").is_empty()
