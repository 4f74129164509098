"""Runs a BERT sentence model from its published files, in NumPy: PyTorch would triple the size of an installation."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from newsglass.analysis.embeddings.vectors import Floats, unit
from newsglass.errors import InputError

_MAX_TOKENS = 128
_TOKENS_AT_ONCE = 1_024
_MODULES = ("Transformer", "Pooling", "Normalize")


class Encoder:
    """`folder` is laid out as sentence-transformers saves a model."""

    def __init__(self, folder: Path) -> None:
        try:
            self._config, modules, pooling = (
                json.loads((folder / name).read_bytes())
                for name in ("config.json", "modules.json", "1_Pooling/config.json")
            )
            self._is_mean = pooling["pooling_mode_mean_tokens"]
            is_plain = all(module["type"].endswith(_MODULES) for module in modules)
            is_bert = (self._config["model_type"], self._config["hidden_act"]) == ("bert", "gelu")
            if not (is_bert and is_plain and (self._is_mean or pooling["pooling_mode_cls_token"])):
                raise InputError("it is not a BERT with mean or CLS pooling and no further layer")
            tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
            stored = load_file(folder / "model.safetensors")
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise InputError(f"The embedding model in {folder} cannot be used: {error}.") from None
        self._weights = {name.removeprefix("bert."): np.asarray(value, np.float32) for name, value in stored.items()}
        tokenizer.padding = None
        tokenizer.truncation = Truncation(min(_MAX_TOKENS, self._config["max_position_embeddings"]))
        self._tokenizer = tokenizer.compile()

    def encode(self, texts: Sequence[str], done: Callable[[float], None]) -> Floats:
        """A vector of length 1 for the beginning of each text, or of zeros for a blank one."""
        tokens = [found.ids for found in self._tokenizer.encode_batch([text[: 12 * _MAX_TOKENS] for text in texts])]
        lengths = np.array([len(ids) if text.strip() else 0 for ids, text in zip(tokens, texts, strict=True)])
        vectors, finished = np.zeros((len(texts), self._config["hidden_size"]), np.float32), 0
        # Texts of one length go together, so that nothing is padded or masked.
        for length in np.unique(lengths[lengths > 0]):
            alike = np.flatnonzero(lengths == length)
            for rows in np.array_split(alike, -(-len(alike) * length // _TOKENS_AT_ONCE)):
                states = self._states(np.array([tokens[row] for row in rows]))
                vectors[rows] = states.mean(axis=1) if self._is_mean else states[:, 0]
                finished += len(rows) * length
                done(float(finished / lengths.sum()))
        return unit(vectors)

    def _states(self, ids: NDArray[np.int64]) -> Floats:
        (texts, length), heads = ids.shape, self._config["num_attention_heads"]
        words, places, types = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        states = self._normed("embeddings", (words[ids] + places[:length] + types[0]).reshape(texts * length, -1))
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            queries, keys, values = (
                self._dense(f"{layer}.attention.self.{name}", states).reshape(texts, length, heads, -1).swapaxes(1, 2)
                for name in ("query", "key", "value")
            )
            attention = (queries * queries.shape[-1] ** -0.5) @ keys.swapaxes(2, 3)
            attention -= attention.max(axis=-1, keepdims=True)
            np.exp(attention, out=attention)
            mixed = (attention @ values / attention.sum(axis=-1, keepdims=True)).swapaxes(1, 2).reshape(states.shape)
            output = f"{layer}.attention.output"
            states = self._normed(output, states + self._dense(f"{output}.dense", mixed))
            inner = _gelu(self._dense(f"{layer}.intermediate.dense", states))
            states = self._normed(f"{layer}.output", states + self._dense(f"{layer}.output.dense", inner))
        return states.reshape(texts, length, -1)

    def _dense(self, name: str, states: Floats) -> Floats:
        result: Floats = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normed(self, name: str, states: Floats) -> Floats:
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt(np.square(states).mean(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        return states * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(values: Floats) -> Floats:
    """By the usual approximation, which is within 0.001 and ten times quicker than the error function."""
    result = np.square(values)
    result *= 0.0356774
    result += 0.7978846
    result *= values
    np.tanh(result, out=result)
    result += 1
    result *= values
    result *= 0.5
    return result
