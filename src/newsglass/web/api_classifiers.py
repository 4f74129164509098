"""The REST API's classifiers."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest
from ninja import Field, Router, Schema

from newsglass.errors import InputError
from newsglass.pipeline.classifying.request import DEFAULT_FEATURES, Training
from newsglass.store.accounts.roles import Permission
from newsglass.store.records.classifiers import Card
from newsglass.web.api import READ, Filters, Token, opened

router = Router(tags=["classifiers"])


class Asked(Schema):
    """Either a text, with its title if it has one, or a page."""

    text: str | None = None
    title: str = ""
    html: str | None = None


class NewClassifier(Filters):
    name: str
    label: str = Field(description="The field of the matching documents that holds their classes.")
    features: list[str] = list(DEFAULT_FEATURES)
    seconds: float = 60


@router.get("", auth=READ, response=list[Card])
def classifiers(request: HttpRequest, corpus: str | None = None) -> list[Card]:
    """Each with its settings and its evaluation."""
    return opened(request, corpus).classifiers.all()


@router.post("", auth=Token(Permission.CLASSIFIERS))
def train(request: HttpRequest, asked: NewClassifier) -> dict[str, int]:
    """Queue a `job` that trains on the corpus, in place of any classifier of the same name."""
    training = Training(asked.name, asked.label, None, asked.features, asked.seconds)
    return {"job": opened(request, asked.corpus).classifiers.submit_training(training, None, asked.select(request))}


@router.post("/{name}/classify", auth=READ)
def classify(request: HttpRequest, name: str, asked: Asked, corpus: str | None = None) -> dict[str, Any]:
    """The verdict of the classifier with this name or id."""
    classifier = opened(request, corpus).classifiers.load(name)
    if (asked.text is None) == (asked.html is None):
        raise InputError("Send either text or html.")
    if asked.html is not None:
        return asdict(classifier.classify_page(asked.html))
    return asdict(classifier.classify(asked.text or "", asked.title))
