"""The history of topic models, their schedule, and finer models."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.errors import NotFoundError
from newsglass.store.accounts.roles import Permission
from newsglass.store.records.history import Version
from newsglass.web.access import needs, signed_in
from newsglass.web.page import Page, open_page, whole_number

_INTERVALS = {"off": "Never", "day": "Every day", "week": "Every week", "30 days": "Every 30 days"}


def as_seen(request: HttpRequest, version: Version) -> Version:
    """A finer model's filters may name entities, which not every role may look up."""
    return version if signed_in(request).can(Permission.ENTITIES) else replace(version, selection=None, problem=None)


@needs(Permission.MODELS)
def history(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    models = page.workspace.models
    jobs = [job for job in page.workspace.jobs.recent(5) if job.kind in ("analyze", "retraining", "topics")]
    working = next((job for job in reversed(jobs) if not job.finished), None)
    if "HX-Request" in request.headers and not working:
        return HttpResponse(headers={"HX-Refresh": "true"})
    schedule = models.schedule()
    context = {
        "versions": [as_seen(request, version) for version in models.history()],
        "can_roll_back": models.can_roll_back(),
        "working": working,
        "failure": jobs[0].error if jobs else "",
        "schedule": schedule,
        "intervals": _INTERVALS | ({schedule.interval: f"Every {schedule.interval}"} if schedule else {}),
    }
    return render(request, "topic_models.html", context)


@needs(Permission.READ)
def finer(request: HttpRequest, model_id: int) -> HttpResponseBase:
    page = open_page(request)
    version = as_seen(request, page.workspace.models.get(model_id))
    if not version.name or version.state != "in use":
        raise NotFoundError(f"Model {model_id} is not a finer model in use.")
    context = {
        "version": version,
        "topics": page.selection.finer_topics(model_id).to_dicts(),
        "criteria": [criterion for criterion in page.criteria if not criterion.parts],
    }
    return render(request, "finer_model.html", context)


@needs(Permission.MODELS)
@require_POST
def roll_back(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    page.workspace.models.in_background().roll_back()
    return _to_history(page)


@needs(Permission.MODELS)
@require_POST
def use(request: HttpRequest, model_id: int) -> HttpResponse:
    page = open_page(request)
    page.workspace.models.in_background().use(model_id)
    return _to_history(page)


@needs(Permission.MODELS)
@require_POST
def schedule(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    page.workspace.models.set_schedule(request.POST.get("every", ""))
    return _to_history(page)


@needs(Permission.MODELS)
@require_POST
def refine(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    topics = whole_number(request.POST["topics"], "The number of topics") if request.POST.get("topics") else None
    page.workspace.models.in_background().refine(request.POST.get("name", ""), page.selection, topics)
    return _to_history(page)


@needs(Permission.MODELS)
@require_POST
def remove(request: HttpRequest, model_id: int) -> HttpResponse:
    page = open_page(request)
    page.workspace.models.in_background().remove(model_id)
    return _to_history(page)


def _to_history(page: Page) -> HttpResponse:
    # Without the filters: one of them may be a topic that is about to go.
    return redirect(page.unfiltered("models"))
