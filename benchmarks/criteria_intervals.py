"""How often the 95% intervals hold the truth, with simulated experts and documents.

python benchmarks/criteria_intervals.py

Each topic has a true value. A simulated expert sees it through noise, which is larger for some topics than for others,
presses the nearest of five keys, and skips some topics; some panels rate themes alone. The truth of a document is the
score that an endless panel would give it, and that of an outlet is the mean of all that it could have written.
"""

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.stats import norm, spearmanr

from newsglass.analysis.criteria.intervals import document_margin, group_means
from newsglass.analysis.criteria.panel import consensus
from newsglass.analysis.criteria.scores import inherit
from newsglass.analysis.criteria.validation import accuracy

TOPICS, THEMES, OUTLETS, TRIALS = 100, 12, 10, 400
KEYS = np.linspace(-1, 1, 5)


def panel(rng, experts, noise, units):
    """Ratings of as many topics or themes, and what an endless panel's mean would be."""
    values, spreads = rng.uniform(-1, 1, units), noise * rng.lognormal(0, 0.3, units)
    edges = np.r_[-np.inf, (KEYS[1:] + KEYS[:-1]) / 2, np.inf]
    truth = KEYS @ np.diff(norm.cdf(edges[:, None], values, spreads), axis=0)
    ratings = np.clip(np.round(2 * rng.normal(values, spreads, (experts, units))) / 2, -1, 1)
    ratings[1:][rng.random((experts - 1, units)) < 0.1] = np.nan
    return ratings, truth


def documents(rng, tastes, count):
    """Each has five topics, drawn by its outlet's tastes."""
    topics = np.concatenate([rng.choice(TOPICS, 5 * count, p=taste) for taste in tastes])
    weights = rng.dirichlet([0.5] * 5, len(topics) // 5).ravel().astype(np.float32)
    return csr_array((weights, topics, np.arange(0, len(topics) + 1, 5)), shape=(len(topics) // 5, TOPICS))


def coverage(rng, units, experts, noise, count):
    outlets, singles, origins = [], [], np.arange(TOPICS) % units
    for _ in range(TRIALS):
        ratings, truth = (table[..., origins] for table in panel(rng, experts, noise, units))
        tastes = rng.dirichlet([0.3] * TOPICS, OUTLETS)
        weights = documents(rng, tastes, count)
        scores, rows = inherit(weights, consensus(ratings, np.tile(origins, (experts, 1)))), np.arange(OUTLETS * count)
        found = group_means(scores, weights, rows, rows // count, OUTLETS)
        # One expert's spread cannot be known, so their own ratings stand for the truth.
        outlets += list(abs(found.scores - tastes @ (truth if experts > 1 else ratings[0])) <= found.margins)
        for row in rows[::count] if experts > 1 else ():
            singles.append(
                abs(scores.values[row] - (weights[[row]] @ truth)[0]) <= document_margin(scores, weights, row)
            )
    return np.mean(outlets), np.mean(singles) if singles else None


def validation_coverage(rng, count, labelled):
    def draw(size):
        quality = rng.normal(size=size)
        return quality + 0.7 * rng.normal(size=size), labelled(quality)

    scores, labels = draw(400_000)
    truth = accuracy(scores, labels).value if len(set(labels)) == 2 else spearmanr(scores, labels).statistic
    found = list(filter(None, (accuracy(*draw(count)) for _ in range(2000))))
    return found[0].measure, count, np.mean([result.low <= truth <= result.high for result in found])


def main():
    rng = np.random.default_rng(0)
    panels = [(TOPICS, 1, 0.25), *((TOPICS, e, noise) for e in (2, 3, 5) for noise in (0.25, 0.5))]
    panels += [(THEMES, experts, 0.5) for experts in (2, 3)]
    cases = [(*rated, count) for rated in panels for count in (5, 30, 1000)]
    rows = [(*case, *coverage(rng, *case)) for case in cases]
    kinds = (lambda quality: 1.0 * (quality > 0.7), lambda quality: np.clip(np.round(quality), -2, 2))
    checks = [validation_coverage(rng, count, labelled) for labelled in kinds for count in (50, 200)]
    with pl.Config(float_precision=3, tbl_rows=-1, tbl_formatting="MARKDOWN", tbl_hide_column_data_types=True):
        print(pl.DataFrame(rows, ["rated", "experts", "noise", "per outlet", "outlets", "documents"], orient="row"))
        print(pl.DataFrame(checks, ["validation by", "labels", "covered"], orient="row"))


if __name__ == "__main__":
    main()
