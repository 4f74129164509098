"""Gives a corpus its ready tone criterion."""

from django.db import transaction

from newsglass.errors import InputError
from newsglass.store.records import models
from newsglass.store.records.criteria import (
    TWO_SIDED,
    Criterion,
    check_scale,
    create_criterion,
    read_criteria,
    read_words,
    revise,
)

_TEXTS = {
    "name": "tone",
    "instructions": "Is this good news or bad news for the people it is about?",
    "low": "bad news",
    "high": "good news",
}


@transaction.atomic
def add_tone_criterion(corpus: int) -> None:
    """Only once, so that a renamed or deleted one does not come back. A user's own of that name is left as it is."""
    is_first = models.Corpus.objects.filter(id=corpus, tone_offered=False).update(tone_offered=True)
    if is_first and all(known.name.casefold() != _TEXTS["name"] for known in read_criteria(corpus).values()):
        revise(create_criterion(corpus, TWO_SIDED, None, **_TEXTS), ready_tone=True)


def give_way(criterion: Criterion, scale: str) -> bool:
    """Make the shipped criterion a plain one, if nobody has worked on it. Returns whether that was so."""
    as_shipped = criterion.ready_tone and all(getattr(criterion, name) == text for name, text in _TEXTS.items())
    work = (model.objects.filter(criterion_id=criterion.id) for model in (models.Expert, models.Label, models.Part))
    if not as_shipped or read_words(criterion.id) or any(rows.exists() for rows in work):
        return False
    revise(criterion.id, ready_tone=False, scale=check_scale(scale))
    return True


def use_ready_tone(criterion: Criterion, used: bool) -> None:
    """The criterion's model goes with any change, as it has learnt from the scores as they were."""
    if used and (criterion.parts or criterion.scale != TWO_SIDED):
        raise InputError("Only a two-sided criterion that is not a mix can draw on the ready tone.")
    if used != criterion.ready_tone:
        revise(criterion.id, ready_tone=used, model=None)
