"""The stories of a selection, the page of one, and the page of a day."""

from functools import partial

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs, signed_in
from newsglass.web.page import open_page
from newsglass.web.responses import charted, empty_corpus, paged, results
from newsglass.web.sparklines import sparkline
from newsglass.web.timelines import Timelines

_STORIES = 20
_HITS = 20
_TOP = 10
_SOURCES = 60


@needs(Permission.READ)
def today(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    # The dates of the filter bar only choose the day: what is hot is judged against the weeks before it.
    undated = page.without("since").without("until")
    latest = page.selection.today(limit=0).day if undated.filters != page.filters else None
    found = undated.selection.today(latest or page.value("until") or page.value("since") or page.value("day"), _TOP)
    sees_alerts = signed_in(request).can(Permission.ALERTS)
    context = {
        "pending": page.workspace.status().pending,
        "found": found,
        "count": undated.selection.count(),
        "stories": found.stories.to_dicts(),
        "topics": [row | {"line": sparkline(row["shares"])} for row in found.hot_topics.to_dicts()],
        "new_topics": undated.selection.new_topics(found.day) if found.documents else [],
        "alerts": page.workspace.alerts.open_on(found.day) if found.day and sees_alerts else [],
        "kept": [(name, value) for name, values in undated.filters.items() for value in values],
    }
    return render(request, "stories/today.html", context)


@needs(Permission.READ)
def all_stories(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    selection = page.selection
    size, sizes = page.choose("least", {"2": "Two or more documents", "1": "All"})
    sorts = {"largest": "Largest", "widest": "Most sources", "newest": "Newest"}
    least = int(size)
    found = paged(page, selection.count_stories(least), partial(selection.stories, least=least), sorts, _STORIES)
    context = {"results": found, "stories": found.hits.to_dicts(), "sizes": sizes, "count": selection.count()}
    return render(request, "stories/list.html", context)


@needs(Permission.READ)
def one_story(request: HttpRequest, story_id: int) -> HttpResponseBase:
    page = open_page(request)
    workspace = page.workspace
    story = workspace.story(story_id)
    within = page.without("story").narrowed("story", story_id)
    topic = workspace.topic(story["topic"]) if story["topic"] else None
    spread = workspace.select(story=story_id).spread()
    context = {
        "story": story,
        "topic": topic,
        "theme": workspace.topic(topic.parent) if topic and topic.parent else None,
        "results": results(page, within, {"oldest": "Oldest", "newest": "Newest"}, _HITS, "documents"),
        "volume": Timelines(within).course(story["first"], story["last"]) if story["first"] != story["last"] else None,
        "spread": spread.head(_SOURCES).to_dicts(),
        "counterparts": workspace.counterparts(story_id).to_dicts(),
        "more_sources": max(0, spread.height - _SOURCES),
    }
    return charted(request, "stories/story.html", context)
