"""How unlikely are the latest counts, given the days before? A negative binomial forecast for many series at once.

Some weeks say little about a tail, so the chance is averaged over every level and dispersion that they leave plausible.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, gammaln, softmax

Floats = NDArray[np.float64]

# Each is a number of documents that are taken to have shown no difference.
_WEEKEND_PRIOR = 8
_WEEKDAY_PRIOR = 20
_TREND_PRIOR = 5
_TREND_DAYS = 7
# Variance over mean. One story brings several documents, so it is above one.
_DISPERSIONS = np.array([1.05, 1.3, 1.7, 2.4, 3.5, 5.5, 9])
_USUAL_ODDS = np.array([0.36, 0.3, 0.17, 0.09, 0.05, 0.02, 0.01])
# For series in which a heap of documents on one day is the very thing that is looked for.
STEADY_ODDS = np.array([0.7, 0.25, 0.05, 1e-4, 1e-8, 1e-12, 1e-16])
# How many series the usual odds count for, against those that are watched.
_USUAL_SERIES = 20
# In standard errors of the level's logarithm.
_LEVELS = np.linspace(-3, 3, 7)


def surprise(
    counts: Floats, base: Floats, days: NDArray[np.int64], found: Floats, odds: Floats | None = None
) -> tuple[Floats, Floats]:
    """For the first series, the sum that the last days should have had, and the chance of `found` or more.

    `base` (series × `days`, counted from 1970) is what a steady share of each day would give, and `counts` has the days
    before the last ones. Series beyond those of `found` only show how dispersed such series tend to be, unless the
    `odds` of each dispersion are given.
    """
    known, weekdays = counts.shape[1], (days + 3) % 7
    rough = _dispersion(counts, base)
    mean, support = _scaled(counts, base, weekdays >= 5, _WEEKEND_PRIOR * rough)
    dispersion = _dispersion(counts, mean)
    odds = _learned_odds(counts, mean[:, :known]) if odds is None else odds
    counts, mean, support, dispersion = (table[: len(found)] for table in (counts, mean, support, dispersion))
    ahead, _ = _scaled(counts, mean, weekdays, _WEEKDAY_PRIOR * dispersion)
    # Only upwards: a subject that has been growing is no surprise, and a lull must not make its end one.
    lately = np.flatnonzero(days[:known] > days[known - 1] - _TREND_DAYS)
    seen, due = (table[:, lately].sum(axis=1) + _TREND_PRIOR * dispersion[:, 0] for table in (counts, ahead))
    expected = ahead[:, known:].sum(axis=1) * np.maximum(seen / due, 1)

    # From here on the axes are series, dispersion and level.
    spreads, step = (
        _DISPERSIONS[:, None],
        np.sqrt(_DISPERSIONS / (counts.sum(axis=1, keepdims=True) + 0.5)).clip(max=1.5),
    )
    levels = np.exp(step[..., None] * _LEVELS)
    fit = _log_likelihood(counts, mean[:, :known], levels) + 0.5 * np.log(levels) + np.log(odds * step)[..., None]
    means = expected[:, None, None] * levels
    # A kind of day that has seldom been seen may differ more than it has shown.
    excess = spreads - 1 + means * spreads / support[:, known:].min(axis=1)[:, None, None]
    tails = betainc(found[:, None, None], means / excess, excess / (1 + excess))
    return expected, (softmax(fit, axis=(1, 2)) * tails).sum(axis=(1, 2))


def _scaled(counts: Floats, mean: Floats, kinds: NDArray[np.generic], prior: Floats) -> tuple[Floats, Floats]:
    """The mean, moved towards what each kind of day has shown, and the documents that say so."""
    known = counts.shape[1]
    same = (kinds[:known, None] == kinds).astype(np.float64)
    found = counts @ same + prior
    return mean * found / (mean[:, :known] @ same + prior), found


def _dispersion(counts: Floats, mean: Floats) -> Floats:
    past = mean[:, : counts.shape[1]]
    measured: Floats = ((counts - past) ** 2).sum(axis=1, keepdims=True) / past.sum(axis=1, keepdims=True)
    return measured.clip(1)


def _learned_odds(counts: Floats, mean: Floats) -> Floats:
    fit = _log_likelihood(counts, mean, np.ones((len(counts), len(_DISPERSIONS), 1)))[..., 0]
    likelihood, odds = softmax(fit, axis=1), _USUAL_ODDS
    for _ in range(5):
        shares = odds * (likelihood.T @ (1 / (likelihood @ odds)))
        odds = (shares + _USUAL_SERIES * _USUAL_ODDS) / (len(counts) + _USUAL_SERIES)
    return odds


def _log_likelihood(counts: Floats, mean: Floats, levels: Floats) -> Floats:
    """Series × dispersion × level, without the part that depends on neither."""
    spreads, (series, days) = _DISPERSIONS[:, None], np.nonzero(counts)
    sizes = levels / (spreads - 1)
    successes = counts.sum(axis=1)[:, None, None] * np.log(1 - 1 / spreads)
    fit: Floats = successes - mean.sum(axis=1)[:, None, None] * sizes * np.log(spreads)
    shapes = mean[series, days, None, None] * sizes[series]
    np.add.at(fit, series, gammaln(counts[series, days, None, None] + shapes) - gammaln(shapes))
    return fit
