"""Starring, annotating and picking documents, and leaving them out of saved selections."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from newsglass.reports.hits import Hit
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import open_page
from newsglass.web.responses import paged

_KINDS = {"all": "All", "starred": "Starred", "noted": "With notes", "picked": "Picked"}
_SHOWN = 30


@needs(Permission.CLIP)
def clips(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    if request.method == "POST":
        page.workspace.clips.clear_picks()
        return redirect(page.link("clips"))
    kind, kinds = page.choose("kind", _KINDS)
    found = page.workspace.clips.all(kind)

    def read(limit: int, offset: int, sort: str) -> list[Hit]:
        return page.workspace.hits(clip.document for clip in found[offset : offset + limit])

    context = {"results": paged(page, len(found), read, {"": ""}, _SHOWN), "kinds": kinds}
    return render(request, "reports/clips.html", context | {"has_picks": any(clip.picked for clip in found)})


@needs(Permission.CLIP)
@require_POST
def clip(request: HttpRequest, document_id: int) -> HttpResponse:
    page, form = open_page(request), request.POST
    if "irrelevant" in form or "relevant" in form:
        saved = form.get("irrelevant") or form.get("relevant", "")
        page.workspace.selections.mark_irrelevant(saved, document_id, "irrelevant" in form)
    else:
        starred, picked = (form[name] == "1" if name in form else None for name in ("starred", "picked"))
        page.workspace.clips.set(document_id, starred=starred, picked=picked, note=form.get("note"))
    if "quietly" in form:
        return HttpResponse(status=204)
    back = form.get("next", "")
    return redirect(
        back
        if back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
        else page.link("document", document_id)
    )
