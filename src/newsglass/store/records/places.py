"""Users' corrections of places."""

from typing import NamedTuple

from django.db import transaction

from newsglass.errors import NotFoundError
from newsglass.store.records.models import PlaceCorrection


class Correction(NamedTuple):
    """All are ids. With neither a document nor a source, it holds for the whole corpus."""

    id: int
    document: int | None
    source: int | None
    wrong: int
    right: int | None


def read_corrections(corpus: int) -> tuple[Correction, ...]:
    rows = PlaceCorrection.objects.filter(corpus_id=corpus).order_by("id").values_list(*Correction._fields)
    return tuple(Correction(*row) for row in rows)


def add_correction(corpus: int, document: int | None, source: int | None, wrong: int, right: int | None) -> int:
    """Users correct what they see, so whatever was corrected to the wrong place in the same scope moves along."""
    scope = {"corpus_id": corpus, "document_id": document, "source_id": source}
    with transaction.atomic():
        PlaceCorrection.objects.filter(**scope, right=wrong).update(right=right)
        PlaceCorrection.objects.filter(**scope, wrong=wrong).delete()
        return PlaceCorrection.objects.create(**scope, wrong=wrong, right=right).id


def remove_correction(corpus: int, correction: int) -> None:
    if correction not in (found.id for found in read_corrections(corpus)):
        raise NotFoundError(f"There is no correction {correction} in this corpus.")
    PlaceCorrection.objects.filter(id=correction).delete()
