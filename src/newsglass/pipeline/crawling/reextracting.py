"""Extracts crawled articles again from their kept HTML, after the extractor has improved. Nothing is fetched."""

import zlib
from dataclasses import replace

from django.db import transaction

from newsglass.collect.document import Document
from newsglass.collect.web.exchange import Response
from newsglass.collect.web.reading import Page, read_response
from newsglass.pipeline.crawling.documents import from_kept_page
from newsglass.pipeline.progress import Progress
from newsglass.pipeline.workers import Workers
from newsglass.settings import Settings
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.adding import fingerprint, rewrite_document
from newsglass.store.records.boilerplate import boilerplate_of

_BATCH = 200


def reextract(corpus: Corpus, progress: Progress) -> int:
    """Returns how many documents have changed. One whose page now gives no article stays as it is."""
    originals = models.Original.objects.filter(document__corpus_id=corpus.id).order_by("pk")
    total, done, last, changed = originals.count(), 0, 0, 0
    workers = Workers(corpus.home)
    try:
        while batch := list(originals.filter(pk__gt=last).select_related("document")[:_BATCH]):
            progress("Extracting", min(1, done / total))
            settings = corpus.home.settings
            tasks = [(row.url, row.content_type, bytes(row.html), row.document.title, settings) for row in batch]
            pages = list(workers.map(_extract, tasks, heavy=total > _BATCH))
            with transaction.atomic():
                changed += sum(_rewrite(corpus.id, row, page) for row, page in zip(batch, pages, strict=True) if page)
            done, last = done + len(batch), batch[-1].pk
    finally:
        workers.stop()
    return changed


def _extract(url: str, content_type: str, html: bytes, headline: str, settings: Settings) -> Document | None:
    reading = read_response(
        Response(url, 200, zlib.decompress(html), content_type), settings, headline, False, render=False
    )
    return reading.document if isinstance(reading, Page) and reading.document and reading.document.text else None


def _rewrite(corpus: int, original: models.Original, page: Document) -> bool:
    # A crawler may have stored a newer version meanwhile.
    unchanged = models.Document.objects.filter(id=original.pk, fingerprint=original.document.fingerprint)
    if not (stored := unchanged.select_related("source").first()):
        return False
    text = boilerplate_of(corpus, original.url).removed_from(page.text)
    document = from_kept_page(replace(page, text=text), stored)
    was = bytes(stored.fingerprint), tuple(stored.authors), tuple(stored.tags)
    differs = (fingerprint(document), document.authors, document.tags) != was
    return differs and rewrite_document(corpus, stored, document)
