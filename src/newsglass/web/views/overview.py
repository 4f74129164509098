"""The dashboard of a selection."""

import polars as pl
from django.http import HttpRequest, HttpResponseBase

from newsglass.store.accounts.roles import Permission
from newsglass.web import rankings
from newsglass.web.access import needs
from newsglass.web.formatting import span
from newsglass.web.page import open_page
from newsglass.web.responses import charted, empty_corpus
from newsglass.web.scores import summary_chart
from newsglass.web.timelines import Timelines


@needs(Permission.READ)
def overview(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    selection, timelines = page.selection, Timelines(page)
    topics = selection.topics().filter(pl.col("documents") > 0)
    days = selection.days()
    context = {
        "pending": page.workspace.status().pending,
        "count": selection.count(),
        "share": selection.count() / page.everything.count(),
        "days": span(*days) if days else None,
        "topic_count": topics.height,
        "languages": selection.facet("language")["value"].to_list(),
        "scores": summary_chart(page),
        "volume": timelines.volume(),
        "trends": timelines.topics(topics),
        "field": timelines.field(),
        "topics": rankings.top_topics_chart(page, topics),
        "rising": rankings.rising_chart(page),
        "sources": rankings.sources_chart(page),
        "plugged": [rankings.plugin_chart(page, field) for field in selection.plugin_facets()],
        "hits": selection.hits(limit=5, sort="relevance" if page.query else "newest"),
    }
    return charted(request, "overview.html", context)
