"""The ontologies that a corpus keeps, and their users' adjustments."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import PurePath

import orjson
from django.db import transaction

from newsglass.errors import InputError, NotFoundError
from newsglass.ontology.concepts import Concept, Label, Ontology
from newsglass.ontology.interest import Addition, Interest, with_additions
from newsglass.store.records import models
from newsglass.store.records.models.documents import new_token

_MAX_NAME = 100


def stored_ontologies(corpus: int) -> list[models.Ontology]:
    rows = models.Ontology.objects.filter(corpus_id=corpus).defer("concepts")
    return sorted(rows, key=lambda row: row.name.casefold())


def stored_ontology(corpus: int, name: str | int) -> models.Ontology:
    """By its id, or by its name in any case."""
    rows = stored_ontologies(corpus)
    for row in rows:
        if row.id == name or (isinstance(name, str) and row.name.casefold() == " ".join(name.split()).casefold()):
            return row
    known = f"It has {', '.join(row.name for row in rows)}." if rows else "Add one first."
    if isinstance(name, str) and PurePath(name).suffix:
        known += " If you meant a file, check its path; Python takes a file as a pathlib.Path."
    raise NotFoundError(f"This corpus has no ontology “{name}”. {known}")


def store_ontology(corpus: int, name: str, ontology: Ontology, replace: bool) -> models.Ontology:
    """Storing the same concepts again is no error. The adjustments stay when the concepts are replaced."""
    name = " ".join(name.split())
    if not (0 < len(name) <= _MAX_NAME and name.isprintable()):
        raise InputError(f"An ontology's name has 1 to {_MAX_NAME} printable characters.")
    concepts = [(c.iri, [(label.text, label.language) for label in c.labels], c.parents) for c in ontology.concepts]
    packed = zlib.compress(orjson.dumps([ontology.outline, concepts]), 1)
    with transaction.atomic():
        row = next((row for row in stored_ontologies(corpus) if row.name.casefold() == name.casefold()), None)
        if row and not replace and _unpacked(row.id, row.token) != ontology:
            raise InputError(f"There is an ontology “{row.name}” already. Replace it, or choose another name.")
        row = row or models.Ontology(corpus_id=corpus, name=name)
        row.concepts, row.token, row.size = packed, new_token(), len(concepts)
        row.save()
    return row


def interest_of(row: models.Ontology) -> Interest:
    ontology = _grown(row.id, row.token, tuple(map(tuple, row.additions)))
    return Interest(ontology, row.weights, frozenset(row.switched_off))


@contextmanager
def adjusting(corpus: int, name: str | int) -> Iterator[models.Ontology]:
    with transaction.atomic():
        row = models.Ontology.objects.select_for_update().defer("concepts").get(id=stored_ontology(corpus, name).id)
        yield row
        row.save(update_fields=["weights", "switched_off", "additions"])


@lru_cache(16)
def _grown(id_: int, token: str, additions: tuple[Addition, ...]) -> Ontology:
    return with_additions(_unpacked(id_, token), additions)


@lru_cache(4)
def _unpacked(id_: int, token: str) -> Ontology:
    packed = models.Ontology.objects.filter(id=id_).values_list("concepts", flat=True).first()
    if packed is None:
        raise NotFoundError("The ontology has been removed.")
    outline, concepts = orjson.loads(zlib.decompress(packed))
    read = (Concept(iri, tuple(Label(*label) for label in labels), tuple(up)) for iri, labels, up in concepts)
    return Ontology(tuple(read), outline)
