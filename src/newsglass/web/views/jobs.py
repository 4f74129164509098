"""Watching, starting and cancelling long work."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import open_page, whole_number


@needs(Permission.RUN_JOBS)
def jobs(request: HttpRequest) -> HttpResponse:
    workspace = open_page(request).workspace
    recent = workspace.jobs.recent()
    busy = any(job.finished is None for job in recent)
    if "HX-Request" in request.headers and not busy:
        # The filter bar was drawn before the work brought its sources and languages.
        return HttpResponse(headers={"HX-Refresh": "true"})
    context = {"jobs": recent, "busy": busy, "status": None if busy else workspace.status()}
    return render(request, "parts/jobs.html" if "HX-Request" in request.headers else "jobs.html", context)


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
    page.workspace.jobs.cancel(job_id)
    return redirect(page.link("jobs"))
