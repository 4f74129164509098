"""Training classifiers, their evaluation, and trying one on a text."""

from importlib.util import find_spec
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.errors import InputError
from newsglass.pipeline.classifying.request import Training
from newsglass.store.accounts.roles import Permission
from newsglass.store.records.classifiers import Card
from newsglass.web.access import needs
from newsglass.web.page import Page, decimal, open_page

_CLASSES_IN_MATRIX = 40
_LIKELIEST = 5


@needs(Permission.CLASSIFIERS)
def all_classifiers(request: HttpRequest) -> HttpResponse:
    return _listed(request, open_page(request))


@needs(Permission.CLASSIFIERS)
@require_POST
def train(request: HttpRequest) -> HttpResponse:
    page, form = open_page(request), request.POST
    workspace, files = page.workspace, request.FILES.getlist("file")
    try:
        seconds = decimal(form.get("seconds") or "60", "The time budget")
        label, separator = form.get("label", "").strip() or None, form.get("separator") or None
        asked = Training(form.get("name", ""), label, separator, ["words", *form.getlist("features")], seconds)
        if not files and not label:
            raise InputError("Choose a file, or name the field of the corpus that holds the labels.")
        if not form.get("replace") and asked.name.strip().casefold() in _names(page):
            raise InputError(f"There is already a classifier “{asked.name}”. Tick Replace to train it anew.")
        upload = workspace.uploads.add(files[0].name or "", files[0].chunks()) if files else None
        workspace.classifiers.submit_training(asked, upload, None if upload else page.selection)
    except InputError as error:
        return _listed(request, page, str(error))
    return redirect(page.link("classifiers"))


@needs(Permission.CLASSIFIERS)
def one_classifier(request: HttpRequest, classifier_id: int) -> HttpResponse:
    page = open_page(request)
    card = page.workspace.classifiers.get(classifier_id)
    counts = dict(page.everything.facet("category").select("value", "documents").iter_rows())

    def in_corpus(label: str) -> dict[str, Any]:
        value = f"{card.name}:{label}"
        link = page.unfiltered("search", category=value)
        return {"documents": counts.get(value, 0), "link": link}

    context: dict[str, Any] = {
        "card": card,
        "found": card.evaluation,
        "classes": [vars(figures) | in_corpus(figures.label) for figures in card.evaluation.classes],
        "unknown": in_corpus("unknown"),
        "is_labelled": any(value.startswith(f"{card.name}:") for value in counts),
        "matrix": _matrix(card),
    }
    if request.method == "POST":
        classifier, text = page.workspace.classifiers.load(card.id), request.POST.get("text", "")
        verdict = classifier.classify_page(text) if text.lstrip().startswith("<") else classifier.classify(text)
        context |= {"verdict": verdict, "likeliest": list(verdict.probabilities.items())[:_LIKELIEST]}
    return render(request, "classifiers/one.html", context)


@needs(Permission.CLASSIFIERS)
@require_POST
def change(request: HttpRequest, classifier_id: int) -> HttpResponse:
    page = open_page(request)
    classifiers = page.workspace.classifiers.in_background()
    if "remove" in request.POST:
        classifiers.remove(classifier_id)
        return redirect(page.link("classifiers", category=None))
    threshold = decimal(request.POST.get("threshold", ""), "The threshold")
    classifiers.change(classifier_id, threshold=threshold, applied="applied" in request.POST)
    return redirect(page.link("classifier", classifier_id))


def _listed(request: HttpRequest, page: Page, problem: str = "") -> HttpResponse:
    jobs = [job for job in page.workspace.jobs.recent(10) if job.kind == "classifier"]
    context = {
        "cards": page.workspace.classifiers.all(),
        "working": next((job for job in reversed(jobs) if not job.finished), None),
        "failure": jobs[0].error if jobs else "",
        "problem": problem,
        "chosen": request.POST.getlist("features") if problem else ["title"],
        "can_embed": bool(find_spec("tokenizers")),
    }
    return render(request, "classifiers/list.html", context, status=400 if problem else 200)


def _names(page: Page) -> set[str]:
    return {card.name.casefold() for card in page.workspace.classifiers.all()}


def _matrix(card: Card) -> list[dict[str, Any]]:
    """The largest classes. A cell is shaded by its share of the true class."""
    classes, confusion = card.evaluation.classes, card.evaluation.confusion
    shown = sorted(sorted(range(len(classes)), key=lambda at: -classes[at].examples)[:_CLASSES_IN_MATRIX])

    def cell(true: int, given: int) -> dict[str, Any]:
        share = confusion[true][given] / max(sum(confusion[true]), 1)
        shade = share if true == given else -min(2 * share, 1)
        return {"label": classes[given].label, "count": confusion[true][given], "share": share, "shade": shade}

    return [{"label": classes[true].label, "cells": [cell(true, given) for given in shown]} for true in shown]
