"""The signals that come from reading documents. They do not depend on ratings, so a rating does not repeat them."""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.criteria.scores import Column, Scores, measured
from newsglass.analysis.passages import Passages, join
from newsglass.pipeline.passages import read_passages, rows_by_language
from newsglass.reports.scope import Scope
from newsglass.store.columns.manifest import Segment
from newsglass.store.excerpts import by_segment
from newsglass.store.records.criteria import TWO_SIDED, Criterion, read_words
from newsglass.store.snapshot import Rows, Snapshot

Reader = Callable[[Passages, str], NDArray[Any]]

_already_read: dict[tuple[Path, Hashable], tuple[object, dict[Path, Column]]] = {}


def listed(scope: Scope, criterion: Criterion) -> Scores | None:
    if not (words := read_words(criterion.id)):
        return None
    from newsglass.analysis.criteria.wordlists import list_scores

    def read(passages: Passages, language: str) -> Column:
        return list_scores(passages, language, words, criterion.scale == TWO_SIDED)

    snapshot, slot = scope.snapshot, ("list", criterion.id)
    return snapshot.kept(slot, words, lambda: measured(read_all(snapshot, slot, words, read)))


def ready_tone(scope: Scope, criterion: Criterion) -> Scores | None:
    snapshot = scope.snapshot
    return snapshot.kept("ready tone", None, lambda: measured(snapshot.tone)) if criterion.ready_tone else None


def read_all(
    snapshot: Snapshot,
    slot: Hashable,
    version: object,
    read: Reader,
    shape: tuple[int, ...] = (),
    languages: Sequence[str] | None = None,
) -> Column:
    """What `read` makes of each row, or NaN for one in none of the languages.

    Until its `version` changes, only the segments that an analysis has added are read.
    """
    before, known = _already_read.get((snapshot.manifest.folder, slot), (None, {}))
    known, columns = known if before == version else {}, {}
    for segment in snapshot.manifest.segments:
        words = segment.folder / segment.outputs["words"]
        columns[words] = known[words] if words in known else _read_segment(segment, read, shape, languages)
    # A snapshot may be of only some segments, so the others are forgotten when they have been swept.
    others = {words: column for words, column in known.items() if words not in columns and words.exists()}
    _already_read[snapshot.manifest.folder, slot] = version, others | columns
    return np.concatenate([np.empty((0, *shape), np.float32), *columns.values()])


def _read_segment(segment: Segment, read: Reader, shape: tuple[int, ...], languages: Sequence[str] | None) -> Column:
    values = np.full((segment.size, *shape), np.nan, np.float32)
    for language, rows in rows_by_language(segment).items():
        if languages is None or language in languages:
            values[rows] = read(read_passages(segment, rows), language)
    return values


def passages_at(snapshot: Snapshot, rows: Rows) -> Passages:
    """Some documents, given in the order of their rows."""
    return join([read_passages(segment, own) for segment, _, own in by_segment(snapshot, rows)])
