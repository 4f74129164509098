"""The alerts that rules have raised, and the form of a rule with its preview."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.analysis.alerts.sensitivity import SENSITIVITIES
from newsglass.errors import InputError
from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.rules import BATCHES, ON_A_SELECTION, WHOLE_CORPUS
from newsglass.store.accounts.roles import Permission
from newsglass.store.records.criteria import TWO_SIDED
from newsglass.web.access import needs
from newsglass.web.page import Page, open_page, whole_number
from newsglass.web.responses import paged

_ALERTS = 20
_PREVIEW_DAYS = 90
_KINDS = {
    "new_topic": "A new topic",
    "burst": "A burst of the selection, or without one of any topic, name or place",
    "tone": "A jump in negative documents",
    "silent_source": "A source that has stopped",
    "match": "Each new document in the selection",
}
_FILTER_OF = {"word": "q", "topic": "topic", "entity": "entity", "place": "place", "selection": "saved"}


@needs(Permission.ALERTS)
def all_alerts(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    alerts = page.workspace.alerts
    shown, switch = page.choose("show", {"open": "Open", "all": "All"})

    def read(limit: int, offset: int, sort: str) -> list[Alert]:
        return alerts.raised(dismissed=shown == "all", limit=limit, offset=offset)

    found = paged(page, alerts.count(dismissed=shown == "all"), read, {"newest": "Newest"}, _ALERTS)
    context = {"results": found, "switch": switch, "rules": alerts.rules(), "any_open": alerts.count()}
    return render(request, "alerts/list.html", context)


@needs(Permission.ALERTS)
def one_alert(request: HttpRequest, alert_id: int) -> HttpResponse:
    page = open_page(request)
    alert = page.workspace.alerts.get(alert_id)
    moved = [series | {"link": documents_link(page, alert, series)} for series in alert.moved]
    return render(request, "alerts/alert.html", {"alert": alert, "moved": moved})


@needs(Permission.ALERTS)
@require_POST
def dismiss(request: HttpRequest) -> HttpResponse:
    page, form = open_page(request), request.POST
    chosen = None if "all" in form else whole_number(form.get("alert", ""), "An alert")
    page.workspace.alerts.dismiss(chosen, undo="undo" in form)
    return redirect(page.link("alerts"))


@needs(Permission.ALERTS)
def rule(request: HttpRequest, rule_id: int | None = None) -> HttpResponse:
    page, form = open_page(request), request.POST
    alerts, saved = page.workspace.alerts, page.value("saved")
    known = alerts.rule(rule_id) if rule_id is not None else None
    values = vars(known) if known else {"saved": saved, "kinds": ON_A_SELECTION if saved else WHOLE_CORPUS}
    context: dict[str, Any] = {}
    if request.method == "POST":
        values = _entered(form)
        try:
            if "preview" in form:
                context = _preview(page, values)
            else:
                _apply(page, rule_id, form)
                return redirect(page.link("alerts", saved=None))
        except InputError as error:
            context = {"problem": str(error)}
    context |= {
        "known": known,
        "values": {"sensitivity": "normal", **values, "saved": str(values["saved"] or "")},
        "sent_to": [str(channel) for channel in values.get("channels", ())],
        "kinds": _KINDS,
        "sensitivities": SENSITIVITIES,
        "batches": BATCHES,
        "selections": page.workspace.selections.all(),
        "channels": page.workspace.channels.all(),
        "criteria": [criterion for criterion in page.criteria if criterion.scale == TWO_SIDED],
    }
    return render(request, "alerts/rule.html", context, status=400 if "problem" in context else 200)


def documents_link(page: Page, alert: Alert, series: dict[str, Any]) -> str:
    family, days = series["family"], {"since": alert.since, "until": alert.at}
    if family == "source":
        chosen = {"source": series["id"], "sort": "newest"}
    elif family == "tone":
        chosen = days | {"score": f"{series['name']}<=-0.25"}
    else:
        chosen = days | {_FILTER_OF[family]: series["name"] if family == "word" else series["id"]}
    return page.unfiltered("search", **{"saved": alert.saved} | chosen)


def _entered(form: QueryDict) -> dict[str, Any]:
    texts = {name: form.get(name, "") for name in ("name", "saved", "criterion", "sensitivity", "batch")}
    lists = {name: form.getlist(name) for name in ("kinds", "channels")}
    return {**texts, **lists, "shared": "shared" in form, "paused": "paused" in form}


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    if not values["kinds"]:
        raise InputError("Choose at least one kind of alert.")
    return values


def _apply(page: Page, rule_id: int | None, form: QueryDict) -> None:
    alerts = page.workspace.alerts
    if rule_id is None:
        alerts.add_rule(**_checked(_entered(form)))
    elif "remove" in form:
        alerts.remove_rule(rule_id)
    else:
        alerts.change_rule(rule_id, **_checked(_entered(form)))


def _preview(page: Page, values: dict[str, Any]) -> dict[str, Any]:
    first, last = (page.everything.days() or [None])[0], page.everything.today(limit=0).day
    if not first or not last:
        raise InputError("There is no history to try the rule on: no analysed document has a date.")
    since = last - min(last - first, timedelta(days=_PREVIEW_DAYS - 1))
    settings = {name: _checked(values)[name] for name in ("kinds", "saved", "criterion", "sensitivity")}
    found = page.workspace.alerts.replay(**settings, since=since, until=last)
    return {"preview": found[::-1], "since": since, "until": last, "weekly": 7 * len(found) / ((last - since).days + 1)}
