"""The REST API's stories."""

from datetime import date
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router

from newsglass.web.api import READ, Filters, opened

router = Router()


class StorySearch(Filters):
    limit: int = Field(20, ge=0, le=1000)
    offset: int = Field(0, ge=0, le=10**9)
    sort: Literal["largest", "widest", "newest"] = "largest"
    least: int = Field(2, ge=1, le=10**9, description="Only stories with this many of the matching documents.")


class DaySearch(Filters):
    day: date | None = Field(None, description="By default, the latest day with matching documents.")
    limit: int = Field(10, ge=0, le=1000)


@router.get("/stories", auth=READ, response=dict[str, Any])
def stories(request: HttpRequest, asked: Query[StorySearch]) -> dict[str, Any]:
    """The `count` of the stories among the matching documents, and one page of `stories`."""
    selection = asked.select(request)
    found = selection.stories(asked.limit, asked.offset, asked.sort, asked.least)
    return {"count": selection.count_stories(asked.least), "stories": found.to_dicts()}


@router.get("/stories/{int:story_id}", auth=READ, response=dict[str, Any])
def story(request: HttpRequest, story_id: int, corpus: str | None = None) -> dict[str, Any]:
    """One story, with its `spread` across sources and its `counterparts` in other languages."""
    news = opened(request, corpus)
    spread, counterparts = news.select(story=story_id).spread(), news.counterparts(story_id)
    return news.story(story_id) | {"spread": spread.to_dicts(), "counterparts": counterparts.to_dicts()}


@router.get("/today", auth=READ, response=dict[str, Any])
def today(request: HttpRequest, asked: Query[DaySearch]) -> dict[str, Any]:
    """A day's top `stories`, `hot_topics` and `new_topics`."""
    selection = asked.select(request)
    found = selection.today(asked.day, asked.limit)
    new_topics = [vars(alert) for alert in selection.new_topics(found.day)]
    return vars(found) | {
        "new_topics": new_topics,
        "stories": found.stories.to_dicts(),
        "hot_topics": found.hot_topics.to_dicts(),
    }
