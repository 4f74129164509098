"""All themes and topics, and the page of one."""

import polars as pl
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from newsglass.store.accounts.roles import Permission
from newsglass.store.records.topics import Topic
from newsglass.web import rankings
from newsglass.web.access import needs
from newsglass.web.page import Page, open_page
from newsglass.web.responses import charted, empty_corpus, results
from newsglass.web.scores import summary_chart
from newsglass.web.timelines import Timelines

_HITS = 10
_STORIES = 5


@needs(Permission.READ)
def all_topics(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    themes, topics = page.selection.themes(), page.selection.topics()
    context = {
        "count": page.selection.count(),
        "topic_count": topics.height,
        "finer": page.workspace.models.finer(),
        "refine": page.link("refine"),
        "map": rankings.themes_chart(page, themes, topics),
        "themes": [
            (theme, topics.filter(pl.col("documents") > 0, parent=theme["id"]).to_dicts())
            for theme in themes.filter(pl.col("documents") > 0).to_dicts()
        ],
    }
    return charted(request, "topics.html", context)


@needs(Permission.READ)
def one_topic(request: HttpRequest, topic_id: int) -> HttpResponseBase:
    page = open_page(request)
    topic = page.workspace.topic(topic_id)
    within = page.narrowed("topic", topic_id)
    timelines = Timelines(within)
    finer = page.workspace.models.get(topic.model) if topic.level == "finer" else None
    members = (
        page.selection.finer_topics(finer.id)
        if finer
        else page.selection.topics().filter(parent=topic.parent or topic.id)
    )
    found = results(page, within, {"topic": "Strongest", "newest": "Newest"}, _HITS, "documents")
    context = {
        "topic": topic,
        "theme": page.workspace.topic(topic.parent) if topic.parent else None,
        "finer": finer,
        "origin": _origin(page, topic),
        "refine": within.link("refine"),
        "share": found.total / (page.selection.count() or 1),
        "search": within.link("search"),
        "results": found,
        "volume": timelines.volume(),
        "stories": within.selection.stories(_STORIES).to_dicts(),
        "all_stories": within.link("stories"),
        "field": timelines.field(),
        "scores": summary_chart(within),
        "words": rankings.words_chart(within, topic),
        "sources": rankings.sources_chart(within),
        "members": rankings.top_topics_chart(page, members, f"In this {'model' if finer else 'theme'}", members.height),
    }
    return charted(request, "topic.html", context)


def _origin(page: Page, topic: Topic) -> str:
    if topic.origin not in ("split", "merged"):
        return "New at the last retraining" if topic.origin == "new" else ""
    names = " and ".join(f"“{source.name}”" for source in page.workspace.models.sources(topic))
    return f"{topic.origin.capitalize()} {f'from {names} ' if names else ''}at the last retraining"


@needs(Permission.RENAME_TOPICS)
@require_POST
def rename(request: HttpRequest, topic_id: int) -> HttpResponse:
    page = open_page(request)
    page.workspace.rename_topic(topic_id, "" if "restore" in request.POST else request.POST.get("name", ""))
    return redirect(page.link("topic", topic_id))
