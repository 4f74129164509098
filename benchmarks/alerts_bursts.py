"""False alarms and missed bursts on simulated series, beside the rule of mean plus k standard deviations.

    python benchmarks/alerts_bursts.py DATA [--set ru_fontanka] [--home DIR] [--seed N]

Each topic, entity and place that has a document every other day gives a negative binomial series with its real share of
each weekday and its real dispersion, over the real daily volumes of the set's last year.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array, hstack

import newsglass
from newsglass.analysis.alerts.bursts import LEAST_DOCUMENTS, surges
from newsglass.analysis.alerts.marks import Marks
from newsglass.analysis.alerts.sensitivity import SENSITIVITIES
from newsglass.analysis.alerts.window import SPANS, Stream, Window

MONTH = 30.4
WARM_UP = 14
ROUNDS = 3
PLANTED_MULTIPLE = 2
PLANTED_SHARES = (0.1, 0.2, 0.3, 0.5)
# Days in a row on which one series is flagged are one alarm, for both methods.
QUIET_DAYS = 3


def analysed(home, data, name):
    news = newsglass.open(home, name)
    if not news.select().count():
        news.import_files(data / "news" / f"{name}.jsonl.gz")
        news.analyze()
    return news


def real_series(news):
    """The days, their volumes, and each series' mean for each day and its dispersion."""
    from newsglass.reports.alerts.period import Period

    period = Period(news.select()._scope, 0, 10**5)
    days, column, volumes = np.unique(period.stream.days, return_inverse=True, return_counts=True)
    by_day = csr_array((np.ones(len(column)), (np.arange(len(column)), column)))
    counts = (hstack([period.topics().marks, period.entities.marks, period.places.marks]).T @ by_day).tocsr()
    recent = days > days[-1] - 365
    days, volumes, counts = days[recent], volumes[recent], counts[:, recent]
    counts = counts[counts.sum(axis=1) >= len(days) / 2].toarray()
    same = days[:, None] % 7 == days % 7
    means = (counts @ same + 0.5) / (volumes @ same) * volumes
    return days, volumes, means, np.maximum(((counts - means) ** 2).sum(axis=1) / means.sum(axis=1), 1.001)[:, None]


def ours(days, volumes, counts, least_share):
    """Minus the logarithm of the chance, for each series and day."""
    starts = np.cumsum(volumes) - volumes
    flat = np.minimum(counts, volumes).ravel()
    series, day = np.divmod(np.repeat(np.arange(flat.size), flat), len(days))
    documents = starts[day] + np.arange(flat.sum()) - np.repeat(np.cumsum(flat) - flat, flat)
    marks = Marks(csr_array((np.ones(len(series), np.int8), (documents, series)), (volumes.sum(), len(counts))))
    stream = Stream(np.repeat(days, volumes), np.zeros(volumes.sum(), np.int64))
    scores = np.full(counts.shape, -np.inf)
    for column, number in enumerate(days.tolist()):
        for window in filter(None, (Window.of(stream, number, span) for span in SPANS)):
            for surge in surges(window, marks, 100, 2, least_share):
                score = -np.log(surge.chance * len(SPANS) + 1e-300)
                scores[surge.series, column] = max(scores[surge.series, column], score)
    return scores


def deviations(counts, scale, least_deviation):
    """Of counts or shares from the mean of the 14 days before, with the same least number of documents as ours."""
    past = sliding_window_view(counts / scale, WARM_UP, axis=1)[:, :-1]
    spread = np.maximum(past.std(axis=2, ddof=1), least_deviation / np.mean(scale))
    scores = np.pad(((counts / scale)[:, WARM_UP:] - past.mean(axis=2)) / spread, ((0, 0), (WARM_UP, 0)))
    return np.where(counts >= LEAST_DOCUMENTS, scores, -np.inf)


def alarms(scores, threshold):
    flagged = np.pad(scores[:, WARM_UP:] >= threshold, ((0, 0), (QUIET_DAYS, 0)))
    runs = sliding_window_view(flagged, QUIET_DAYS + 1, axis=1)
    return np.count_nonzero(runs[..., -1] & ~runs[..., :-1].any(axis=2))


def threshold_for(scores, allowed):
    """The lowest that raises no more than this many alarms."""
    ranked = np.sort(scores[:, WARM_UP:].ravel())[::-1]
    return next(value for value in ranked if alarms(scores, value) > allowed or value == -np.inf) + 1e-9


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="ru_fontanka")
    parser.add_argument("--home", help="A home to keep the analysed set in.")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        analysed(arguments.home or folder, arguments.data, arguments.set) as news,
    ):
        days, volumes, means, dispersion = real_series(news)
    random, months = np.random.default_rng(arguments.seed), ROUNDS * (len(days) - WARM_UP) / MONTH
    print(f"{len(means)} series, {len(days)} days, dispersion {np.quantile(dispersion, [0.5, 0.9, 1]).round(1)}")
    quiet = [random.negative_binomial(means / (dispersion - 1), 1 / dispersion) for _ in range(ROUNDS)]
    for name, sensitivity in SENSITIVITIES.items():
        scores = np.vstack([ours(days, volumes, counts, sensitivity.least_share) for counts in quiet])
        print(f"{name}: {alarms(scores, -np.log(sensitivity.daily_chance)) / months:.2f} false alarms a month")

    # One burst in each series and round. It adds a multiple of the usual count, and a share of the whole day.
    series = np.arange(len(means))
    when = random.integers(WARM_UP, len(days), (ROUNDS, len(series)))
    shares = random.choice(PLANTED_SHARES, when.shape)
    planted = [counts.copy() for counts in quiet]
    for counts, day, share in zip(planted, when, shares, strict=True):
        extra = random.poisson(PLANTED_MULTIPLE * means[series, day] + share * volumes[day])
        counts[series, day] = np.minimum(counts[series, day] + extra, volumes[day])
    methods = {"Newsglass": lambda counts: ours(days, volumes, counts, SENSITIVITIES["normal"].least_share)}
    for unit, scale in (("counts", 1), ("shares", volumes)):
        for least in (0.01, 1):
            methods[f"mean + k sd of {unit}, sd at least {least}"] = lambda c, s=scale, d=least: deviations(c, s, d)
    print(f"Missed at one false alarm a month, of all bursts and of those that take {PLANTED_SHARES} of the day:")
    for name, method in methods.items():
        threshold = threshold_for(np.vstack([method(counts) for counts in quiet]), months)
        missed = np.array([method(counts)[series, day] for counts, day in zip(planted, when, strict=True)]) < threshold
        by_size = " ".join(f"{missed[shares == share].mean():6.1%}" for share in PLANTED_SHARES)
        print(f"{name:<42}{missed.mean():6.1%} |{by_size} | threshold {threshold:.1f}")


if __name__ == "__main__":
    main()
