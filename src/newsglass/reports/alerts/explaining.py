"""Puts what a detector has found into words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from newsglass.analysis.alerts.events import Signal
from newsglass.analysis.alerts.novelty import Profile
from newsglass.analysis.alerts.silence import Silence
from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.period import Family, Period
from newsglass.reports.days import day_of
from newsglass.store.precedence import PUBLICATION_ORDER, first_source
from newsglass.store.records.reading import read_documents, source_names
from newsglass.store.snapshot import Snapshot

_TOP = 5
_LISTED_MATCHES = 20
_MOVED = 12
_LONGEST_TITLE = 200
_SUBJECTS = {
    "word": "{count} of {total} documents {when} have the word “{name}”",
    "topic": "{count} of {total} documents {when} are about the topic “{name}”",
    "entity": "{count} of {total} documents {when} name {name}",
    "place": "{count} of {total} documents {when} name {name} or a place in it",
    "selection": "{count} of {total} documents {when} are in “{name}”",
    "tone": "{count} of {total} documents {when} are negative on {name}",
}


def event_alert(
    period: Period, families: Mapping[str, Family], group: Sequence[Signal], profile: Profile, day: int
) -> Alert:
    found = {signal.family for signal in group}
    kind = "new_topic" if "word" in found else "tone" if group[0].family == "tone" else "burst"
    moved = []
    for signal in group[:_MOVED]:
        id_, name = families[signal.family].describe(signal.surge.series)
        figures = {"documents": len(signal.surge.documents), "expected": round(float(signal.surge.expected), 2)}
        moved.append({"family": signal.family, "id": id_, "name": name, **figures})
    lead = group[0].surge
    count, when = len(lead.documents), "of the day" if lead.days == 1 else f"of {lead.days} days"
    subject = _SUBJECTS[group[0].family].format(count=f"{count:,}", total=f"{lead.total:,}", when=when, **moved[0])
    normal = (
        f"{count / lead.expected:.1f} times the {lead.expected:,.0f} expected"
        if lead.expected >= 1
        else "where less than one was expected"
    )
    # A topic or a place has its usual documents too, and one of those may be the earliest.
    own = lead.documents[period.words.openings.matrix[lead.documents][:, profile.terms[:2]].sum(axis=1) > 0]
    typical = profile.documents[np.argsort(~period.originals[profile.documents], kind="stable")]
    top = _shown(period.snapshot, period.rows[typical[:_TOP]])
    return Alert(
        kind,
        day_of(day),
        top[0]["title"],
        f"{subject}, {normal}.",
        [period.vocabulary.describe(term)[1] for term in profile.terms.tolist()],
        count,
        moved[0]["expected"],
        day_of(day - lead.days + 1),
        _first(period.snapshot, period.rows[own if len(own) else lead.documents]),
        top,
        moved,
    )


def silence_alert(period: Period, silences: Sequence[Silence], day: int) -> Alert:
    known = source_names(period.snapshot.corpus.id)
    silences = sorted(silences, key=lambda silence: -silence.expected)
    names = [known[period.source_ids[silence.source]] for silence in silences]
    expected, since = sum(silence.expected for silence in silences), day_of(max(s.since for s in silences))
    title = f"{names[0]} has stopped" if len(names) == 1 else f"{names[0]} and {len(names) - 1} more have stopped"
    moved = [
        {"family": "source", "id": name, "name": name, "documents": 0, "expected": round(silence.expected, 2)}
        for name, silence in zip(names, silences, strict=True)
    ]
    summary = f"Nothing has arrived that is dated after {since}, where about {expected:,.0f} documents were expected."
    return Alert(
        "silent_source", day_of(day), title, summary, names[:_MOVED], 0, round(expected, 2), since, moved=moved
    )


def match_alert(snapshot: Snapshot, rows: Sequence[int], selection: str, day: int) -> Alert:
    ordered = snapshot.documents.with_row_index("row")[list(rows)].sort(PUBLICATION_ORDER, nulls_last=True)
    top = _shown(snapshot, ordered["row"].reverse().head(_LISTED_MATCHES).to_numpy())
    summary = f"{len(rows):,} new document{'s' * (len(rows) > 1)} in “{selection}”"
    title, first = top[0]["title"] if len(rows) == 1 else summary, _first(snapshot, ordered["row"].to_numpy())
    return Alert("match", day_of(day), title, f"{summary}.", [], len(rows), None, ordered["day"][0], first, top)


def _shown(snapshot: Snapshot, rows: Any) -> list[dict[str, Any]]:
    return [
        {
            "id": found["id"],
            "title": " ".join((found["title"] or found["text"][:_LONGEST_TITLE]).split())[:_LONGEST_TITLE],
            "source": found["source"],
            "url": found["url"],
        }
        for batch in read_documents(snapshot.corpus.id, snapshot.ids[rows].tolist())
        for found in batch
    ]


def _first(snapshot: Snapshot, rows: Any) -> str | None:
    ordered = snapshot.documents[rows].sort(PUBLICATION_ORDER, nulls_last=True)
    return source_names(snapshot.corpus.id).get(ordered.select(first_source()).item())
