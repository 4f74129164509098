"""Adds documents to a corpus, each once."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime

import orjson
from django.db import connection, transaction
from django.utils import timezone

from newsglass.collect.document import Document
from newsglass.store import database
from newsglass.store.records import models
from newsglass.store.records.probing import rows_with

# Plain SQL: building a model instance for each row would take most of an import's time.
_COLUMNS = """corpus_id fingerprint external_id title url source_id authors tags published declared_language fields
    characters added"""
_REWRITE_DOCUMENT = """
    UPDATE records_document SET fingerprint = %s, external_id = %s, title = %s, url = %s, source_id = %s, authors = %s,
        tags = %s, published = %s, declared_language = %s, fields = %s, characters = %s
    WHERE id = %s"""


def fingerprint(document: Document) -> bytes:
    """Equal for documents whose source, URL, date, title and text are all equal. Stored, so it must never change."""
    moment = document.published
    if isinstance(moment, datetime):
        moment = moment.astimezone(UTC)
    parts = (document.source, document.url, moment and moment.isoformat(), document.title, document.text)
    return hashlib.sha256("\0".join(part or "" for part in parts).encode()).digest()[:16]


def add_documents(corpus: int, documents: Sequence[Document]) -> list[Document]:
    """Store the documents that the corpus does not have yet, all or none, and return those."""
    new: dict[bytes, Document] = {}
    for document in documents:
        new.setdefault(fingerprint(document), document)
    with database.atomic_in(corpus):
        for known in _stored_ids(corpus, list(new)):
            del new[known]
        sources = _source_ids(corpus, [document.source for document in new.values() if document.source])
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        rows = [(corpus, key, *_columns(document, sources), now) for key, document in new.items()]
        database.insert("records_document", _COLUMNS.split(), rows)
        ids = _stored_ids(corpus, list(new))
        database.insert("records_body", ("document_id", "text"), [(ids[key], d.text) for key, d in new.items()])
    return list(new.values())


def document_id(corpus: int, document: Document) -> int | None:
    key = fingerprint(document)
    return _stored_ids(corpus, [key]).get(key)


def rewrite_document(corpus: int, stored: models.Document, document: Document) -> bool:
    """Change a document under the same id and have it analysed again, unless that would make it another's twin."""
    with transaction.atomic(), connection.cursor() as cursor:
        if document_id(corpus, document) not in (None, stored.id):
            return False
        sources = _source_ids(corpus, [document.source] if document.source else [])
        cursor.execute(_REWRITE_DOCUMENT, [fingerprint(document), *_columns(document, sources), stored.id])
        models.Body.objects.filter(document_id=stored.id).update(text=document.text)
        if stored.segment_id:
            models.Revision.objects.create(corpus_id=corpus, document_id=stored.id, segment=stored.segment_id)
    return True


def _columns(document: Document, sources: dict[str, int]) -> tuple[str | int | None, ...]:
    return (
        document.external_id,
        document.title,
        document.url,
        sources[document.source] if document.source else None,
        orjson.dumps(document.authors).decode(),
        orjson.dumps(document.tags).decode(),
        document.published.isoformat() if document.published else None,
        document.language,
        orjson.dumps(dict(document.fields)).decode(),
        len(document.title) + len(document.text),
    )


def _stored_ids(corpus: int, fingerprints: list[bytes]) -> dict[bytes, int]:
    rows = rows_with("records_document", ("fingerprint", "id"), corpus, "fingerprint", fingerprints)
    return {bytes(key): id_ for key, id_ in rows}


def _source_ids(corpus: int, names: list[str]) -> dict[str, int]:
    distinct = list(dict.fromkeys(names))
    ids = dict(models.Source.objects.filter(corpus_id=corpus, name__in=distinct).values_list("name", "id"))
    missing = [models.Source(corpus_id=corpus, name=name) for name in distinct if name not in ids]
    return ids | {source.name: source.id for source in models.Source.objects.bulk_create(missing)}
