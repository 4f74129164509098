"""The screens on which experts rate topics and label documents."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.store.accounts.roles import Permission
from newsglass.store.accounts.users import find_user
from newsglass.web.access import demand, needs
from newsglass.web.page import decimal, open_page, whole_number

_RECENT = 8


@needs(Permission.RATE)
def rate(request: HttpRequest, criterion_id: int) -> HttpResponse:
    page = open_page(request)
    criteria = page.workspace.criteria
    criterion = criteria.get(criterion_id)
    criterion.check()
    if request.method == "POST":
        if "undo" in request.POST:
            return redirect(page.here(item=criteria.undo(criterion_id)))
        criteria.rate(criterion_id, {_item(request): _value(request)})
        return redirect(page.here(item=None))
    unchosen = page.without("item")
    finer = {"finer": "Finer topics"} if page.workspace.models.finer() else {}
    level, levels = unchosen.choose("level", {"topic": "Topics", "theme": "Themes", **finer})
    queue = criteria.queue(criterion_id)
    waiting = {"topic": queue.topics, "theme": queue.themes, "finer": queue.finer}[level]
    item = whole_number(page.value("item"), "A topic") if page.value("item") else next(iter(waiting), None)
    sample = None if item is None else criteria.sample(item)
    given = [(rating, queue.names[topic]) for topic, rating in reversed(queue.given.items())]
    context = {
        "criterion": criterion,
        "panel": criteria.agreement(criterion_id),
        "level": level,
        "levels": levels,
        "queue": queue,
        "left": len(waiting),
        "sample": sample,
        "item": item,
        "theme": queue.names.get(sample.topic.parent or 0) if sample else None,
        "current": queue.given.get(item or 0),
        "default": queue.given.get(sample.topic.parent or 0) if sample else None,
        "recent": given[:_RECENT],
        "earlier": given[_RECENT:],
        "can_undo": len(given) > queue.provisional,
    }
    return render(request, "criteria/rate.html", context)


@needs(Permission.RATE)
def label(request: HttpRequest, criterion_id: int, purpose: str) -> HttpResponse:
    """Shows the text alone: a score, a topic or the outlet's name would sway the label."""
    page = open_page(request)
    criteria = page.workspace.criteria
    drawn = criteria.draw(criterion_id, purpose)
    if request.method == "POST":
        if "undo" in request.POST:
            criteria.undo_label(criterion_id, purpose)
        else:
            criteria.label(criterion_id, {_item(request): _value(request)}, purpose)
        return redirect(page.here())
    context = {
        "criterion": criteria.get(criterion_id),
        "purpose": purpose,
        "drawn": drawn,
        "item": drawn.document,
        "document": drawn.document and page.workspace.document(drawn.document),
        "can_undo": drawn.labelled or drawn.skipped,
    }
    return render(request, "criteria/label.html", context)


@needs(Permission.RATE)
@require_POST
def correct(request: HttpRequest, criterion_id: int) -> HttpResponse:
    page = open_page(request)
    page.workspace.criteria.label(criterion_id, {_item(request): _value(request)})
    return redirect(page.link("document", _item(request)) + f"#score-{criterion_id}")


@needs(Permission.RATE)
@require_POST
def finish(request: HttpRequest, criterion_id: int) -> HttpResponse:
    page = open_page(request)
    page.workspace.criteria.finish(criterion_id)
    return redirect(page.link("panel", criterion_id))


@needs(Permission.EDIT_CRITERIA)
@require_POST
def invite(request: HttpRequest, criterion_id: int) -> HttpResponse:
    """Only someone who has the right to rate passes it on, or takes it back."""
    demand(request, Permission.RATE)
    page = open_page(request)
    if "revoke" in request.POST:
        page.workspace.criteria.revoke(criterion_id, request.POST.get("revoke", ""))
    else:
        page.workspace.criteria.invite(criterion_id, find_user(request.POST.get("expert", "")).username)
    return redirect(page.link("panel", criterion_id))


@needs(Permission.DELETE_CRITERIA)
@require_POST
def dismiss(request: HttpRequest, criterion_id: int) -> HttpResponse:
    page = open_page(request)
    page.workspace.criteria.dismiss(criterion_id, request.POST.get("expert", ""))
    return redirect(page.link("panel", criterion_id))


@needs(Permission.EDIT_CRITERIA)
@require_POST
def train(request: HttpRequest, criterion_id: int) -> HttpResponse:
    page = open_page(request)
    page.workspace.criteria.train(criterion_id)
    return redirect(page.link("panel", criterion_id) + "#model")


def _item(request: HttpRequest) -> int:
    return whole_number(request.POST.get("item", ""), "A topic or document")


def _value(request: HttpRequest) -> float | None:
    return None if "skip" in request.POST else decimal(request.POST.get("value", ""), "A value")
