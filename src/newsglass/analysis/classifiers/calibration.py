"""Turns held-out scores into probabilities. With the scores of several candidates, this is also their ensemble."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_MAX_CELLS = 200_000
_PARTS = 4


@dataclass(frozen=True, eq=False)
class Blend:
    """A weight for each candidate and class, and an offset for each class."""

    weights: Floats
    offsets: Floats

    def logits(self, scores: Floats) -> Floats:
        return np.asarray(np.einsum("mc,mtc->tc", self.weights, scores) + self.offsets)


def probabilities(logits: Floats, several: bool) -> Floats:
    if several:
        return np.asarray(1 / (1 + np.exp(-logits.clip(-30, 30))))
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def log_loss(chances: Floats, truth: NDArray[np.bool_] | Floats, several: bool) -> float:
    """Summed over the texts."""
    loss = -(truth * np.log(chances + 1e-12)).sum(dtype=np.float64)
    return float(loss - ((1 - truth) * np.log(1 - chances + 1e-12)).sum(dtype=np.float64) if several else loss)


def fit_blend(scores: Floats, truth: NDArray[np.bool_], several: bool) -> Blend:
    """`scores` is by candidate, text and class. A class departs from its candidate's weight only on good evidence."""
    from scipy.optimize import minimize

    members, texts, classes = scores.shape
    step = -(-texts * classes // _MAX_CELLS)
    spreads = (scores - scores.mean(axis=(1, 2) if several else 2, keepdims=True)).std(axis=(1, 2)) + 1e-6
    middles = scores.mean(axis=1, keepdims=True)
    scaled = ((scores - middles)[:, ::step] / spreads[:, None, None]).astype(np.float64)
    # As in Platt's method, n right answers are evidence of no more than (n + 1) / (n + 2).
    doubt = 1 / (scaled.shape[1] + 2)
    wanted = truth[::step] * (1 - 2 * doubt) + 2 * doubt / (2 if several else classes)
    # An offset starts from the class's share, since the scores have lost their means.
    shares = wanted.mean(axis=0)
    priors = np.log(shares / (1 - shares) if several else shares)

    def blend_of(values: NDArray[np.float64]) -> Blend:
        own = values[members:].reshape(members + 1, classes)
        return Blend(values[:members, None] + own[:-1], priors + own[-1])  # type: ignore[arg-type]

    stiffness = np.repeat([0.01, 30, 0.1], [members, members * classes, classes])

    def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        chances = probabilities(blend_of(values).logits(scaled), several)
        errors = chances - wanted
        slopes = np.einsum("tc,mtc->mc", errors, scaled)
        gradient = np.concatenate([slopes.sum(axis=1), slopes.ravel(), errors.sum(axis=0)])
        return log_loss(chances, wanted, several) + stiffness @ values**2 / 2, gradient + stiffness * values

    start = np.concatenate([np.full(members, 1.5 / members), np.zeros(len(stiffness) - members)])
    bounds = [(0, None)] * members + [(None, None)] * (len(start) - members)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 100, "ftol": 1e-6}).x
    found = blend_of(best)
    weights = found.weights * (best[:members, None] > 0) / spreads[:, None]
    return Blend(weights.astype(np.float32), (found.offsets - (weights * middles[:, 0]).sum(axis=0)).astype(np.float32))


def held_out_chances(scores: Floats, truth: NDArray[np.bool_], several: bool) -> Floats:
    """Each text's probabilities under a blend that was fitted without it."""
    parts, chances = stratified(truth, _PARTS), np.empty(truth.shape, np.float32)
    for part in np.unique(parts):
        blend = fit_blend(scores[:, parts != part], truth[parts != part], several)
        chances[parts == part] = probabilities(blend.logits(scores[:, parts == part]), several)
    return chances


def stratified(truth: NDArray[np.bool_], count: int) -> NDArray[np.int64]:
    """A part for each text, such that the texts of each class, or of their rarest, are spread evenly."""
    rarest = np.argmax(truth / (truth.sum(axis=0) + 1), axis=1)
    order = np.lexsort((np.random.default_rng(count).random(len(truth)), rarest))
    return np.argsort(order) % count
