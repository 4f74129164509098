"""Draws the documents that experts label, and judges the scores by the labels that were kept apart."""

from dataclasses import dataclass

import numpy as np

from newsglass.analysis.criteria.validation import Accuracy, accuracy
from newsglass.errors import InputError
from newsglass.reports.criteria.scoring import scores_of
from newsglass.reports.scope import Scope
from newsglass.store.records.criteria import Criterion
from newsglass.store.records.labels import TRAINING, VALIDATION, fixed_scores, mean_labels, own_labels


@dataclass(frozen=True)
class Validation:
    labelled: int
    # Those of the labelled documents that have a score to compare.
    scored: int
    accuracy: Accuracy | None


@dataclass(frozen=True)
class Draw:
    # None when no document is left.
    document: int | None
    # How many the expert has labelled, and skipped.
    labelled: int
    skipped: int


def validation(scope: Scope, criterion: Criterion) -> Validation:
    # A document whose score an expert has set would only agree with itself.
    members = [criterion.id, *(part for part, _ in criterion.parts)]
    fixed = {document for member in members for document in fixed_scores(member)}
    labels = {
        document: mean for document, mean in mean_labels(criterion.id, VALIDATION).items() if document not in fixed
    }
    rows = scope.snapshot.rows_of(np.fromiter(labels, np.int64))
    scores = scores_of(scope, criterion).values[rows[rows >= 0]].astype(np.float64)
    known = np.isfinite(scores)
    values = np.fromiter(labels.values(), np.float64)[rows >= 0]
    return Validation(len(labels), int(known.sum()), accuracy(scores[known], values[known]))


def draw(scope: Scope, criterion: Criterion, purpose: str, expert: str) -> Draw:
    """The next document in a random order that is the same for every expert, and stays as the corpus grows."""
    if purpose not in (TRAINING, VALIDATION):
        raise InputError(f"Documents are drawn for {TRAINING} or for {VALIDATION}.")
    own = own_labels(criterion.id, purpose, expert)
    # For training, a new document teaches more than a second opinion.
    spent = {*own, *fixed_scores(criterion.id), *(mean_labels(criterion.id, VALIDATION) if purpose == TRAINING else ())}
    ids = scope.snapshot.ids[~scope.snapshot.mask_of(scope.snapshot.rows_of(np.fromiter(spent, np.int64)))]
    # SplitMix64, which scatters consecutive ids and is the same in every version of every library.
    keys = (ids.astype(np.uint64) + np.uint64(criterion.id << 40)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(factor)
    document = int(ids[keys.argmin() if purpose == VALIDATION else keys.argmax()]) if len(ids) else None
    skipped = sum(value is None for value in own.values())
    return Draw(document, len(own) - skipped, skipped)
