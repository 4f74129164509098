"""People, organisations and places, as names."""

from dataclasses import asdict
from typing import Literal

from django.http import HttpRequest
from ninja import Field, Query, Router

from newsglass.store.accounts.roles import Permission
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, Paging, paged, whole
from newsglass.web.api.shapes import Id, Period, Reply, Row, Score, Share
from newsglass.web.api.tokens import Token, opened

router = Router(auth=Token(Permission.ENTITIES))


class EntitySearch(Filters):
    type: Literal["PER", "ORG", "LOC"] | None = None
    name: str = Field("", description="Only entities with this in one of their names.")


class ToneSearch(Filters):
    by: Literal["source", "author", "tag", "language", "topic", "theme", Period] | None = None


class EntityShare(Share):
    id: int
    name: str
    type: str
    mentions: int


class NamedEntity(Reply):
    id: int
    name: str
    type: str


@router.get("/entities", response=Page[EntityShare])
def list_entities(request: HttpRequest, asked: Query[EntitySearch], paging: Query[Paging]) -> Row:
    """Those in the documents that match, most documents first."""
    selection = asked.select(request)
    return paged(
        request,
        paging,
        lambda limit, offset: selection.entities(asked.type, name=asked.name, limit=offset + limit).slice(offset),
    )


@router.get("/entities/{int:entity_id}", response=NamedEntity)
def get_entity(request: HttpRequest, entity_id: Id) -> Row:
    """One entity with its `aliases`. The id of one that was merged gives the entity that it became part of."""
    return asdict(opened(request).entities.get(entity_id))


@router.get("/entities/{int:entity_id}/tone", response=Page[Score])
def entity_tone(request: HttpRequest, entity_id: Id, asked: Query[ToneSearch]) -> Row:
    """The tone towards it, in one row or by group."""
    reports = asked.select(request).tone_towards(entity_id)
    return whole(reports.by(asked.by) if asked.by else reports.overall())
