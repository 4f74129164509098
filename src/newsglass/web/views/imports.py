"""Importing through the browser: upload a file, check how it is read, confirm."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat

from newsglass.collect.files.results import Preview
from newsglass.errors import InputError
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import Page, open_page
from newsglass.web.responses import go_to

_ROLES = {
    "title": "Title",
    "text": "Text",
    "published": "Date",
    "time": "Time, if apart",
    "source": "Source",
    "url": "Address",
    "authors": "Authors",
    "tags": "Tags",
    "language": "Language",
    "id": "Id",
}
_ENCODINGS = ("utf-8", "utf-16", "windows-1251", "koi8-r", "cp866", "kz1048", "windows-1252", "shift_jis", "euc-jp")
_DAY_FIRST = {"day": True, "month": False}
# The readers' messages name options of the command line, and this page has a menu for each.
_MENUS = {
    r"--day-first or --month-first": "the menu “Order in dates”",
    r"--encoding(, such as --encoding [\w-]+)?": "the menu “Encoding”",
    r"--column text=NAME": "the menu “Text”",
}


@needs(Permission.IMPORT)
def upload(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    limit = page.workspace.settings.max_upload_bytes
    too_large = f"An upload can be up to {filesizeformat(limit)} (max_upload_bytes). `newsglass import` has no limit."
    if request.method != "POST":
        return render(request, "upload.html", {"limit": limit, "too_large": too_large})
    if "file" not in request.FILES:
        raise InputError("Choose a file to upload.")
    file = request.FILES.getlist("file")[0]
    key = page.workspace.uploads.add(file.name or "", file.chunks())
    return go_to(request, page.link("preview", key, new=page.values("new")))


@needs(Permission.IMPORT)
def preview(request: HttpRequest, key: str) -> HttpResponse:
    page = open_page(request)
    path = page.workspace.uploads.path(key)
    options = _options(request.POST)
    seen = page.workspace.preview(path, **options)
    if "confirm" in request.POST and seen.documents:
        target = page.workspace.switch(request.POST.get("into", "").strip())
        target.jobs.submit_import(key, **options)
        return go_to(request, Page(target, "", {}).link("jobs"))
    context = {
        "name": path.name,
        "size": path.stat().st_size,
        "preview": seen,
        "problem": _in_page_terms(seen.problem or ""),
        "roles": _roles(seen, request.POST),
        "options": options,
        "encodings": _ENCODINGS,
        "into": request.POST.get("into", _suggested_corpus(page)),
    }
    return render(request, "parts/preview.html" if "HX-Request" in request.headers else "preview.html", context)


def _options(form: QueryDict) -> dict[str, Any]:
    # A role's menu gives nothing for the automatic choice, or else "=" and a column, or "=" alone for none.
    return {
        "columns": {role: chosen[1:] for role in _ROLES if (chosen := form.get(f"column-{role}"))},
        "encoding": form.get("encoding") or None,
        "day_first": _DAY_FIRST.get(form.get("order", "")),
        "source": form.get("outlet", "").strip() or None,
    }


def _roles(seen: Preview, form: QueryDict) -> list[dict[str, str]]:
    found = seen.mapping.roles if seen.mapping else {}
    return [
        {"name": role, "label": label, "found": found.get(role, ""), "chosen": form.get(f"column-{role}", "")}
        for role, label in _ROLES.items()
    ]


def _suggested_corpus(page: Page) -> str:
    if page.value("new"):
        return ""
    # A user's documents are not to end up among the sample's just because the sample was on screen.
    return "main" if page.workspace.corpus == "demo" else page.workspace.corpus


def _in_page_terms(problem: str) -> str:
    for option, menu in _MENUS.items():
        problem = re.sub(option, menu, problem)
    return problem
