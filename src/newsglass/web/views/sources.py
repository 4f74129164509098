"""The Sources page: following sites, watching the crawl, and grouping sources."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.errors import InputError, NotFoundError
from newsglass.pipeline.crawling.control import ACTIONS
from newsglass.pipeline.crawling.outcomes import Outcome
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import Page, open_page
from newsglass.web.responses import go_to

_ALWAYS_COUNTED = (Outcome.ADDED, Outcome.UPDATED, Outcome.FAILED)
_UNFOLLOWED_SHOWN = 100


@needs(Permission.MANAGE_SOURCES)
def sources(request: HttpRequest) -> HttpResponse:
    template = "parts/crawl.html" if "HX-Request" in request.headers else "sources.html"
    return render(request, template, _overview(open_page(request)))


@needs(Permission.MANAGE_SOURCES)
@require_POST
def follow(request: HttpRequest) -> HttpResponse:
    """Previews an address, or follows it once that is confirmed."""
    page, form = open_page(request), request.POST
    typed = form.get("address", "").strip()
    # With its scheme it cannot be taken for a file on the server.
    address = typed if "://" in typed else f"https://{typed}"
    context: dict[str, Any] = {"form": form, "typed": "" if "@" in typed else typed}
    try:
        if "confirm" in form:
            page.workspace.follow(address, name=form.get("name"), since=form.get("back_to"), **_lists(form))
            return go_to(request, page.link("sources"))
        patterns = {name: _split(form.get(name, "")) for name in ("include", "exclude")}
        context["found"] = page.workspace.preview_source(address, **patterns)
    except InputError as error:
        context["problem"] = str(error)
    if "HX-Request" in request.headers:
        return render(request, "parts/found.html", context)
    return render(request, "sources.html", context | _overview(page))


@needs(Permission.MANAGE_SOURCES)
@require_POST
def follow_list(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    if "file" not in request.FILES:
        raise InputError("Choose an OPML file or a table.")
    file, uploads = request.FILES.getlist("file")[0], page.workspace.uploads
    key = uploads.add(file.name or "", file.chunks())
    try:
        summary = page.workspace.follow(uploads.path(key), **_lists(request.POST))
    finally:
        uploads.remove(key)
    if not summary.rejected:
        return redirect(page.link("sources"))
    return render(request, "sources.html", {"summary": summary} | _overview(page))


@needs(Permission.MANAGE_SOURCES)
@require_POST
def control(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    page.workspace.control_crawl(request.POST.get("action", ""))
    return redirect(page.link("sources"))


@needs(Permission.MANAGE_SOURCES)
def source(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    name = page.value("name")
    entries = [entry for entry in page.workspace.sources() if entry.name == name]
    if not entries:
        raise NotFoundError(f"There is no source named “{name}”.")
    if request.method != "POST":
        return render(request, "source.html", {"source": entries[0], "followed": [e for e in entries if e.id]})
    if "unfollow" in request.POST:
        page.workspace.unfollow(request.POST.get("unfollow", ""))
    else:
        page.workspace.group_source(name, _split(request.POST.get("groups", "")))
    return redirect(page.link("sources"))


def _overview(page: Page) -> dict[str, Any]:
    crawl, listed = page.workspace.crawl_status(), page.workspace.sources()
    others = sorted((entry for entry in listed if not entry.id), key=lambda entry: -entry.documents)
    return {
        "crawl": crawl,
        "actions": [(action, action in crawl.actions) for action in ACTIONS],
        "counts": [(o.label, crawl.outcomes.get(o, 0)) for o in Outcome if o in crawl.outcomes or o in _ALWAYS_COUNTED],
        "followed": sorted(
            (entry for entry in listed if entry.id),
            key=lambda entry: (entry.health != "failing", entry.health != "quiet"),
        ),
        "others": others[:_UNFOLLOWED_SHOWN],
        "more": len(others[_UNFOLLOWED_SHOWN:]),
    }


def _lists(form: QueryDict) -> dict[str, Any]:
    fields = {"group": "groups", "include": "include", "exclude": "exclude"}
    return {option: _split(form.get(name, "")) for option, name in fields.items()}


def _split(text: str) -> list[str]:
    return [part for part in re.split(r"\s*,\s*", text.strip()) if part]
