"""Keeps criteria: their names, scales, word lists, models and mixes."""

import math
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from newsglass.errors import InputError, NotFoundError
from newsglass.store.records import models

TWO_SIDED, ONE_SIDED = SCALES = ("two-sided", "one-sided")

_LONGEST = {"name": 80, "low": 40, "high": 40, "instructions": 5000}
_LONGEST_ENTRY = 100
_DESCRIBED = ("id", "name", "instructions", "scale", "low", "high", "revision", "ready_tone")


@dataclass(frozen=True)
class Criterion:
    id: int
    name: str
    instructions: str
    scale: str
    low: str
    high: str
    revision: str
    # The id and weight of each criterion in a composite's mix.
    parts: tuple[tuple[int, float], ...]
    ready_tone: bool = False

    @property
    def least(self) -> float:
        return -1.0 if self.scale == TWO_SIDED else 0.0

    @property
    def steps(self) -> list[float]:
        """The values of the keys 1 to 5."""
        return [self.least + (1 - self.least) * step / 4 for step in range(5)]

    def check(self, *values: float | None) -> None:
        """Raise unless this criterion can be given these values."""
        if self.parts:
            raise InputError(f"“{self.name}” is a mix of other criteria. Rate those instead.")
        for value in values:
            if value is not None and not self.least <= value <= 1:
                raise InputError(f"Values of “{self.name}” run from {self.least:g} to 1, and {value:g} is outside.")


def read_criteria(corpus: int) -> dict[int, Criterion]:
    mixed = list(models.Part.objects.filter(composite__corpus_id=corpus).order_by("id").values())
    return {
        row["id"]: Criterion(
            **row, parts=tuple((p["criterion_id"], p["weight"]) for p in mixed if p["composite_id"] == row["id"])
        )
        for row in models.Criterion.objects.filter(corpus_id=corpus).order_by("id").values(*_DESCRIBED)
    }


def named(criteria: Mapping[int, Criterion], name: str | int) -> Criterion:
    """The criterion with this id, or with this name in any case."""
    for criterion in criteria.values():
        if criterion.id == name or (isinstance(name, str) and criterion.name.casefold() == one_line(name).casefold()):
            return criterion
    known = ", ".join(criterion.name for criterion in criteria.values())
    raise NotFoundError(f"There is no criterion “{name}”. This corpus has {known or 'none yet'}.")


def one_line(text: str) -> str:
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())


def check_scale(scale: str) -> str:
    if scale not in SCALES:
        raise InputError(f"There is no scale {scale!r}. Choose from {', '.join(SCALES)}.")
    return scale


@transaction.atomic
def create_criterion(corpus: int, scale: str, parts: Mapping[str | int, float] | None, **texts: str) -> int:
    row = models.Criterion.objects.create(corpus_id=corpus, scale=check_scale(scale), **_checked(corpus, None, texts))
    change_criterion(corpus, row.id, parts)
    return row.id


@transaction.atomic
def change_criterion(corpus: int, criterion: int, parts: Mapping[str | int, float] | None, **texts: str) -> None:
    if parts is not None:
        _mix(read_criteria(corpus), criterion, parts)
    revise(criterion, **_checked(corpus, criterion, texts))


@transaction.atomic
def delete_criterion(criterion: Criterion) -> None:
    if used := models.Part.objects.filter(criterion_id=criterion.id).values_list("composite__name", flat=True).first():
        raise InputError(f"“{criterion.name}” is part of “{used}”. Take it out of that mix first.")
    # Or these rules would fall back on the criterion tone.
    for rule in models.AlertRule.objects.filter(criterion_id=criterion.id):
        others = [kind for kind in rule.kinds if kind != "tone"]
        rule.kinds, rule.paused = others or rule.kinds, rule.paused or not others
        rule.save()
    _row(criterion.id).delete()


def revise(criterion: int, **changes: Any) -> None:
    """Store some fields, and mark every score computed so far as stale."""
    _row(criterion).update(revision=secrets.token_hex(16), **changes)


def set_words(criterion: Criterion, words: Mapping[str, float]) -> None:
    """The model goes with the old list, whose scores it has learnt from."""
    replace(criterion, scale=TWO_SIDED).check(*words.values())
    entries = {one_line(entry): weight for entry, weight in words.items()}
    for entry in entries:
        check_entry(entry)
    if entries != read_words(criterion.id):
        revise(criterion.id, words=entries, model=None)


def check_entry(entry: str) -> str:
    if len(entry) > _LONGEST_ENTRY or not any(sign.isalnum() for sign in entry):
        raise InputError(f"“{entry[:40]}” is not a word, or a phrase of up to {_LONGEST_ENTRY} characters.")
    return entry


def read_words(criterion: int) -> dict[str, float]:
    return dict(_row(criterion).values_list("words", flat=True).first() or {})


def read_model(criterion: int) -> dict[str, Any] | None:
    return _row(criterion).values_list("model", flat=True).first()


def _row(criterion: int) -> QuerySet[models.Criterion]:
    return models.Criterion.objects.filter(id=criterion)


def _checked(corpus: int, criterion: int | None, texts: Mapping[str, str]) -> dict[str, str]:
    tidy = {
        field: "\n".join(map(one_line, text.strip().splitlines())) if field == "instructions" else one_line(text)
        for field, text in texts.items()
    }
    for field, text in tidy.items():
        if len(text) > _LONGEST[field]:
            raise InputError(f"A criterion's {field} can have at most {_LONGEST[field]:,} characters.")
    if (name := tidy.get("name")) is not None:
        # Filters such as tone>0.5 could not be read otherwise.
        if not name or set(name) & set("<>="):
            raise InputError("Give the criterion a name, without the signs <, > and =.")
        if any(c.name.casefold() == name.casefold() and c.id != criterion for c in read_criteria(corpus).values()):
            raise InputError(f"There is already a criterion named “{name}”. Choose another name.")
    return tidy


def _mix(criteria: Mapping[int, Criterion], composite: int, parts: Mapping[str | int, float]) -> None:
    weights = {named(criteria, name): weight for name, weight in parts.items() if weight}
    if not weights or not all(math.isfinite(weight) and 1e-6 <= abs(weight) <= 1e6 for weight in weights.values()):
        raise InputError("A mix needs at least one criterion with a weight such as 1, 0.5 or -2.")
    if mixed := [part.name for part in weights if part.parts or part.id == composite]:
        raise InputError(f"“{mixed[0]}” is a mix itself. Name its parts instead.")
    models.Part.objects.filter(composite_id=composite).delete()
    for part, weight in weights.items():
        models.Part.objects.create(composite_id=composite, criterion_id=part.id, weight=weight)
    signed = any(part.scale == TWO_SIDED or weight < 0 for part, weight in weights.items())
    revise(composite, scale=TWO_SIDED if signed else ONE_SIDED)
