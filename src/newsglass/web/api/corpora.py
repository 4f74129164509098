"""The corpora, and how much each holds."""

from django.http import HttpRequest
from ninja import Field, Router

from newsglass.web.api.paging import Page, whole
from newsglass.web.api.shapes import Reply, Row
from newsglass.web.api.tokens import READ, opened
from newsglass.web.page import corpus_names

router = Router(auth=READ)


class CorpusStatus(Reply):
    documents: int
    pending: int = Field(description="Documents that searches and reports do not include yet.")
    sources: int
    topics: int


@router.get("/corpora", response=Page[str])
def list_corpora(request: HttpRequest) -> Row:
    """The names that the parameter `corpus` takes."""
    return whole(corpus_names())


@router.get("/status", response=CorpusStatus)
def corpus_status(request: HttpRequest) -> Row:
    found = opened(request).status()
    return {name: getattr(found, name) for name in CorpusStatus.model_fields}
