"""Listing, reading, downloading and sending reports."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from newsglass.errors import InputError
from newsglass.reports.composed.output.files import as_file
from newsglass.reports.composed.output.page import as_article
from newsglass.reports.composed.turns import RHYTHMS
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import demand, needs
from newsglass.web.page import open_page, whole_number
from newsglass.web.responses import attachment

_ATTACHMENTS = {"docx": "Word", "xlsx": "Excel", "html": "HTML"}


@needs(Permission.READ)
def all_reports(request: HttpRequest) -> HttpResponse:
    page, form, problem = open_page(request), request.POST, ""
    reports = page.workspace.reports
    if request.method == "POST":
        demand(request, Permission.COMPOSE_REPORTS)
        try:
            if "copy" in form:
                made = reports.copy(form["copy"], form.get("name", ""))
            else:
                days = whole_number(form.get("days", "7"), "The period")
                made = reports.create(form.get("name", ""), form.get("selection"), days, "shared" in form)
            return redirect(page.unfiltered("edit-report", made.id))
        except InputError as error:
            problem = str(error)
    context = {"reports": reports.all(), "selections": page.workspace.selections.all(), "problem": problem}
    return render(request, "reports/list.html", context, status=400 if problem else 200)


@needs(Permission.READ)
def one_report(request: HttpRequest, report_id: int) -> HttpResponse:
    page = open_page(request)
    edition = page.workspace.reports.edition(report_id, page.value("since"), page.value("until"))
    context = {"report": page.workspace.reports.get(report_id), "edition": edition, "article": as_article(edition)}
    return render(request, "reports/report.html", context | {"formats": _ATTACHMENTS})


@needs(Permission.EXPORT)
def download(request: HttpRequest, report_id: int, file_format: str) -> HttpResponseBase:
    page = open_page(request)
    edition = page.workspace.reports.edition(report_id, page.value("since"), page.value("until"))
    content = as_file(edition, file_format)
    return attachment(edition.file_name(file_format), lambda file: file.write(content))


@needs(Permission.ALERTS)
def send(request: HttpRequest, report_id: int) -> HttpResponse:
    page, form, problem = open_page(request), request.POST, ""
    reports = page.workspace.reports
    report = reports.get(report_id)
    if request.method == "POST":
        channels, formats = form.getlist("channel"), form.getlist("format")
        try:
            if "now" in form:
                reports.send(report_id, channels, formats)
            elif "stop" in form:
                report = reports.unschedule(report_id)
            else:
                report = reports.schedule(report_id, channels, form.get("every", ""), form.get("at", ""), formats)
            return redirect(page.unfiltered("send-report", report.id, sent=1 if "now" in form else None))
        except InputError as error:
            problem = str(error)
    context = {
        "report": report,
        "problem": problem,
        "sent": page.value("sent"),
        "channels": page.workspace.channels.all(),
        "rhythms": RHYTHMS,
        "formats": _ATTACHMENTS,
        "attached": report.sending.formats if report.sending else ["docx"],
        "is_own": report.editable and report.owner in (None, request.user.get_username()),
        "next_turn": reports.next_sending(report_id),
    }
    return render(request, "reports/send.html", context, status=400 if problem else 200)
