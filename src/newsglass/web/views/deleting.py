"""Deleting documents or a source, and the retention period. Each first shows how much would go."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import open_page, whole_number

_SAMPLE = 5


@needs(Permission.DELETE)
def documents(request: HttpRequest) -> HttpResponse:
    """The selection, or the one `document`."""
    page = open_page(request)
    if page.value("document"):
        ids = [whole_number(page.value("document"), "A document")]
    else:
        ids = page.selection.ids() if page.filters else []
    sample = [page.workspace.document(id_) for id_ in ids[:_SAMPLE]]
    if ids and _is_confirmed(request, len(ids)):
        page.workspace.delete.documents(ids, later=True)
        return redirect(page.unfiltered("jobs"))
    return _ask(request, {"count": len(ids), "sample": sample, "more": len(ids) - len(sample)})


@needs(Permission.DELETE)
def source(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    name = page.value("name")
    count = page.workspace.delete.count_source(name)
    if request.method == "POST":
        page.workspace.delete.source(name, later=True)
        return redirect(page.unfiltered("jobs"))
    return _ask(request, {"count": count, "source": name})


@needs(Permission.DELETE)
def retention(request: HttpRequest) -> HttpResponse:
    page, form = open_page(request), request.POST
    deleter, context = page.workspace.delete, {}
    if request.method == "POST":
        days = whole_number(form.get("days", ""), "The period") if form.get("days") else None
        older = 0 if days is None else deleter.count_older(days)
        if not older or form.get("agreed") == str(days):
            deleter.retain(days)
            return redirect(page.link("retention"))
        context = {"wanted": days, "older": older}
    return render(request, "team/retention.html", context | {"days": deleter.retention})


def _is_confirmed(request: HttpRequest, count: int) -> bool:
    """The form has the number that was shown, so nothing that has arrived since goes unseen."""
    return request.POST.get("count") == str(count)


def _ask(request: HttpRequest, context: dict[str, object]) -> HttpResponse:
    changed = request.method == "POST"
    return render(request, "team/delete.html", context | {"changed": changed}, status=409 if changed else 200)
