"""The latest days and the weeks before them, as far as their sources can be compared."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

# It takes months to learn how far a series strays, but only weeks to learn what is being written about, and by whom.
HISTORY_DAYS = 112
RECENT_DAYS = 42
LEAST_DAYS = 3
# One day, and three for what builds slowly or starts just before midnight.
SPANS = (1, 3)
# Where there are few documents a day, a new subject takes a week to show.
NOVELTY_SPANS = (*SPANS, 7)
_BULK_FACTOR = 3
_BULK_ALLOWANCE = 3


@dataclass(frozen=True, eq=False)
class Stream:
    """Documents in the order of their `days`, which count from 1970. `sources` are numbered from zero."""

    days: Ints
    sources: Ints

    def between(self, first: int, last: int) -> slice:
        return slice(*np.searchsorted(self.days, [first, last + 1]).tolist())


@dataclass(frozen=True, eq=False)
class Window:
    stream: Stream
    # Places in the stream: the history's, and from `split` on those that are judged.
    documents: Ints
    split: int
    # What the last day's volume is multiplied by.
    stretch: float

    @classmethod
    def of(cls, stream: Stream, day: int, span: int, *, unfinished: bool = False) -> Self | None:
        """None if there is too little history, or nothing on the day itself.

        A source with under three days of history is not judged, nor is a day of far more documents than the source
        has had on any other. An `unfinished` day is given the volume of a whole one, so that looking at it again and
        again raises no more false alarms than one look at its end.
        """
        start = day - span - HISTORY_DAYS + 1
        within = stream.between(start, day)
        offsets, sources = stream.days[within] - start, stream.sources[within]
        volumes = by_source(sources, offsets, HISTORY_DAYS + span)
        past, latest = volumes[:, :HISTORY_DAYS], volumes[:, HISTORY_DAYS:]
        latest[np.count_nonzero(past, axis=1) < LEAST_DAYS] = 0
        latest[latest > _BULK_FACTOR * past.max(axis=1, keepdims=True) + _BULK_ALLOWANCE] = 0
        if not latest[:, -1].any():
            return None
        stretch = 1.0
        if unfinished:
            alike = past[:, np.arange(start, start + HISTORY_DAYS) % 7 == day % 7].sum(axis=0)
            totals = alike if alike.any() else past.sum(axis=0)
            stretch = max(1.0, float(np.median(totals[totals > 0]) / latest[:, -1].sum()))
        kept = np.flatnonzero(volumes[sources, offsets]) + within.start
        return cls(stream, kept, int(np.count_nonzero(offsets < HISTORY_DAYS)), stretch)

    def among(self, chosen: NDArray[np.bool_]) -> Self | None:
        """The same for some of the stream's documents."""
        kept = chosen[self.documents]
        window = replace(self, documents=self.documents[kept], split=int(np.count_nonzero(kept[: self.split])))
        return window if len(window.judged) and window.known >= LEAST_DAYS and window.day == self.day else None

    @property
    def judged(self) -> Ints:
        return self.documents[self.split :]

    @property
    def day(self) -> int:
        return int(self.stream.days[self.documents[-1]])

    @cached_property
    def columns(self) -> Ints:
        """Each document's place in `days`."""
        days = self.stream.days[self.documents]
        return np.cumsum(np.diff(days, prepend=days[0]) > 0)

    @cached_property
    def days(self) -> Ints:
        """Those with documents."""
        return self.stream.days[self.documents[np.diff(self.columns, prepend=-1) > 0]]

    @property
    def known(self) -> int:
        """How many of the days are history."""
        return int(self.columns[self.split])

    @cached_property
    def sources(self) -> Ints:
        return self.stream.sources[self.documents]

    @cached_property
    def volumes(self) -> NDArray[np.float64]:
        """Source × day."""
        volumes = by_source(self.sources, self.columns, len(self.days)).astype(np.float64)
        volumes[:, -1] *= self.stretch
        return volumes


def by_source(sources: Ints, columns: Ints, width: int) -> Ints:
    """The number of documents of each source in each column."""
    cells = (int(sources.max(initial=0)) + 1) * width
    return np.bincount(sources * width + columns, minlength=cells).reshape(-1, width)
