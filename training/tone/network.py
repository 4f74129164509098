"""Trains the network that analysis.tone.names runs."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout, pad

from newsglass.analysis.tone.context import REACH, pauses, shapes, windows
from newsglass.analysis.tone.model import KEY, ToneModel, positions
from newsglass.analysis.tone.names import CLASSES, PAUSES
from training.tone import sets

# Small networks are trained side by side and then joined, since together they err less than one wide one.
_MEMBERS, _WIDTH, _HIDDEN = 4, 12, 128
_EPOCHS, _BATCH, _RATE, _DECAY = 12, 64, 0.006, 0.2
_DROPOUT, _WORD_DROPOUT = 0.5, 0.15
_VECTOR_SCALE, _TRAIT_SCALE = 4, 2
_BALANCE = 0.6
_LEAST_SHAPE = 30
_LEVELS = 14


@dataclass(frozen=True)
class Examples:
    """By mention, side and distance; `name` is the shape of each mention's last token, and `type` its type."""

    words: torch.Tensor
    shapes: torch.Tensor
    pauses: torch.Tensor
    present: torch.Tensor
    name: torch.Tensor
    type: torch.Tensor
    labels: torch.Tensor

    def __getitem__(self, rows: torch.Tensor) -> "Examples":
        return Examples(*(column[rows] for column in vars(self).values()))


def examples(rows: pl.DataFrame, language: str, keys: pl.Series) -> tuple[Examples, pl.Series]:
    """The examples, and the shapes that are common enough to learn."""
    passages, targets = sets.with_targets(rows, language)
    starts, ends = targets.starts, targets.ends
    lows, highs = windows(passages, starts, ends)
    places = np.stack([starts[:, None] - 1 - np.arange(REACH), ends[:, None] + np.arange(REACH)], axis=1)
    present = (places >= lows[:, None, None]) & (places < highs[:, None, None])
    ids, lexicon = passages.ids[places * present], passages.lexicon
    written = shapes(lexicon, language)
    counts = written.gather(passages.ids).value_counts().filter(pl.col("count") >= _LEAST_SHAPE)
    known = pl.Series(["", *counts.to_series().sort()])
    shape, word = positions(written, known), positions(lexicon.select(KEY).to_series(), keys)
    passed = np.minimum(pauses(lexicon)[ids].cumsum(axis=2) - pauses(lexicon)[ids], PAUSES)
    whole = shape[passages.ids[ends - 1]], targets.types.astype(np.int64), rows["label"].to_numpy()
    columns = word[ids] * present, shape[ids], passed, present, *whole
    return Examples(*map(torch.tensor, columns)), known


