"""The part of the REST API that deals with criteria. The token's owner is the expert."""

from dataclasses import asdict
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status
from ninja.errors import AuthorizationError

from newsglass.criteria import Criteria
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import signed_in
from newsglass.web.api import READ, Filters, Token, opened

RATE = Token(Permission.RATE)
router = Router(tags=["criteria"])

Rows = list[dict[str, Any]]


class NewCriterion(Schema):
    name: str
    instructions: str = ""
    scale: Literal["two-sided", "one-sided"] = "two-sided"
    low: str = ""
    high: str = ""
    parts: dict[str, float] | None = Field(None, description="For a mix: the weight of each criterion, by name.")


class Criterion(Schema):
    id: int
    name: str
    instructions: str
    scale: str
    low: str
    high: str
    parts: list[tuple[int, float]]
    ready_tone: bool


class Values(Schema):
    values: dict[int, float | None] = Field(description="By the id of a topic, theme or document. Null skips one.")


class Labels(Values):
    purpose: Literal["correction", "training", "validation"] = "correction"


class Scores(Filters):
    by: str | None = Field(
        None,
        description="source, group, author, tag, language, topic, theme, finer, entity, place, about, "
        "day, week, month, year.",
    )
    kind: str | None = Field(None, description="A type of entity, such as PER, or a kind of place, such as country.")
    limit: int = Field(1000, ge=0, le=10_000, description="Only so many groups, with the most documents.")


def _criteria(request: HttpRequest, corpus: str | None) -> Criteria:
    return opened(request, corpus).criteria


@router.get("", auth=READ, response=list[Criterion])
def criteria(request: HttpRequest, corpus: str | None = None) -> Rows:
    return [asdict(criterion) for criterion in _criteria(request, corpus).all()]


@router.post("", auth=Token(Permission.EDIT_CRITERIA), response={201: Criterion})
def create_criterion(request: HttpRequest, new: NewCriterion, corpus: str | None = None) -> Status[dict[str, Any]]:
    return Status(201, asdict(_criteria(request, corpus).create(**new.model_dump())))


@router.get("/{int:criterion_id}", auth=READ, response=dict[str, Any])
def criterion(request: HttpRequest, criterion_id: int, corpus: str | None = None) -> dict[str, Any]:
    """The `panel` with its agreement, the `validation` and the `model`."""
    known = _criteria(request, corpus)
    return asdict(known.get(criterion_id)) | {
        "panel": asdict(known.agreement(criterion_id)),
        "validation": asdict(known.validation(criterion_id)),
        "model": asdict(known.trial(criterion_id)),
    }


@router.get("/{int:criterion_id}/scores", auth=READ, response=Rows)
def scores(request: HttpRequest, criterion_id: int, asked: Query[Scores]) -> Rows:
    """The mean `score` of the matching documents with its 95% interval from `low` to `high`, in one row or by group."""
    if asked.by == "entity" and not signed_in(request).can(Permission.ENTITIES):
        raise AuthorizationError(message="Scores by entity need the role Analyst.")
    reports = asked.select(request).scores(criterion_id)
    return (reports.by(asked.by, asked.limit, asked.kind) if asked.by else reports.overall()).to_dicts()


@router.get("/{int:criterion_id}/ratings", auth=RATE, response=Rows)
def ratings(request: HttpRequest, criterion_id: int, corpus: str | None = None) -> Rows:
    """Your own ratings and, once you have finished, those of the others who have."""
    return [asdict(rating) for rating in _criteria(request, corpus).ratings(criterion_id)]


@router.post("/{int:criterion_id}/ratings", auth=RATE, response={204: None})
def rate(request: HttpRequest, criterion_id: int, given: Values, corpus: str | None = None) -> None:
    """Rate topics or themes."""
    _criteria(request, corpus).rate(criterion_id, given.values)


@router.post("/{int:criterion_id}/finish", auth=RATE, response={204: None})
def finish(request: HttpRequest, criterion_id: int, corpus: str | None = None) -> None:
    """Add your ratings to everybody's scores, and see those of the others."""
    _criteria(request, corpus).finish(criterion_id)


@router.post("/{int:criterion_id}/labels", auth=RATE, response={204: None})
def label(request: HttpRequest, criterion_id: int, given: Labels, corpus: str | None = None) -> None:
    """Give single documents their values."""
    _criteria(request, corpus).label(criterion_id, given.values, given.purpose)
