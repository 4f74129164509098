"""Which series are far above their expected share?"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from newsglass.analysis.alerts.marks import Marks
from newsglass.analysis.alerts.surprise import Floats, surprise
from newsglass.analysis.alerts.window import Ints, Window

LEAST_DOCUMENTS = 4
# A source's own share of a series is weighed against this many documents at the share of all sources.
_SOURCE_PRIOR = 10
# How many other series are read to learn the dispersion that is usual.
_PEERS = 150


@dataclass(frozen=True, eq=False)
class Surge:
    series: int
    # Places in the stream.
    documents: Ints
    expected: float
    total: int
    days: int
    # Of the last day alone.
    share: float
    # That any of the series watched would go this far by chance.
    chance: float

    @property
    def excess(self) -> float:
        return len(self.documents) - self.expected


def surges(
    window: Window, marks: Marks, chance: float, least_ratio: float, least_share: float, odds: Floats | None = None
) -> list[Surge]:
    """Least likely first."""
    history, total = window.documents[: window.split], len(window.judged)
    found, before = marks.count(window.judged), marks.count_history(history)
    least_excess = least_share * window.volumes[:, window.known :].sum()
    tried = np.flatnonzero(found >= math.ceil(max(LEAST_DOCUMENTS, least_excess)))
    # Loosely, since weekdays and the mix of sources can put the expectation well under the plain share.
    tried = tried[found[tried] >= 0.5 * least_ratio * before[tried] * total / window.split]
    last_day = window.documents[window.columns == window.columns[-1]]
    latest = found if len(last_day) == total or not len(tried) else marks.count(last_day)
    if not len(tried := tried[latest[tried] > 0]):
        return []
    peers = np.setdiff1d(np.flatnonzero(before >= LEAST_DOCUMENTS), tried) if odds is None else tried[:0]
    # By size, so that the choice does not depend on how the series are numbered.
    peers = peers[np.argsort(before[peers], kind="stable")][:: len(peers) // _PEERS + 1]
    counts, base = _steady(window, *marks.pairs(history, np.concatenate([tried, peers])), len(tried) + len(peers))
    watched, found = np.count_nonzero(before + found >= LEAST_DOCUMENTS), found[tried]
    expected, chances = surprise(counts, base, window.days, found.astype(np.float64), odds)
    chances *= watched
    passed = (chances <= chance) & (found >= least_ratio * expected) & (found - expected >= least_excess)
    days = int(window.days[-1] - window.days[window.known]) + 1
    surging = []
    for at in sorted(np.flatnonzero(passed), key=lambda at: chances[at]):
        series = int(tried[at])
        documents = window.judged[marks.pairs(window.judged, tried[[at]])[0]]
        share = float(latest[series] / window.volumes[:, -1].sum())
        surging.append(Surge(series, documents, expected[at], total, days, share, chances[at]))
    return surging


def _steady(window: Window, documents: Ints, series: Ints, size: int) -> tuple[Floats, Floats]:
    """Each series by day of the history, and what each source's own share of it gives for every day.

    So the silence of one source, or its return, does not move a subject that only it or only the others cover.
    """
    cells = series * window.known + window.columns[documents]
    counts = np.bincount(cells, minlength=size * window.known).reshape(size, -1).astype(np.float64)
    by_source = csr_array((np.ones(len(series)), (series, window.sources[documents])), (size, len(window.volumes)))
    weighed = window.volumes / (window.volumes[:, : window.known].sum(axis=1, keepdims=True) + _SOURCE_PRIOR)
    totals = counts.sum(axis=1)
    base = by_source @ weighed + np.outer(totals / window.split, _SOURCE_PRIOR * weighed.sum(axis=0))
    # Half a document, so that what has never been seen is unlikely rather than impossible.
    return counts, base + 0.5 * window.volumes.sum(axis=0) / window.split
