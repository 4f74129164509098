"""Stories, and the news of a day."""

from datetime import date
from typing import Literal

from django.http import HttpRequest
from ninja import Field, Query, Router

from newsglass.reports.alerts.alert import Alert
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, Paging, paged
from newsglass.web.api.shapes import Id, Reply, Row
from newsglass.web.api.tokens import READ, opened

router = Router(auth=READ)


class StorySearch(Filters):
    sort: Literal["largest", "widest", "newest"] = "largest"
    least: int = Field(2, ge=1, le=10**9, description="Only stories with this many of the matching documents.")


class DaySearch(Filters):
    day: date | None = Field(None, description="By default, the latest day with matching documents.")
    limit: int = Field(10, ge=0, le=1000)


class Story(Reply):
    id: int
    headline: str | None
    summary: list[str]
    document: int
    topic: int | None
    documents: int
    originals: int
    sources: int
    total: int
    first: date | None
    last: date | None
    first_source: str | None


class WholeStory(Story):
    spread: list[Row] = Field(description="Its sources, in the order in which they took it up.")
    counterparts: list[Row] = Field(description="The same story in other languages.")


class Day(Reply):
    day: date | None
    previous: date | None
    next: date | None
    documents: int
    sources: int
    stories: list[Story]
    hot_topics: list[Row]
    new_topics: list[Alert]


@router.get("/stories", response=Page[Story])
def list_stories(request: HttpRequest, asked: Query[StorySearch], paging: Query[Paging]) -> Row:
    selection = asked.select(request)
    return paged(
        request,
        paging,
        lambda limit, offset: selection.stories(limit, offset, asked.sort, asked.least),
        selection.count_stories(asked.least),
    )


@router.get("/stories/{int:story_id}", response=WholeStory)
def get_story(request: HttpRequest, story_id: Id) -> Row:
    news = opened(request)
    spread, counterparts = news.select(story=story_id).spread(), news.counterparts(story_id)
    return news.story(story_id) | {"spread": spread.to_dicts(), "counterparts": counterparts.to_dicts()}


@router.get("/today", response=Day)
def today(request: HttpRequest, asked: Query[DaySearch]) -> Row:
    """A day's top stories, hot topics and new topics."""
    selection = asked.select(request)
    found = selection.today(asked.day, asked.limit)
    tables = {"stories": found.stories.to_dicts(), "hot_topics": found.hot_topics.to_dicts()}
    return vars(found) | tables | {"new_topics": selection.new_topics(found.day)}
