"""The documents that broke a step of the analysis."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from newsglass.errors import NotFoundError
from newsglass.store.records import models


@dataclass(frozen=True)
class SetAside:
    document: int
    title: str
    step: str
    error: str
    # Whether searches and reports leave it out. If not, it lacks only the fields of a plug-in.
    left_out: bool
    at: datetime


def read_aside(corpus: int, limit: int | None) -> list[SetAside]:
    rows = models.SetAside.objects.filter(corpus_id=corpus).order_by("document_id", "step")
    columns = "document_id", "document__title", "step", "error", "left_out", "at"
    return [SetAside(*row) for row in rows.values_list(*columns)[:limit]]


def count_aside(corpus: int, **where: bool) -> int:
    return models.SetAside.objects.filter(corpus_id=corpus, **where).values("document_id").distinct().count()


def leave_out(corpus: int, step: str, errors: Mapping[int, str]) -> None:
    _store(corpus, {(document, step): error for document, error in errors.items()}, left_out=True)


def record_lacking(corpus: int, errors: Mapping[tuple[int, str], str]) -> None:
    """All the documents that lack the fields of a plug-in, with the error by document and step."""
    rows = models.SetAside.objects.filter(corpus_id=corpus, left_out=False)
    known = {(row.document_id, row.step): row for row in rows}
    for key, row in known.items():
        if errors.get(key) != row.error:
            row.delete()
    new = {key: error for key, error in errors.items() if key not in known or known[key].error != error}
    if new:
        _store(corpus, new, left_out=False)


@transaction.atomic
def release(corpus: int, documents: Iterable[int] | None) -> int:
    """Have the next analysis try these documents again, or all."""
    rows = models.SetAside.objects.filter(corpus_id=corpus)
    if documents is not None:
        wanted = set(documents)
        if unknown := wanted - set(rows.values_list("document_id", flat=True)):
            raise NotFoundError(f"Document {min(unknown)} is not set aside in this corpus.")
        rows = rows.filter(document_id__in=wanted)
    segments = dict(rows.values_list("document_id", "document__segment_id"))
    models.Revision.objects.bulk_create(
        models.Revision(corpus_id=corpus, document_id=document, segment=segment)
        for document, segment in segments.items()
        if segment
    )
    rows.delete()
    return len(segments)


@transaction.atomic
def _store(corpus: int, errors: Mapping[tuple[int, str], str], left_out: bool) -> None:
    # A document may have been deleted while it was analysed.
    present = models.Document.objects.only("id").in_bulk([document for document, _ in errors])
    models.SetAside.objects.bulk_create(
        models.SetAside(corpus_id=corpus, document_id=document, step=step, error=error, left_out=left_out)
        for (document, step), error in errors.items()
        if document in present
    )
