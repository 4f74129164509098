"""Which sources have stopped?"""

from dataclasses import dataclass

import numpy as np

from newsglass.analysis.alerts.window import LEAST_DAYS, RECENT_DAYS, Ints, Stream, by_source

_LEAST_DISPERSION = 2


@dataclass(frozen=True)
class Silence:
    source: int
    # The last day with a document.
    since: int
    expected: float


def silences(stream: Stream, day: int, chance: float) -> list[Silence]:
    """Those whose silence, up to the end of this day, is too long to be chance."""
    start, width = day - RECENT_DAYS, RECENT_DAYS + 1
    within = stream.between(start, day)
    volumes = by_source(stream.sources[within], stream.days[within] - start, width)
    known = np.count_nonzero(volumes, axis=1) >= LEAST_DAYS
    weekdays = (np.arange(start, day + 1) + 3) % 7
    found = []
    for source in np.flatnonzero(known & (volumes[:, -1] == 0)).tolist():
        active = np.flatnonzero(volumes[source])
        first, end = active[0], active[-1] + 1
        ahead = [_quiet(volumes[source, first:end], weekdays[first:end], weekday) for weekday in weekdays[end:]]
        chances, means = np.array(ahead).T
        # A pause of a length that it has come back from before is no news.
        if chances.prod() * np.count_nonzero(known) <= chance and len(chances) >= np.diff(active).max():
            found.append(Silence(source, start + int(active[-1]), float(means.sum())))
    return found


def _quiet(volumes: Ints, weekdays: Ints, weekday: int) -> tuple[float, float]:
    """The chance of no document on such a day, and its usual number."""
    alike = volumes[(weekdays >= 5) == (weekday >= 5)]
    same = volumes[weekdays == weekday]
    # Saturday says little about Sunday, but a working day about the next.
    if not len(same if weekday >= 5 else alike) or not alike.any():
        return 1, 0
    dispersion = max(_LEAST_DISPERSION, alike.var() / alike.mean())
    modelled = dispersion ** (-alike.mean() / (dispersion - 1))
    return max(modelled, np.mean(alike == 0), np.mean(same == 0) if len(same) else 0), alike.mean()
