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

    last_day: int
    keys: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)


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


def continues(trace: Trace, day: int, group: Sequence[Signal], words: csr_array) -> bool:
    """`words` says which document of the group's first signal has which of the trace's terms."""
    if day - trace.last_day > REMEMBERED_DAYS:
        return False
    # Within a day the documents only grow, and another of the same series may take the lead.
    leading = group if day <= trace.last_day else group[:1]
    if day - trace.last_day <= _SERIES_DAYS and any(signal.key in trace.keys for signal in leading):
        return True
    return bool(np.mean(words.sum(axis=1) >= 2) >= _LEAST_OVERLAP)


def _strength(signal: Signal) -> float:
    """Chance would not do: it favours a rare name over the word that most of the documents share."""
    surge = signal.surge
    return float(surge.excess * np.log(len(surge.documents) / max(surge.expected, 0.5)) / np.sqrt(surge.days))


def _overlap(first: Ints, second: Ints) -> float:
    return len(np.intersect1d(first, second)) / min(len(first), len(second))
