"""Training classifiers and asking them."""

from dataclasses import asdict

from django.http import HttpRequest
from ninja import Field, Router, Status

from newsglass.errors import InputError
from newsglass.pipeline.classifying.request import DEFAULT_FEATURES, Training
from newsglass.store.accounts.roles import Permission
from newsglass.store.records.classifiers import Card
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, whole
from newsglass.web.api.shapes import Body, Queued, Reply, Row
from newsglass.web.api.tokens import Token, opened

router = Router(auth=Token(Permission.CLASSIFIERS))


class Unclassified(Body):
    """Either a text, with its title if it has one, or a page."""

    text: str | None = None
    title: str = ""
    html: str | None = None


class NewClassifier(Filters, Body):
    name: str
    label: str = Field(description="The field of the matching documents that holds their classes.")
    features: list[str] = list(DEFAULT_FEATURES)
    seconds: float = 60


class Verdict(Reply):
    label: str = Field(description="Always the best class.")
    confidence: float
    unknown: bool
    labels: list[str] = Field(description="Those to act on, best first.")
    probabilities: dict[str, float]


@router.get("/classifiers", response=Page[Card])
def list_classifiers(request: HttpRequest) -> Row:
    """Each with its settings and its evaluation."""
    return whole(opened(request).classifiers.all())


@router.post("/classifiers", response={202: Queued})
def train_classifier(request: HttpRequest, asked: NewClassifier) -> Status[Row]:
    """Train on the corpus, in place of any classifier of the same name."""
    training = Training(asked.name, asked.label, None, asked.features, asked.seconds)
    return Status(202, {"job": opened(request).classifiers.submit_training(training, None, asked.select(request))})


@router.post("/classifiers/{name}/classify", auth=Token(Permission.CLASSIFIERS, large=True), response=Verdict)
def classify(request: HttpRequest, name: str, asked: Unclassified) -> Row:
    """The verdict of the classifier with this name or id. Nothing is stored."""
    classifier = opened(request).classifiers.load(name)
    if (asked.text is None) == (asked.html is None):
        raise InputError("Send either text or html.")
    if asked.html is not None:
        return asdict(classifier.classify_page(asked.html))
    return asdict(classifier.classify(asked.text or "", asked.title))
