"""Reads documents back from the records."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson
from django.db import connection
from django.db.models import TextField
from django.db.models.functions import Cast

from newsglass.errors import NotFoundError
from newsglass.store.records import models

_BATCH = 500
_PLAIN = {
    "id": "id",
    "corpus": "corpus_id",
    "external_id": "external_id",
    "title": "title",
    "text": "body__text",
    "url": "url",
    "source": "source__name",
    "source_id": "source_id",
    "published": "published",
    "language": "declared_language",
}
_JSON = ("authors", "tags", "fields")
# A segment has its size, except for a deletion's, which shrinks. `+ 0` keeps SQLite off the corpus's whole index.
_COUNT_BY_SEGMENTS = """
    SELECT (SELECT COUNT(*) FROM records_document WHERE segment_id IS NULL AND corpus_id + 0 = %s) + (
        SELECT COALESCE(SUM(CASE WHEN d.segment_id IS NULL THEN s.size
                                 ELSE (SELECT COUNT(*) FROM records_document WHERE segment_id = s.id) END), 0)
        FROM records_segment s LEFT JOIN records_deletion d ON d.segment_id = s.id WHERE s.corpus_id = %s)"""
# With more documents than this in no segment, reading their rows is slower than counting all in the index.
_FEW_UNCLAIMED = 20_000


def read_columns(names: Sequence[str], **where: Any) -> dict[str, list[Any]]:
    """The named columns of the documents that match an ORM filter, in the order of their ids."""
    # JSON is fetched as text and decoded by orjson, several times faster than by Django's JSONField.
    wanted = [Cast(name, TextField()) if name in _JSON else _PLAIN[name] for name in names]
    rows = list(models.Document.objects.filter(**where).order_by("id").values_list(*wanted))
    return {
        name: [orjson.loads(row[at]) for row in rows] if name in _JSON else [row[at] for row in rows]
        for at, name in enumerate(names)
    }


def read_documents(corpus: int, ids: Sequence[int]) -> Iterator[list[dict[str, Any]]]:
    """Whole documents in the order given, a batch at a time."""
    names = ("id", "external_id", "title", "text", "url", "source", "authors", "tags", "published", "language")
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        low, high = min(batch), max(batch)
        # The ORM takes as long to prepare a list of ids as the database does to read their documents.
        wanted = {"id__range": (low, high)} if high - low < len(batch) else {"id__in": batch}
        # Filtering by the corpus as well would make SQLite walk the corpus's whole index.
        columns = read_columns((*names, "fields", "corpus"), **wanted)
        found = {row[0]: dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)}
        yield [found[id_] for id_ in batch if id_ in found and found[id_].pop("corpus") == corpus]


def known_document(corpus: int, document: int) -> int:
    if not models.Document.objects.filter(id=document, corpus_id=corpus).exists():
        raise NotFoundError(f"There is no document {document} in this corpus.")
    return document


def document_ids(corpus: int) -> list[int]:
    return sorted(models.Document.objects.filter(corpus_id=corpus).values_list("id", flat=True).iterator())


def count_documents(corpus: int) -> int:
    if models.Document.objects.filter(segment=None)[_FEW_UNCLAIMED:].exists():
        return models.Document.objects.filter(corpus_id=corpus).count()
    with connection.cursor() as cursor:
        cursor.execute(_COUNT_BY_SEGMENTS, [corpus, corpus])
        return int(cursor.fetchone()[0])


def count_revised(corpus: int, published: Iterable[int]) -> int:
    """The documents that have changed since the published segments were analysed."""
    revisions = models.Revision.objects.filter(corpus_id=corpus, segment__in=list(published))
    return revisions.values("document").distinct().count()


def source_names(corpus: int) -> dict[int, str]:
    return dict(models.Source.objects.filter(corpus_id=corpus).values_list("id", "name"))


def source_groups(corpus: int) -> list[tuple[str, str]]:
    """Each source's name with each of its groups."""
    memberships = models.Membership.objects.filter(source__corpus_id=corpus).order_by("group")
    return list(memberships.values_list("source__name", "group"))


def count_sources(corpus: int) -> int:
    return models.Source.objects.filter(corpus_id=corpus).count()
