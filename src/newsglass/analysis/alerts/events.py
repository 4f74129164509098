"""One event moves many series, for days on end. It is told once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from newsglass.analysis.alerts.bursts import Surge
from newsglass.analysis.alerts.window import Ints

_LEAST_OVERLAP = 0.4
# How long after it was last seen an event is known by a series that it moved, and by its words.
_SERIES_DAYS = 3
REMEMBERED_DAYS = 7
# A rumour that has been told must not silence the day on which the thing happens. An event is told again when it takes
# this many times the most that it has taken of a day, or when a word that is new to it does.
_GROWTH = 3
_TURN = 1.5


@dataclass(frozen=True, eq=False)
class Signal:
    # word, topic, entity, place, selection or tone
    family: str
    # Names the series for as long as an event is remembered.
    key: str
    surge: Surge


@dataclass
class Trace:
    """What is remembered of an event that has been told."""

    told: int
    # The series that it has moved, and the first day of each.
    keys: dict[str, int] = field(default_factory=dict)
    terms: list[str] = field(default_factory=list)
    # How much of each day it took, from the day on which it was told.
    shares: list[float] = field(default_factory=lambda: [0])

    @property
    def last_day(self) -> int:
        return self.told + len(self.shares) - 1

    def note(self, day: int, group: Sequence[Signal]) -> None:
        self.keys = {signal.key: day for signal in group} | self.keys
        if day >= self.told:
            self.shares += [0] * (day - self.last_day)
            self.shares[day - self.told] = max(self.shares[day - self.told], *(s.surge.share for s in group))

    def is_outgrown(self, day: int, group: Sequence[Signal]) -> bool:
        if day <= self.told:
            return False
        most = max(self.shares[: day - self.told])
        turned = (s.surge.share for s in group if s.family == "word" and self.keys.get(s.key, day) >= day)
        return group[0].surge.share >= _GROWTH * most or max(turned, default=0) >= _TURN * most


def grouped(signals: Iterable[Signal]) -> list[list[Signal]]:
    """Those that rest on the same documents, each series once. The strongest group and signal come first."""
    strongest: dict[str, Signal] = {}
    for signal in sorted(signals, key=_strength, reverse=True):
        strongest.setdefault(signal.key, signal)
    groups: list[list[Signal]] = []
    for signal in strongest.values():
        own = signal.surge.documents
        shared = [max(_overlap(own, other.surge.documents) for other in group) for group in groups]
        if max(shared, default=0) >= _LEAST_OVERLAP:
            groups[int(np.argmax(shared))].append(signal)
        else:
            groups.append([signal])
    return groups


def continues(trace: Trace, day: int, group: Sequence[Signal], terms: Sequence[str], words: csr_array) -> bool:
    """`terms` are the group's own. `words` says which document of its first signal has which of the trace's terms."""
    # Within a day the documents only grow, and another of the same series may take the lead.
    leading = group if day <= trace.last_day else group[:1]
    if day - trace.last_day <= _SERIES_DAYS and any(signal.key in trace.keys for signal in leading):
        return True
    return len(set(terms[:3]) & set(trace.terms)) >= 2 or bool(np.mean(words.sum(axis=1) >= 2) >= _LEAST_OVERLAP)


def _strength(signal: Signal) -> float:
    """Chance would not do: it favours a rare name over the word that most of the documents share."""
    surge = signal.surge
    return float(surge.excess * np.log(len(surge.documents) / max(surge.expected, 0.5)) / np.sqrt(surge.days))


def _overlap(first: Ints, second: Ints) -> float:
    return len(np.intersect1d(first, second)) / min(len(first), len(second))
