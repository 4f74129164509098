"""The map, its outlines, corrections of places, and loading more of them."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from newsglass.errors import InputError, NotFoundError
from newsglass.places.lookup import full_name
from newsglass.reports.geojson import as_geojson, outlines_of
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.maps import Map
from newsglass.web.page import open_page, whole_number
from newsglass.web.responses import attachment, empty_corpus, write_csv

_CHOICES = 30


@needs(Permission.READ)
def trend_map(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    shown = Map(page)
    match name := page.value("download"):
        case "":
            places = page.workspace.places
            context = {"map": shown, "corrections": places.corrections(), "loaded": places.loaded()}
            return render(request, "map.html", context)
        case "places.geojson":
            return attachment(name, lambda file: file.write(as_geojson(shown.places)))
        case "places.csv":
            return attachment(name, partial(write_csv, shown.places))
        case "places-over-time.csv":
            return attachment(name, partial(write_csv, shown.timeline))
    raise NotFoundError(f"The map has no download named “{name}”.")


@needs(Permission.READ)
@gzip_page
def outlines(request: HttpRequest) -> HttpResponse:
    """Every country, or the regions of the countries that are named."""
    shapes = outlines_of(request.GET.getlist("country"))
    return HttpResponse(shapes, "application/geo+json", headers={"Cache-Control": "private, max-age=86400"})


@needs(Permission.CORRECT_PLACES)
def correct(request: HttpRequest, document_id: int, place_id: int) -> HttpResponse:
    """Offers the place's namesakes, or the places of another name."""
    page = open_page(request)
    places, document = page.workspace.places, page.workspace.document(document_id)
    if request.method == "POST":
        scopes: dict[str, dict[str, Any]] = {
            "document": {"document": document_id},
            "source": {"source": document["source"] or ""},
            "corpus": {},
        }
        if request.POST.get("scope") not in scopes or "right" not in request.POST:
            raise InputError("Choose what the place should be, and where.")
        places.correct(place_id, request.POST["right"] or None, **scopes[request.POST["scope"]])
        return redirect(page.link("document", document_id))
    wrong = places.get(place_id)
    name = page.value("name") or wrong["name"]
    others = [place for place in places.find(name).head(_CHOICES).to_dicts() if place["id"] != place_id]
    context = {"document": document, "wrong": full_name(wrong), "name": name, "others": others}
    return render(request, "correct_place.html", context)


@needs(Permission.CORRECT_PLACES)
@require_POST
def undo(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    page.workspace.places.undo(whole_number(request.POST.get("correction", ""), "A correction"))
    return redirect(page.link("map"))


@needs(Permission.IMPORT)
@require_POST
def load(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    if name := request.POST.get("unload"):
        page.workspace.jobs.submit_unloading(name)
    elif files := request.FILES.getlist("file"):
        page.workspace.jobs.submit_places(page.workspace.uploads.add(files[0].name or "", files[0].chunks()))
    else:
        raise InputError("Choose a file of places.")
    return redirect(page.link("jobs"))
