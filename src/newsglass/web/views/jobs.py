"""Watching, starting, cancelling and repeating long work."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.errors import InputError
from newsglass.jobs.queue import STATES
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import guard_job, needs, signed_in
from newsglass.web.page import Page, open_page, whole_number
from newsglass.web.sparklines import sparkline

_LATEST = 3
_PER_PAGE = 25
_DAYS = 14
_ASIDE_SHOWN = 50


@needs(Permission.RUN_JOBS)
def jobs(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    workspace = page.workspace
    unfinished = workspace.jobs.unfinished()
    if "HX-Request" in request.headers and not unfinished:
        # The filter bar was drawn before the work brought its sources and languages.
        return HttpResponse(headers={"HX-Refresh": "true"})
    shown = {job.id: job for job in (*unfinished, *workspace.jobs.recent(_LATEST))}
    context: dict[str, object] = {
        "jobs": [shown[job] for job in sorted(shown, reverse=True)],
        "busy": bool(unfinished),
        "status": None if unfinished else workspace.status(),
    }
    if "HX-Request" in request.headers:
        return render(request, "parts/jobs.html", context)
    context |= {"schedules": workspace.schedules.all(), "aside": workspace.jobs.set_aside(_ASIDE_SHOWN)}
    if signed_in(request).can(Permission.MANAGE_CHANNELS):
        context |= {"channels": workspace.channels.all(), "told": workspace.failures.channels()}
    return render(request, "jobs.html", context | _throughput(page) | _history(page))


@needs(Permission.RUN_JOBS)
def job(request: HttpRequest, job_id: int) -> HttpResponse:
    of_corpus = open_page(request).workspace.jobs
    return render(request, "jobs/job.html", {"job": of_corpus.get(job_id), "lines": of_corpus.log(job_id)})


@needs(Permission.RUN_JOBS)
@require_POST
def analyse(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    topics = whole_number(request.POST["topics"], "The number of topics") if request.POST.get("topics") else None
    page.workspace.jobs.submit_analysis(topics=topics, retrain="retrain" in request.POST)
    return redirect(page.link("models" if "retrain" in request.POST else "jobs", topic=None))


@needs(Permission.RUN_JOBS)
@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    page = open_page(request)
    guard_job(request, page.workspace.jobs.get(job_id).kind)
    page.workspace.jobs.cancel(job_id)
    return redirect(page.link("jobs"))


@needs(Permission.RUN_JOBS)
@require_POST
def retry(request: HttpRequest, job_id: int) -> HttpResponse:
    page = open_page(request)
    guard_job(request, page.workspace.jobs.get(job_id).kind)
    page.workspace.jobs.retry(job_id)
    return redirect(page.link("jobs"))


@needs(Permission.RUN_JOBS)
@require_POST
def release(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    documents = [whole_number(document, "A document") for document in request.POST.getlist("document")]
    page.workspace.jobs.release(documents or None)
    page.workspace.jobs.submit_analysis()
    return redirect(page.link("jobs"))


@needs(Permission.RUN_JOBS)
@require_POST
def schedule(request: HttpRequest, schedule_id: int) -> HttpResponse:
    page, action = open_page(request), request.POST.get("action")
    schedules = page.workspace.schedules
    guard_job(request, next((known.kind for known in schedules.all() if known.id == schedule_id), None))
    if action == "save":
        schedules.change(schedule_id, every=request.POST.get("every", ""), due=request.POST.get("due") or None)
    elif action in ("pause", "resume"):
        schedules.change(schedule_id, paused=action == "pause")
    elif action == "run":
        schedules.run_now(schedule_id)
    else:
        raise InputError("Choose to save, pause, resume or run the schedule.")
    return redirect(page.link("jobs"))


@needs(Permission.MANAGE_CHANNELS)
@require_POST
def failures(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    if "dismiss" in request.POST:
        page.workspace.failures.dismiss(whole_number(request.POST["dismiss"], "A job"))
    else:
        page.workspace.failures.send_to(request.POST.getlist("channel"))
    return redirect(page.link("jobs"))


def _throughput(page: Page) -> dict[str, object]:
    days = page.workspace.jobs.throughput(_DAYS)
    titles = {"imported": "Rows imported", "analysed": "Documents analysed", "done": "Jobs done", "failed": "Failed"}
    series = {title: [getattr(day, name) for day in days] for name, title in titles.items()}
    seconds = sum(day.seconds_analysing for day in days)
    return {
        "days": _DAYS,
        "figures": [(title, sum(values), sparkline(values)) for title, values in series.items()],
        "rate": sum(day.analysed for day in days) / seconds if seconds else None,
    }


def _history(page: Page) -> dict[str, object]:
    state, states = page.without("before").choose("state", {None: "All"} | {s: s.capitalize() for s in STATES[2:]})
    before = whole_number(page.value("before"), "A job") if page.value("before") else None
    found = page.workspace.jobs.recent(_PER_PAGE + 1, state, before)
    older = page.here(before=found[_PER_PAGE - 1].id) if len(found) > _PER_PAGE else None
    return {"history": found[:_PER_PAGE], "states": states, "older": older}
