"""Themes, topics and their models."""

from dataclasses import asdict
from typing import Literal

from django.http import HttpRequest
from ninja import Query, Router

from newsglass.store.accounts.roles import Permission
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, whole
from newsglass.web.api.shapes import Id, Period, PeriodShare, Row, Share
from newsglass.web.api.tokens import READ, Token, opened
from newsglass.web.views.topic_models import as_seen

router = Router(auth=READ)


class TopicShare(Share):
    id: int
    level: Literal["theme", "topic", "finer"]
    parent: int | None
    name: str
    words: list[str]


class RisingTopic(Share):
    id: int
    name: str
    previous_share: float | None


@router.get("/topics", response=Page[TopicShare])
def list_topics(request: HttpRequest, filters: Query[Filters]) -> Row:
    """The themes, topics and finer topics, with their documents among those that match."""
    selection = filters.select(request)
    levels = {"theme": selection.themes(), "topic": selection.topics(), "finer": selection.finer_topics()}
    return whole([row | {"level": level} for level, table in levels.items() for row in table.to_dicts()])


@router.get("/topics/rising", response=Page[RisingTopic])
def rising_topics(request: HttpRequest, filters: Query[Filters]) -> Row:
    """The topics whose share has grown most since the period before."""
    return whole(filters.select(request).rising())


@router.get("/topics/models", auth=Token(Permission.MODELS), response=Page[Row])
def topic_models(request: HttpRequest) -> Row:
    """The history of topic models, newest first, each with how it compared with the one before."""
    return whole([asdict(as_seen(request, version)) for version in opened(request).models.history()])


@router.get("/topics/{int:topic_id}/timeline", response=Page[PeriodShare])
def topic_timeline(request: HttpRequest, topic_id: Id, filters: Query[Filters], by: Period | None = None) -> Row:
    """Its `share` of the `total` that matches."""
    return whole(filters.select(request).topic_timeline([topic_id], by))
