"""The list of criteria, the scores on one, and its settings."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.criteria import Name
from newsglass.errors import InputError
from newsglass.reports.criteria.loading import Loaded
from newsglass.reports.formats import write_table
from newsglass.store.accounts.roles import Permission
from newsglass.store.accounts.users import all_users
from newsglass.store.records.criteria import Criterion
from newsglass.web.access import demand, needs, signed_in
from newsglass.web.page import Page, decimal, open_page, score_sorts
from newsglass.web.responses import attachment, charted, empty_corpus, results
from newsglass.web.scores import ScoreCharts

_TEXTS = ("name", "instructions", "low", "high")
_PLACES = {"country": "Countries", "region": "Regions", "town": "Towns"}
_HITS = 6
_WORDS_SHOWN = 120
_LARGEST_SHEET = 20 << 20


@needs(Permission.READ)
def all_criteria(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    listed = [
        _figures(page, criterion) | {"overall": page.selection.scores(criterion.id).overall().row(0, named=True)}
        for criterion in page.criteria
    ]
    return render(request, "criteria/list.html", {"listed": listed})


@needs(Permission.EDIT_CRITERIA)
def new(request: HttpRequest) -> HttpResponse:
    page, problem = open_page(request), None
    mixed = "mix" in request.GET
    if request.method == "POST":
        try:
            parts = _parts(request, page) if mixed else None
            scale = request.POST.get("scale", "two-sided")
            created = page.workspace.criteria.create(scale=scale, parts=parts, **_texts(request))
            return redirect(page.link("criterion" if mixed else "rate", created.id))
        except InputError as error:
            problem = str(error)
    weights = [(c, request.POST.get(f"part-{c.id}", "")) for c in page.criteria if not c.parts]
    context = {"form": request.POST, "mixed": mixed, "weights": weights, "problem": problem}
    return render(request, "criteria/new.html", context, status=400 if problem else 200)


@needs(Permission.READ)
def one_criterion(request: HttpRequest, criterion_id: int) -> HttpResponseBase:
    page = open_page(request)
    criterion = page.workspace.criteria.get(criterion_id)
    charts = ScoreCharts(page, criterion)
    overall = charts.reports.overall().row(0, named=True)
    context = _figures(page, criterion) | {"overall": overall, "count": page.selection.count()}
    if overall["documents"]:
        sorts = dict(zip(score_sorts([criterion]), ("Highest", "Lowest"), strict=True))
        context |= {
            "share": overall["documents"] / page.selection.count(),
            "results": results(page, page, sorts, _HITS, "documents"),
            "timeline": charts.timeline(),
            "distribution": charts.distribution(),
            "sources": charts.sources(),
            "topics": charts.topics(),
            "heat": charts.heat_map(),
        }
    return charted(request, "criteria/scores.html", context)


@needs(Permission.READ)
def names(request: HttpRequest, criterion_id: int) -> HttpResponseBase:
    page = open_page(request)
    criterion = page.workspace.criteria.get(criterion_id)
    charts = ScoreCharts(page, criterion)
    drawn = [charts.entities(kind) for kind in ("PER", "ORG") if signed_in(request).can(Permission.ENTITIES)]
    drawn += [charts.places(kind, title) for kind, title in _PLACES.items()]
    context = _figures(page, criterion) | {"charts": list(filter(None, drawn)), "count": page.selection.count()}
    return charted(request, "criteria/names.html", context | {chart.name: chart for chart in drawn})


@needs(Permission.READ)
def panel(request: HttpRequest, criterion_id: int) -> HttpResponse:
    page = open_page(request)
    criterion = page.workspace.criteria.get(criterion_id)
    context = _figures(page, criterion)
    granted = page.workspace.criteria.granted(criterion_id)
    others = [user.username for user in all_users() if user.is_active and user.username not in granted]
    context |= {"others": others, "granted": granted, "trial": page.workspace.criteria.trial(criterion_id)}
    return render(request, "criteria/panel.html", context)


@needs(Permission.EDIT_CRITERIA)
def settings(request: HttpRequest, criterion_id: int) -> HttpResponseBase:
    page, problem = open_page(request), None
    criteria = page.workspace.criteria
    criterion = criteria.get(criterion_id)
    if request.method == "POST":
        try:
            criteria.change(criterion_id, _parts(request, page) if criterion.parts else None, **_texts(request))
            criteria.use_ready_tone(criterion_id, "ready_tone" in request.POST)
            return redirect(page.link("criterion", criterion_id, score=None))
        except InputError as error:
            problem = str(error)
    return _settings(request, page, criterion, form=request.POST or criterion, problem=problem)


@needs(Permission.EDIT_CRITERIA)
def words(request: HttpRequest, criterion_id: int) -> HttpResponseBase:
    """Downloads the word list, or changes it."""
    page, posted = open_page(request), request.POST
    criteria = page.workspace.criteria
    criterion, listed = criteria.get(criterion_id), criteria.words(criterion_id)
    if request.method != "POST":
        rows = [{"word": word, "weight": weight} for word, weight in listed.items()]
        columns = {"word": pa.string(), "weight": pa.float64()}
        return attachment("words.csv", lambda file: write_table([rows], columns, "csv", file))
    if upload := request.FILES.get("file"):
        loaded = _load(upload, partial(criteria.load_words, criterion_id))
        return _settings(request, page, criterion, form=criterion, loaded=loaded)
    if "word" in posted:
        listed[posted.get("word", "")] = decimal(posted.get("weight", ""), "A weight")
    listed.pop(posted.get("remove", ""), None)
    criteria.set_words(criterion_id, {} if "clear" in posted else listed)
    return redirect(page.link("criterion-settings", criterion_id) + "#words")


@needs(Permission.EDIT_CRITERIA)
@require_POST
def sheet(request: HttpRequest, criterion_id: int) -> HttpResponse:
    demand(request, Permission.RATE)
    page = open_page(request)
    criteria = page.workspace.criteria
    if not (upload := request.FILES.get("file")):
        raise InputError("Choose a file with your ratings.")
    rated = _load(upload, partial(criteria.load_own_ratings, criterion_id))
    criterion = criteria.get(criterion_id)
    return _settings(request, page, criterion, form=criterion, rated=rated)


@needs(Permission.DELETE_CRITERIA)
@require_POST
def delete(request: HttpRequest, criterion_id: int) -> HttpResponse:
    page = open_page(request)
    page.workspace.criteria.delete(criterion_id)
    return redirect(page.link("criteria", score=None))


def _load(upload: "UploadedFile[bytes]", load: Callable[[Path], Loaded]) -> Loaded:
    if (upload.size or 0) > _LARGEST_SHEET:
        raise InputError(f"The file can have at most {_LARGEST_SHEET >> 20} MiB.")
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "Your file")).write_bytes(upload.read())
        return load(file)


def _settings(request: HttpRequest, page: Page, criterion: Criterion, **context: object) -> HttpResponse:
    listed, weights = page.workspace.criteria.words(criterion.id), dict(criterion.parts)
    context |= {
        "criterion": criterion,
        "mixed": bool(weights),
        "parts": _mixed(page, criterion),
        "unfinished": _unfinished(page, criterion),
        "weights": [(c, f"{weights[c.id]:g}" if c.id in weights else "") for c in page.criteria if not c.parts],
        "word_count": len(listed),
        "words": list(listed.items())[::-1][:_WORDS_SHOWN],
    }
    return render(request, "criteria/settings.html", context, status=400 if context.get("problem") else 200)


def _figures(page: Page, criterion: Criterion) -> dict[str, object]:
    criteria = page.workspace.criteria
    return {
        "criterion": criterion,
        "parts": _mixed(page, criterion),
        "unfinished": _unfinished(page, criterion),
        "panel": criteria.agreement(criterion.id),
        "validation": criteria.validation(criterion.id),
    }


def _mixed(page: Page, criterion: Criterion) -> list[tuple[Criterion, float]]:
    return [(page.workspace.criteria.get(part), weight) for part, weight in criterion.parts]


def _unfinished(page: Page, criterion: Criterion) -> list[Criterion]:
    at_work = page.workspace.criteria.unfinished() & {criterion.id, *dict(criterion.parts)}
    return [known for known in page.criteria if known.id in at_work]


def _texts(request: HttpRequest) -> dict[str, str]:
    return {name: request.POST.get(name, "") for name in _TEXTS}


def _parts(request: HttpRequest, page: Page) -> dict[Name, float]:
    given = {criterion.id: request.POST.get(f"part-{criterion.id}") for criterion in page.criteria}
    return {part: decimal(weight, "A weight") for part, weight in given.items() if weight}
