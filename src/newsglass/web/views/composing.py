"""Changing a report and its sections."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from newsglass.errors import InputError, NotFoundError
from newsglass.reporting import Reports
from newsglass.reports.composed.kinds import MOST_ROWS, kind_named
from newsglass.reports.composed.library import Report
from newsglass.reports.translating import translated
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import Page, open_page, whole_number


@needs(Permission.COMPOSE_REPORTS)
def edit(request: HttpRequest, report_id: int) -> HttpResponse:
    page, form, problem = open_page(request), request.POST, ""
    reports = page.workspace.reports
    report = _editable(reports, report_id)
    if request.method == "POST":
        try:
            if "remove" in form:
                reports.remove(report_id)
                return redirect(page.unfiltered("reports"))
            if action := next((name for name in ("up", "down", "drop") if name in form), None):
                at = whole_number(form[action], "A section")
                to = at + (1 if action == "down" else -1)
                report = reports.drop(report_id, at) if action == "drop" else reports.move(report_id, at, to)
            else:
                report = reports.change(
                    report_id,
                    name=form.get("name", ""),
                    selection=None if form.get("selection") == "kept" else form.get("selection"),
                    days=whole_number(form.get("days", ""), "The period"),
                    shared="shared" in form,
                )
            return redirect(page.unfiltered("edit-report", report.id))
        except InputError as error:
            problem = str(error)
    selections = page.workspace.selections.all()
    used = {report.selection, *(section["selection"] for section in report.sections)}
    used |= {int(id_) for section in report.sections for id_ in (section["options"] or {}).get("selections", [])}
    context = {
        "report": report,
        "problem": problem,
        "selections": selections,
        "is_lost": report.selection and report.selection not in {saved.id for saved in selections},
        "private": [saved.name for saved in selections if report.shared and saved.id in used and not saved.shared],
        "sections": [_described(page, section) for section in report.sections],
        "kinds": reports.kinds(),
    }
    return render(request, "reports/edit.html", context, status=400 if problem else 200)


@needs(Permission.COMPOSE_REPORTS)
def section(request: HttpRequest) -> HttpResponse:
    """A new section under the filters in use, or the one with the number `section` of the `report`."""
    page, form, problem = open_page(request), request.POST, ""
    reports, number = page.workspace.reports, whole_number(page.value("section") or "0", "A section")
    report = _editable(reports, page.value("report")) if page.value("report") else None
    if number and not (report and number <= len(report.sections)):
        raise NotFoundError("There is no such section.")
    old: dict[str, Any] = report.sections[number - 1] if report and number else {"selection": page.value("saved")}
    kind, choices = kind_named(name := old.get("kind") or page.value("kind") or "summary"), reports.choices(name)
    narrowing = page.without("saved").without("since").without("until")
    given = {
        o.name: page.values(f"o-{o.name}") if o.form == "choices" else page.value(f"o-{o.name}") for o in kind.options
    }
    if request.method == "POST":
        given = {
            o.name: form.getlist(f"o-{o.name}") if o.form == "choices" else form.get(f"o-{o.name}", "")
            for o in kind.options
        }
        old = old | {"title": form.get("title", ""), "selection": form.get("selection"), "table": "table" in form}
        filters = None if number else narrowing.selection
        try:
            target = report.id if report else form.get("report", "")
            changed = reports.add(
                target, kind.name, old["title"], old["selection"], filters, old["table"], number or None, **given
            )
            return redirect(page.unfiltered("edit-report", changed.id))
        except InputError as error:
            problem = str(error)
    elif number:
        given = old["options"] or {}
    own = old.get("filters") or (narrowing.filters and not number and narrowing.selection.definition())
    context = {
        "report": report,
        "reports": [found for found in reports.all() if found.editable],
        "kind": kind,
        "kinds": [] if number else reports.kinds(),
        "section": old | {"selection": str(old["selection"] or "")},
        "filters": own["text"] if own else "",
        "fields": [(option, choices[option.name], given.get(option.name) or option.default) for option in kind.options],
        "selections": page.workspace.selections.all(),
        "most": MOST_ROWS,
        "problem": problem,
    }
    return render(request, "reports/section.html", context, status=400 if problem else 200)


def _editable(reports: Reports, wanted: str | int) -> Report:
    report = reports.get(wanted)
    if not report.editable:
        raise InputError("Only its owner or an administrator can change this report. Make a copy, and change that.")
    return report


def _described(page: Page, section: dict[str, Any]) -> dict[str, str]:
    kind, facts = kind_named(section["kind"]), []
    if section["options"] is not None:
        choices = page.workspace.reports.choices(kind.name)
        for name, value in section["options"].items():
            facts += [choices[name].get(one, str(one)) for one in (value if isinstance(value, list) else [value])]
    facts += [saved.name for saved in page.workspace.selections.all() if saved.id == section["selection"]]
    facts += [section["filters"]["text"]] if section["filters"] else []
    return {"title": section["title"] or translated(kind.label), "facts": " · ".join(facts)}
