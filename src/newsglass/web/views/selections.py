"""Saving the filters in use, and looking after the saved selections."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.errors import InputError
from newsglass.reports.saved_selections import SavedSelection
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import Page, open_page
from newsglass.web.responses import paged


@needs(Permission.SAVE_SELECTIONS)
def selections(request: HttpRequest) -> HttpResponse:
    page, problem = open_page(request), ""
    if request.method == "POST":
        form = request.POST
        try:
            saved = page.workspace.selections.save(
                form.get("name", ""), page.selection, "shared" in form, "dates" in form
            )
            return redirect(page.unfiltered("search", saved=saved.id))
        except InputError as error:
            problem = str(error)
    context = {
        "problem": problem,
        "described": page.selection.definition(dates=False)["text"],
        "rows": [_row(page, saved) for saved in page.workspace.selections.all()],
    }
    return render(request, "selections.html", context, status=400 if problem else 200)


@needs(Permission.SAVE_SELECTIONS)
@require_POST
def change(request: HttpRequest, selection_id: int) -> HttpResponse:
    page, form = open_page(request), request.POST
    if "remove" in form:
        page.workspace.selections.remove(selection_id)
    elif "replace" in form:
        page.workspace.selections.change(selection_id, selection=page.selection, dates=False)
    else:
        page.workspace.selections.change(selection_id, name=form.get("name", ""), shared="shared" in form)
    return redirect(page.unfiltered("selections"))


@needs(Permission.READ)
def irrelevant(request: HttpRequest, selection_id: int) -> HttpResponse:
    page = open_page(request)
    marked = page.workspace.selections.irrelevant(selection_id)
    results = paged(page, len(marked), lambda size, at, _: page.workspace.hits(marked[at : at + size]), {"": ""}, 30)
    context = {"saved": page.workspace.selections.get(selection_id), "results": results}
    return render(request, "reports/irrelevant.html", context)


def _row(page: Page, saved: SavedSelection) -> dict[str, Any]:
    row = asdict(saved) | {"link": page.unfiltered("search", saved=saved.id)}
    row["irrelevant"] = len(page.workspace.selections.irrelevant(saved.id))
    try:
        return row | {"documents": page.workspace.select(saved=saved.id).count()}
    except InputError as error:
        return row | {"problem": str(error)}
