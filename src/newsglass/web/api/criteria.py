"""Criteria, ratings and scores. The token's owner is the expert."""

from dataclasses import asdict
from typing import Annotated, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status
from pydantic import BeforeValidator

from newsglass.reports.criteria.tables import GROUPINGS
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import demand
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, whole
from newsglass.web.api.shapes import Body, Id, Row, Score, Share
from newsglass.web.api.tokens import READ, Token, opened

router = Router(auth=Token(Permission.RATE))


class NewCriterion(Body):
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
    parts: Annotated[dict[int, float], BeforeValidator(dict)] = Field(description="Of a mix: weights by id.")
    ready_tone: bool


class WholeCriterion(Criterion):
    panel: Row = Field(description="The experts and their agreement.")
    validation: Row
    model: Row


class Values(Body):
    values: dict[Id, float | None] = Field(description="By the id of a topic, theme or document. Null skips one.")


class Labels(Values):
    purpose: Literal["correction", "training", "validation"] = "correction"


class Scores(Filters):
    by: str | None = Field(None, description=f"One of {', '.join(GROUPINGS)}.")
    kind: str | None = Field(None, description="A type of entity, such as PER, or a kind of place, such as country.")
    limit: int = Field(1000, ge=0, le=10_000, description="Only so many groups, with the most documents.")


class ScoreStep(Share):
    low: float
    high: float


@router.get("/criteria", auth=READ, response=Page[Criterion])
def list_criteria(request: HttpRequest) -> Row:
    return whole(opened(request).criteria.all())


@router.post("/criteria", auth=Token(Permission.EDIT_CRITERIA), response={201: Criterion})
def create_criterion(request: HttpRequest, new: NewCriterion) -> Status[object]:
    return Status(201, opened(request).criteria.create(**new.model_dump()))


@router.get("/criteria/{int:criterion_id}", auth=READ, response=WholeCriterion)
def get_criterion(request: HttpRequest, criterion_id: Id) -> Row:
    known = opened(request).criteria
    return asdict(known.get(criterion_id)) | {
        "panel": asdict(known.agreement(criterion_id)),
        "validation": asdict(known.validation(criterion_id)),
        "model": asdict(known.trial(criterion_id)),
    }


@router.get("/criteria/{int:criterion_id}/scores", auth=READ, response=Page[Score])
def scores(request: HttpRequest, criterion_id: Id, asked: Query[Scores]) -> Row:
    """The mean score of the matching documents, in one row or by group. By entity, it needs the role Analyst."""
    if asked.by == "entity":
        demand(request, Permission.ENTITIES)
    reports = asked.select(request).scores(criterion_id)
    return whole(reports.by(asked.by, asked.limit, asked.kind) if asked.by else reports.overall())


@router.get("/criteria/{int:criterion_id}/distribution", auth=READ, response=Page[ScoreStep])
def score_distribution(request: HttpRequest, criterion_id: Id, filters: Query[Filters]) -> Row:
    """The matching documents in each step of 0.1."""
    return whole(filters.select(request).scores(criterion_id).distribution())


@router.get("/criteria/{int:criterion_id}/ratings", response=Page[Row])
def list_ratings(request: HttpRequest, criterion_id: Id) -> Row:
    """Your own ratings and, once you have finished, those of the others who have."""
    return whole([asdict(rating) for rating in opened(request).criteria.ratings(criterion_id)])


@router.post("/criteria/{int:criterion_id}/ratings", response={204: None})
def rate_topics(request: HttpRequest, criterion_id: Id, given: Values) -> None:
    opened(request).criteria.rate(criterion_id, given.values)


@router.post("/criteria/{int:criterion_id}/finish", response={204: None})
def finish_rating(request: HttpRequest, criterion_id: Id) -> None:
    """Add your ratings to everybody's scores, and see those of the others."""
    opened(request).criteria.finish(criterion_id)


@router.post("/criteria/{int:criterion_id}/labels", response={204: None})
def label_documents(request: HttpRequest, criterion_id: Id, given: Labels) -> None:
    """Give single documents their values."""
    opened(request).criteria.label(criterion_id, given.values, given.purpose)
