"""Every document's score on a criterion. Scores are computed when asked for, and kept only until something changes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from math import isnan
from typing import Any

import numpy as np

from newsglass.analysis.criteria.panel import Consensus
from newsglass.analysis.criteria.scores import Column, Scores, blend, inherit, mix, overrule
from newsglass.reports.criteria.ratings import pooled
from newsglass.reports.criteria.texts import listed, ready_tone
from newsglass.reports.documents import Document, rows_of
from newsglass.reports.filters import Filters
from newsglass.reports.scope import Scope
from newsglass.store.excerpts import by_segment
from newsglass.store.records.criteria import Criterion, named, read_model
from newsglass.store.records.labels import fixed_scores
from newsglass.store.records.ratings import read_panel
from newsglass.store.snapshot import Snapshot

_SEGMENTS_AT_ONCE = 8


def scores_of(scope: Scope, criterion: Criterion) -> Scores:
    """By row, for the whole corpus, from the ratings that the scope's expert may see."""
    known = scope.criteria
    criterion = named(known, criterion.id)
    members = [criterion, *(known[part] for part, _ in criterion.parts)]
    blind = scope.at_work & {member.id for member in members}
    slot = "scores", criterion.id, scope.expert if blind else None
    return scope.snapshot.kept(slot, [member.revision for member in members], lambda: _compute(scope, criterion))


def _compute(scope: Scope, criterion: Criterion) -> Scores:
    if criterion.parts:
        parts, weights = zip(*criterion.parts, strict=True)
        return mix([scores_of(scope, scope.criteria[part]) for part in parts], weights)
    fixed = fixed_scores(criterion.id)
    rows = scope.snapshot.rows_of(np.fromiter(fixed, np.int64))
    values = np.fromiter(fixed.values(), np.float32).round(4)
    return overrule(predicted(scope, criterion), rows[rows >= 0], values[rows >= 0])


def predicted(scope: Scope, criterion: Criterion) -> Scores:
    """The scores before any expert's value for a single document replaces one."""
    if not (model := model_in_use(scope, criterion)):
        return blend(list(signals(scope, criterion).values()))
    from newsglass.reports.criteria.modelling import amended

    return amended(scope.snapshot, criterion, model, signals(scope, criterion), rated_topics(scope, criterion))


def model_in_use(scope: Scope, criterion: Criterion) -> dict[str, Any] | None:
    # The model's words have learnt from the panel's ratings, which an expert at work must not see.
    model = None if criterion.id in scope.at_work else read_model(criterion.id)
    return model if model and model["helps"] else None


def signals(scope: Scope, criterion: Criterion) -> dict[str, Scores]:
    """The sources that the criterion's scores draw on, by name."""
    inherited = inherit(scope.snapshot.weights, rated_topics(scope, criterion), scope.snapshot.finer_columns)
    return {"topics": inherited, **_read_signals(scope, criterion)}


def signals_of_row(scope: Scope, criterion: Criterion, row: int) -> dict[str, float | None]:
    inherited = inherit(scope.snapshot.weights[[row]], rated_topics(scope, criterion), scope.snapshot.finer_columns)
    read = {name: plain(scores.values[row]) for name, scores in _read_signals(scope, criterion).items()}
    return {"topics": plain(inherited.values[0]), **read}


def rated_topics(scope: Scope, criterion: Criterion) -> Consensus:
    return pooled(scope, read_panel(criterion.id, scope.expert).pooled)


def _read_signals(scope: Scope, criterion: Criterion) -> dict[str, Scores]:
    found = {"word list": listed(scope, criterion), "ready tone": ready_tone(scope, criterion)}
    return {name: scores for name, scores in found.items() if scores is not None}


def with_scores(
    scope: Scope, batches: Iterable[list[Document]], columns: Mapping[str, Column] | None = None
) -> Iterator[list[Document]]:
    """The same documents with `scores`, which names every criterion."""
    if columns is None:
        columns = {criterion.name: scores_of(scope, criterion).values for criterion in scope.criteria.values()}
    for batch in batches:
        rows = rows_of(scope.snapshot, batch)
        found = np.full((len(rows), len(columns)), np.nan)
        for at, values in enumerate(columns.values()):
            found[rows >= 0, at] = values[rows[rows >= 0]]
        for document, own in zip(batch, (found.round(4) + 0.0).tolist(), strict=True):
            document["scores"] = {
                name: None if isnan(value) else value for name, value in zip(columns, own, strict=True)
            }
        yield batch


def scores_in_parts(scope: Scope) -> dict[str, Column]:
    """The selected rows' scores by criterion, from a few segments at a time, so that memory stays flat."""
    snapshot, criteria = scope.snapshot, scope.criteria.values()
    columns = {criterion.name: np.full(snapshot.size, np.nan, np.float32) for criterion in criteria}
    found = [(segment, start) for segment, start, _ in by_segment(snapshot, np.flatnonzero(scope.mask))]
    # The newest first, since the next analyses may merge them away.
    for first in reversed(range(0, len(found), _SEGMENTS_AT_ONCE)):
        part = found[first : first + _SEGMENTS_AT_ONCE]
        rows = np.concatenate([np.arange(start, start + segment.size) for segment, start in part])
        manifest = replace(snapshot.manifest, segments=tuple(segment for segment, _ in part))
        own = Scope(Snapshot(snapshot.corpus, manifest), Filters(), scope.expert)
        for criterion in criteria:
            columns[criterion.name][rows] = scores_of(own, criterion).values
        # A snapshot is in reference cycles, and the collector seldom runs.
        vars(own.snapshot).clear()
    return columns


def plain(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 4) + 0.0
