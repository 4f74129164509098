"""The network of `newsglass.text.entities.network` in PyTorch, and the loop that fits it."""

import numba
import numpy as np
import torch
from torch import nn

from newsglass.text.entities.decoding import FIRST, INNER, KINDS, LABELS, LAST
from newsglass.text.entities.features import describe
from newsglass.text.entities.network import DILATIONS, REACH, Network, word_vectors
from training.entities.examples import Examples

_FEATURES = 30_000
_SPELLING = 32
_HIDDEN = 128
_WIDTH = 64
_RATE = 0.004
_DROPOUT = 0.15
_FEATURE_DROPOUT = 0.25
_SPELLING_DROPOUT = 0.3
_VECTOR_DROPOUT = 0.05
_DECAY = 0.05
_STEPS_PER_UNIT = 40


class Learner(nn.Module):
    def __init__(self, examples: Examples, table: dict[str, np.ndarray]) -> None:
        super().__init__()
        self.table, self.random = table, np.random.default_rng(0)
        hashes, self.rows = describe(examples.forms, table["words"])
        self.features = _common_features(hashes, examples)
        places = np.searchsorted(self.features, hashes) + 1
        self.feature_rows = np.where(np.isin(hashes, self.features), places, 0)
        self.spelling = nn.EmbeddingBag(len(self.features) + 1, _SPELLING, mode="sum", padding_idx=0)
        nn.init.zeros_(self.spelling.weight)
        self.form_hidden = nn.Linear(_SPELLING + table["codebooks"][:, 0].size, _HIDDEN)
        self.form_output = nn.Linear(_HIDDEN, _WIDTH)
        self.context = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.labels = nn.Linear(_WIDTH, LABELS)
        # A teacher draws the bounds of names in its own way. This lets the network tell, and is left out when it ships.
        self.taught = nn.Parameter(torch.zeros(_WIDTH))
        self.noise = (torch.rand(4_000_000) >= _DROPOUT) / (1 - _DROPOUT)

    def forward(self, ids: np.ndarray, sources: np.ndarray) -> torch.Tensor:
        forms, inverse = np.unique(ids, return_inverse=True)
        # Hiding what identifies a word teaches the network to read names that it has not met.
        rows = self.feature_rows[forms]
        is_kept = self.random.random(rows.shape) >= _FEATURE_DROPOUT
        is_kept &= self.random.random((len(forms), 1)) >= _SPELLING_DROPOUT
        is_kept[:, 1:4] = True
        known = self.rows[forms] * (self.random.random(len(forms)) >= _VECTOR_DROPOUT)
        vectors = torch.from_numpy(word_vectors(known, self.table["word_codes"], self.table["codebooks"]))
        inputs = torch.cat([self.spelling(torch.from_numpy(rows * is_kept)), vectors], dim=1)
        states = self.form_output(self._dropped(self.form_hidden(self._dropped(inputs)).relu()))
        states = states.index_select(0, torch.from_numpy(inverse)) + torch.from_numpy(sources)[:, None] * self.taught
        for layer, step in zip(self.context, DILATIONS, strict=True):
            heard = self._dropped(states)
            heard = torch.cat([heard[: -2 * step], heard[step:-step], heard[2 * step :]], dim=1)
            states = states[step:-step] + layer(heard).relu()
        return self.labels(self._dropped(states))

    def _dropped(self, values: torch.Tensor) -> torch.Tensor:
        """Dropout with a stretch of one long mask, since drawing new random numbers would take most of the time."""
        start = self.random.integers(len(self.noise) - values.numel())
        return values * self.noise[start : start + values.numel()].view_as(values)

    def fit(self, batches: list[np.ndarray]) -> None:
        optimiser = torch.optim.AdamW(self.parameters(), betas=(0.9, 0.99), weight_decay=_DECAY, fused=True)
        for step, batch in enumerate(batches):
            optimiser.param_groups[0]["lr"] = _RATE * min(step / 100, 1 - step / len(batches))
            scores = self(batch[:, 0], batch[:, 2])
            gradient = _marginals(scores.detach().numpy())
            gradient[np.arange(len(gradient)), batch[REACH:-REACH, 1]] -= 1
            optimiser.zero_grad()
            scores.backward(torch.from_numpy(gradient))
            optimiser.step()

    def network(self) -> Network:
        def matrix(layer: nn.Linear) -> np.ndarray:
            return np.vstack([layer.weight.numpy(force=True).T, layer.bias.numpy(force=True)])

        form_hidden = matrix(self.form_hidden)
        form_hidden[:_SPELLING] /= _STEPS_PER_UNIT
        # The three blocks of a context layer go side by side, so that one product gives a token's three messages.
        context = [
            np.vstack([np.hstack(np.vsplit(layer[:-1], 3)), np.tile(layer[-1], 3)])
            for layer in map(matrix, self.context)
        ]
        spelling = (self.spelling.weight.numpy(force=True) * _STEPS_PER_UNIT).round().clip(-127, 127).astype(np.int8)
        layers = {"form_hidden": form_hidden, "form_output": matrix(self.form_output), "labels": matrix(self.labels)}
        layers = {name: np.ascontiguousarray(layer) for name, layer in (layers | {"context": context}).items()}
        return Network(features=self.features, feature_vectors=spelling, **layers, **self.table)


def _common_features(hashes: np.ndarray, examples: Examples) -> np.ndarray:
    tokens = np.concatenate([line for lines in examples.groups for line in lines])
    # A feature of names is worth more than one of other words, and a headline's twins have shapes of their own.
    uses = np.bincount(tokens[:, 0], np.where(tokens[:, 1], 4.0, 1.0), len(hashes)) + 0.01
    uses[0] = len(tokens)
    keys, inverse = np.unique(hashes.ravel(), return_inverse=True)
    totals = np.bincount(inverse, np.repeat(uses, hashes.shape[1])) * (keys != 0)
    return np.sort(keys[np.argsort(-totals, kind="stable")[: min(_FEATURES, (totals >= 2).sum())]])


@numba.njit(cache=True)
def _marginals(scores: np.ndarray) -> np.ndarray:
    """Each label's probability over all well-formed sequences, so that the loss is a conditional random field's."""
    # A label leads from one state to another. State 0 is between names, and 1 + kind is inside one.
    before, after = np.zeros(LABELS, np.int64), np.zeros(LABELS, np.int64)
    for kind in range(KINDS):
        base = 1 + 4 * kind
        before[base + INNER] = before[base + LAST] = after[base + FIRST] = after[base + INNER] = 1 + kind
    weights = np.exp(scores.astype(np.float64))
    forward, backward = np.zeros((len(scores) + 1, 1 + KINDS)), np.zeros((len(scores) + 1, 1 + KINDS))
    forward[0, 0] = backward[-1, 0] = 1
    for at in range(len(scores)):
        for label in range(LABELS):
            forward[at + 1, after[label]] += forward[at, before[label]] * weights[at, label]
        forward[at + 1] /= forward[at + 1].sum()
    for at in range(len(scores) - 1, -1, -1):
        for label in range(LABELS):
            weights[at, label] *= backward[at + 1, after[label]]
            backward[at, before[label]] += weights[at, label]
            weights[at, label] *= forward[at, before[label]]
        backward[at] /= backward[at].sum()
        weights[at] /= weights[at].sum()
    return weights.astype(np.float32)