class Network(nn.Module):
    def __init__(self, words: pl.DataFrame, shapes: int) -> None:
        super().__init__()
        width, valence = _MEMBERS * _WIDTH, pl.col("valence")
        traits = words.select(valence.clip(0), valence.clip(None, 0).alias("bad"), "change", "wanted").to_numpy()
        self.inputs = torch.tensor(
            np.hstack([_VECTOR_SCALE * words["vector"].to_numpy(), _TRAIT_SCALE * traits]), dtype=torch.float32
        )
        self.hidden, self.narrow = nn.Linear(self.inputs.shape[1], _HIDDEN), nn.Linear(_HIDDEN, width)
        # Punctuation has no published vector, and that of a function word says little of its work.
        self.common = nn.Parameter(torch.zeros(300, width))
        self.shapes = nn.Parameter(torch.zeros(shapes, width))
        self.names = nn.Parameter(torch.zeros(shapes, 2, width))
        self.types = nn.Parameter(torch.zeros(sets.NO_NAME + 1, 2, width))
        self.neighbours = nn.Parameter(0.2 * torch.randn(2, 2, width))
        # What depends on the distance is a mix of a few smooth curves.
        self.curves = torch.exp(-torch.arange(REACH)[:, None] / torch.tensor([0.7, 2, 6, 15, 1e6]))
        self.shifts = nn.Parameter(torch.zeros(2, 5, width))
        self.gates = nn.Parameter(0.5 * torch.randn(2, 5, width) + torch.tensor([0, 0, 1, 1, -1])[:, None])
        self.pause_gates = nn.Parameter(torch.ones(2, PAUSES + 1, width))
        self.output = nn.Parameter(0.1 * torch.randn(2 * width, len(CLASSES)))
        self.bias = nn.Parameter(torch.zeros(len(CLASSES)))

    def vectors(self, words: torch.Tensor) -> torch.Tensor:
        hidden = self.hidden(dropout(self.inputs[words], _DROPOUT, self.training)).relu()
        own = self.common[words.clamp(max=len(self.common) - 1)] * (words < len(self.common))[:, None]
        return self.narrow(dropout(hidden, _DROPOUT, self.training)) + own

    def placed(self) -> dict[str, torch.Tensor]:
        gates, shifts = 2 * (self.curves @ self.gates).sigmoid(), self.curves @ self.shifts
        return {
            "neighbours": self.neighbours,
            "shifts": shifts,
            "gates": gates,
            "pause_gates": self.pause_gates.sigmoid(),
        }

    def forward(self, batch: Examples) -> torch.Tensor:
        """Each member's logits."""
        words = batch.words * (torch.rand(batch.words.shape) >= _WORD_DROPOUT * self.training)
        distinct, inverse = words.unique(return_inverse=True)
        present, placed, embed = batch.present[..., None], self.placed(), nn.functional.embedding
        own = (embed(inverse, self.vectors(distinct)) + embed(batch.shapes, self.shapes)) * present
        beside = pad(own, (0, 0, 1, 1))
        states = own + self.neighbours[:, :1] * beside[:, :, :-2] + self.neighbours[:, 1:] * beside[:, :, 2:]
        name = self.names[batch.name] + self.types[batch.type]
        states = (states + placed["shifts"] + name[:, :, None]).relu() * placed["gates"] * present
        damping = embed(batch.pauses + torch.tensor([[0], [PAUSES + 1]]), placed["pause_gates"].flatten(0, 1))
        states = (states * damping).flatten(1, 2)
        pooled = torch.cat([states.sum(1) / (present.sum((1, 2)) + REACH / 3).sqrt(), states.max(1).values], dim=1)
        return (pooled[..., None] * self.output).unflatten(1, (2, _MEMBERS, _WIDTH)).sum((1, 3)) + self.bias


def train(words: pl.DataFrame, data: Examples, known_shapes: pl.Series) -> ToneModel:
    torch.manual_seed(0)
    network = Network(words, len(known_shapes))
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    steps = _EPOCHS * -(-len(data.labels) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, steps, pct_start=0.15)
    weights = data.labels.bincount() ** -_BALANCE
    for _ in range(_EPOCHS):
        for rows in torch.randperm(len(data.labels)).split(_BATCH):
            logits = network(data[rows]).flatten(0, 1)
            optimiser.zero_grad()
            cross_entropy(logits, data.labels[rows].repeat_interleave(_MEMBERS), weights).backward()
            optimiser.step()
            schedule.step()
    return _shipped(network.eval(), words, known_shapes)


@torch.no_grad()
def _shipped(network: Network, words: pl.DataFrame, known_shapes: pl.Series) -> ToneModel:
    vectors = network.vectors(torch.arange(len(words)))
    # Few levels compress well.
    scale = 4 * vectors.std(dim=0).clamp(min=1e-3) / _LEVELS
    layers = network.placed() | {"scale": scale, "endings": network.shapes, "names": network.names}
    layers |= {"types": network.types, "output": network.output / _MEMBERS, "bias": network.bias}
    rounded = (vectors / scale).round().clamp(-127, 127).numpy().astype(np.int8)
    arrays = {name: layer.detach().numpy() for name, layer in layers.items()}
    return ToneModel(words.drop("vector"), rounded, known_shapes, arrays)
