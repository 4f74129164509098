"""Shows what the extractor makes of each block of a page."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from newsglass.errors import InputError
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import open_page

if TYPE_CHECKING:
    from newsglass.pages.page import ParsedPage

_SHOWN_BLOCKS = 3_000


@needs(Permission.MANAGE_SOURCES)
def try_page(request: HttpRequest) -> HttpResponse:
    workspace, typed = open_page(request).workspace, request.POST.get("address", "").strip()
    context: dict[str, Any] = {"is_trial": True, "typed": "" if "@" in typed else typed}
    if request.method == "POST":
        files, renders = request.FILES.getlist("file"), "render" in request.POST
        try:
            if files:
                html = files[0].read(workspace.settings.max_page_bytes + 1)
                context |= _verdicts(workspace.parse_page(html=html, render=renders))
            elif typed:
                context |= _verdicts(workspace.parse_page(typed, render=renders))
            else:
                context["problem"] = "Give an address or choose a saved page."
        except InputError as error:
            context["problem"] = str(error)
    return render(request, "blocks.html", context)


@needs(Permission.READ)
def blocks(request: HttpRequest, document_id: int) -> HttpResponse:
    page = open_page(request).workspace.kept_page(document_id)
    return render(request, "blocks.html", {"document_id": document_id} | _verdicts(page))


def _verdicts(page: "ParsedPage") -> dict[str, Any]:
    from newsglass.collect.extracting import article_of

    runs = groupby(page.blocks[:_SHOWN_BLOCKS], lambda block: block.region)
    return {
        "article": article_of(page),
        "published": page.article.published and page.article.published.isoformat().replace("T", " "),
        "regions": [(region, list(blocks)) for region, blocks in runs],
        "total": len(page.blocks),
        "kept": sum(block.content for block in page.blocks),
        "left_off": len(page.blocks[_SHOWN_BLOCKS:]),
    }
