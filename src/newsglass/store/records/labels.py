"""Keeps the values that experts gave to single documents."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Avg, F, QuerySet

from newsglass.errors import InputError
from newsglass.store.records import models
from newsglass.store.records.criteria import Criterion, revise
from newsglass.store.records.ratings import expert_name

# A correction was picked for being wrong and a training label at random; both replace their document's score.
# A validation label changes no score, so that it can judge them.
CORRECTION, TRAINING, VALIDATION = PURPOSES = ("correction", "training", "validation")
# With fewer training labels, cross-validation would be a toss of a coin.
LEAST_FOR_MODEL = 20


def mean_labels(criterion: int, purpose: str) -> dict[int, float]:
    """The experts' mean value for each document."""
    given = _labels(criterion, purpose).exclude(value=None).values("document_id").order_by("document_id")
    return dict(given.annotate(mean=Avg("value")).values_list("document_id", "mean"))


def fixed_scores(criterion: int) -> dict[int, float]:
    return mean_labels(criterion, TRAINING) | mean_labels(criterion, CORRECTION)


def own_labels(criterion: int, purpose: str, expert: str) -> dict[int, float | None]:
    return dict(_labels(criterion, purpose).filter(expert=expert).values_list("document_id", "value"))


def all_labels(criterion: int, expert: str | None) -> list[dict[str, Any]]:
    """Those of one expert, or of all, in the order given."""
    rows = models.Label.objects.filter(criterion_id=criterion).exclude(value=None).order_by("id")
    rows = rows if expert is None else rows.filter(expert=expert)
    return [dict(row) for row in rows.values("document", "expert", "purpose", "value", title=F("document__title"))]


@transaction.atomic
def add_labels(criterion: Criterion, purpose: str, expert: str, values: Mapping[int, float | None]) -> None:
    """None skips a document, or withdraws a correction."""
    # A composite has no values of its own, but can be validated.
    (replace(criterion, parts=()) if purpose == VALIDATION else criterion).check(*values.values())
    name = expert_name(expert)
    for document in values.keys() & own_labels(criterion.id, purpose, name).keys():
        _labels(criterion.id, purpose).filter(expert=name, document_id=document).delete()
    models.Label.objects.bulk_create(
        models.Label(criterion_id=criterion.id, purpose=purpose, expert=name, document_id=document, value=value)
        for document, value in values.items()
    )
    revise(criterion.id)


@transaction.atomic
def undo_label(criterion: Criterion, purpose: str, expert: str) -> None:
    if last := _labels(criterion.id, purpose).filter(expert=expert).order_by("id").last():
        last.delete()
        revise(criterion.id)


def _labels(criterion: int, purpose: str) -> QuerySet[models.Label]:
    if purpose not in PURPOSES:
        raise InputError(f"A label cannot be for {purpose!r}. Choose from {', '.join(PURPOSES)}.")
    return models.Label.objects.filter(criterion_id=criterion, purpose=purpose)
