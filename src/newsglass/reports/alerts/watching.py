"""Runs a rule's detectors on one day. Live alerts, replays and the Today page all come through here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from newsglass.analysis.alerts.bursts import Surge, surges
from newsglass.analysis.alerts.events import REMEMBERED_DAYS, Signal, Trace, continues, grouped
from newsglass.analysis.alerts.novelty import Profile, new_topics, profile
from newsglass.analysis.alerts.sensitivity import Sensitivity
from newsglass.analysis.alerts.silence import silences
from newsglass.analysis.alerts.window import NOVELTY_SPANS, RECENT_DAYS, SPANS, Window
from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.explaining import event_alert, silence_alert
from newsglass.reports.alerts.period import Family, Period
from newsglass.reports.scope import Scope
from newsglass.store.records.criteria import Criterion

NEGATIVE = -0.25
_LEAST_RATIOS = {"topic": 3, "entity": 3, "place": 3, "selection": 2, "tone": 1.5}


@dataclass(frozen=True)
class Watch:
    """What a rule looks for, and in which documents."""

    scope: Scope
    kinds: Sequence[str]
    sensitivity: Sensitivity
    # The id and name of the saved selection that the scope is.
    selection: tuple[int, str] | None = None
    criterion: Criterion | None = None

    @property
    def needs_topics(self) -> bool:
        return "burst" in self.kinds and not self.selection

    @property
    def chance(self) -> float:
        """Each detector's part of the false alarms that a day may have."""
        return self.sensitivity.daily_chance / max(1, len(set(self.kinds) - {"match"}))


class Watcher:
    """`traces` are the events that have been told. It adds to them and keeps them current."""

    def __init__(self, watch: Watch, period: Period, traces: list[Trace], topics: Family | None = None) -> None:
        self._watch, self._period, self._traces = watch, period, traces
        # Each family, with the documents that its series are shares of.
        watched = []
        if watch.needs_topics:
            watched += [(f, period.originals) for f in (topics or period.topics(), period.entities, period.places)]
        elif watch.selection and "burst" in watch.kinds:
            family = period.one_series("selection", watch.selection[1], watch.selection[0], period.selected)
            watched.append((family, np.ones_like(period.selected)))
        if "new_topic" in watch.kinds:
            watched.append((period.terms(), period.originals))
        if "tone" in watch.kinds and watch.criterion:
            scores = watch.scope.scores(watch.criterion.name)[period.rows]
            family = period.one_series("tone", watch.criterion.name, watch.criterion.id, scores <= NEGATIVE)
            watched.append((family, period.originals & ~np.isnan(scores)))
        self._watched = watched

    def events(self, day: int, *, unfinished: bool = False) -> Iterator[tuple[Alert, Trace]]:
        families = {family.name: family for family, _ in self._watched}
        for group, found, trace in self._untold(day, unfinished):
            yield event_alert(self._period, families, group, found, day), trace

    def pass_over(self, day: int) -> None:
        """Remember the events of a day that is over, without putting them into words."""
        list(self._untold(day, False))

    def is_quiet(self, day: int, *, unfinished: bool) -> bool:
        """Whether it has no event, whatever the days before it had."""
        return next(self._signals(day, unfinished), None) is None

    def silences(self, day: int) -> Iterator[tuple[Alert, Trace]]:
        """Of a day that is over. All the sources that fell silent together make one alert."""
        if "silent_source" not in self._watch.kinds:
            return
        period, told = self._period, {key for trace in self._traces for key in trace.keys}
        earlier = period.stream.between(day - RECENT_DAYS, day)
        watched = set(period.stream.sources[earlier][period.selected[earlier]].tolist())
        found = {
            key: silence
            for silence in silences(period.stream, day, self._watch.chance)
            if silence.source in watched
            and (source := period.source_ids[silence.source])
            and (key := f"source:{source}:{silence.since}") not in told
        }
        if found:
            self._traces.append(Trace(day, dict.fromkeys(found, day)))
            yield silence_alert(period, list(found.values()), day), self._traces[-1]

    def _untold(self, day: int, unfinished: bool) -> Iterator[tuple[list[Signal], Profile, Trace]]:
        period = self._period
        for group in grouped(self._signals(day, unfinished)):
            lead = group[0].surge
            found = profile(period.words, lead.documents, period.stream.between(day - RECENT_DAYS, day - lead.days))
            terms = [period.vocabulary.term(term) for term in found.terms.tolist()]
            told = (trace for trace in reversed(self._traces) if day - trace.last_day <= REMEMBERED_DAYS)
            own = period.words.openings.matrix[lead.documents]
            known = (t for t in told if continues(t, day, group, terms, own[:, period.vocabulary.numbers(t.terms)]))
            if (trace := next(known, None)) and not trace.is_outgrown(day, group):
                trace.note(day, group)
                continue
            self._traces.append(Trace(day, terms=terms))
            self._traces[-1].note(day, group)
            yield group, found, self._traces[-1]

    def _signals(self, day: int, unfinished: bool) -> Iterator[Signal]:
        for span in NOVELTY_SPANS if "new_topic" in self._watch.kinds else SPANS:
            if not (whole := Window.of(self._period.stream, day, span, unfinished=unfinished)):
                continue
            recent = self._period.stream.days > day - span - RECENT_DAYS
            for family, among in self._watched:
                if family.name != "word" and span not in SPANS:
                    continue
                window = whole.among(among & recent if family.name == "word" else among)
                for surge in self._surges(family, window) if window else ():
                    id_, name = family.describe(surge.series)
                    yield Signal(family.name, f"{family.name}:{id_ or name}", surge)

    def _surges(self, family: Family, window: Window) -> list[Surge]:
        chance, least_share = self._watch.chance / len(SPANS), self._watch.sensitivity.least_share
        if family.name == "word":
            return new_topics(window, self._period.words, self._watch.chance / len(NOVELTY_SPANS), least_share)
        if family.name in ("selection", "tone"):
            return surges(window, family.marks, chance, _LEAST_RATIOS[family.name], 0)
        return surges(window, family.marks, chance / 3, _LEAST_RATIOS[family.name], least_share)
