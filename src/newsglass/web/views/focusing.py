"""The pages of focused crawls: starting one, and watching and steering it."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.errors import InputError
from newsglass.pipeline.crawling.outcomes import Outcome
from newsglass.pipeline.focusing.control import ACTIONS, TOP, Budget
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import Option, decimal, open_page, whole_number
from newsglass.web.responses import paged

_RESULTS = 20


@needs(Permission.MANAGE_SOURCES)
def start(request: HttpRequest, ontology_id: int) -> HttpResponse:
    """With the parameter `like`, the form has an earlier crawl's values."""
    page = open_page(request)
    ontology, crawls = page.workspace.ontologies.get(ontology_id), page.workspace.focus
    shown = {"ontology": ontology, "channels": page.workspace.channels.all()}
    if request.method != "POST":
        like = crawls.get(whole_number(page.value("like"), "A crawl")) if page.value("like") else None
        values = asdict(like.budget if like else Budget()) | {"starts": "\n".join(like.starts if like else ())}
        sent_to = list(map(str, like.channels if like else ()))
        return render(request, "ontologies/start.html", {**shown, "form": values, "sent_to": sent_to})
    form = request.POST
    try:
        budget: dict[str, Any] = {
            name: (decimal if name in ("minutes", "threshold") else whole_number)(typed, f"The crawl’s {name}")
            for name in asdict(Budget())
            if (typed := form.get(name, "").strip())
        }
        crawl = crawls.start(ontology_id, form.get("starts", "").split(), form.getlist("channels"), **budget)
    except InputError as error:
        context = {**shown, "form": form, "sent_to": form.getlist("channels"), "problem": str(error)}
        return render(request, "ontologies/start.html", context, status=400)
    return redirect(page.link("focus", crawl.id))


@needs(Permission.ONTOLOGIES)
def one_crawl(request: HttpRequest, crawl_id: int) -> HttpResponse:
    """`seen` is the number of the last result that the top had when the page was opened."""
    page = open_page(request)
    crawls = page.workspace.focus
    crawl, top = crawls.get(crawl_id), crawls.results(crawl_id, TOP)
    is_refresh = "HX-Request" in request.headers
    latest = max((result.number for result in top), default=0)
    seen = whole_number(page.value("seen") or "0", "A result") if is_refresh else latest
    found = paged(
        page, crawl.found, lambda limit, offset, _: crawls.results(crawl_id, limit, offset), {"": ""}, _RESULTS
    )
    context = {
        "crawl": crawl,
        "ontology": page.workspace.ontologies.get(crawl.ontology),
        "actions": [(action, action in crawl.actions) for action in ACTIONS],
        "counts": [Option(o.label, "", note=f"{crawl.outcomes[o]:,}") for o in Outcome if o in crawl.outcomes],
        "results": found,
        "new": {result.number for result in top if result.number > seen},
        "latest": str(latest),
        # What the page has shown so far, so that its buttons and its announcement are replaced only when they change.
        "told": page.value("told"),
        "shown": page.value("shown"),
        "refresh": page.here(seen=seen, told=latest, shown=crawl.state, page=page.value("page") or None),
        "top": TOP,
        "is_refresh": is_refresh,
    }
    return render(request, "ontologies/progress.html" if is_refresh else "ontologies/crawl.html", context)


@needs(Permission.MANAGE_SOURCES)
@require_POST
def control(request: HttpRequest, crawl_id: int) -> HttpResponse:
    page, action = open_page(request), request.POST.get("action", "")
    crawls = page.workspace.focus
    if action == "remove":
        crawls.remove(crawl_id)
        return redirect(page.link("ontologies"))
    # It may have ended since the button was drawn, and its page says why.
    if action not in ACTIONS or crawls.get(crawl_id).actions:
        crawls.control(crawl_id, action)
    return redirect(page.link("focus", crawl_id))
