"""Stores crawled articles: one document for each, however it is reached and however often it changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, Literal

from django.db import connection

from newsglass.collect.document import Document, source_of
from newsglass.collect.web.urls import digest, key_of, path_of, site_of, spellings
from newsglass.store.records import models
from newsglass.store.records.adding import add_documents, document_id, rewrite_document
from newsglass.store.records.tombstones import buried

_SENTENCE_END = re.compile(r"[.!?。\n]\s*")
# Plain SQL for what every new article needs: the ORM took a third of the crawl loop's time to build these.
_ALIASES = 'SELECT "key", document_id FROM records_alias WHERE corpus_id = %s AND "key" IN ({})'
_IMPORTED = """
    SELECT corpus_id FROM records_document d WHERE url IN ({}) AND characters > LENGTH(title)
        AND NOT EXISTS (SELECT 1 FROM records_alias WHERE document_id = d.id)"""
_ADD_ALIAS = 'INSERT INTO records_alias (corpus_id, "key", document_id) VALUES (%s, %s, %s)'
_KEEP_ORIGINAL = """
    INSERT INTO records_original (document_id, url, content_type, html) VALUES (%s, %s, %s, %s)
    ON CONFLICT (document_id) DO UPDATE
        SET url = excluded.url, content_type = excluded.content_type, html = excluded.html"""


@dataclass(frozen=True, slots=True)
class Crawled:
    document: Document
    # Identities that are certain: those of the addresses that led to it, the last one first.
    keys: tuple[bytes, ...]
    # The address that it was fetched from, its type and its compressed HTML. None if only a feed told of it.
    original: tuple[str, str, bytes] | None = None
    guid: str = ""


def store_article(corpus: int, crawled: Crawled) -> Literal["added", "updated", "unchanged"]:
    document = crawled.document
    certain = [*crawled.keys, *_same_page(crawled)]
    # Sites give one canonical address or one GUID to many articles by mistake, so the text has to bear these out.
    claimed = [key_of(document.url)] if document.url and crawled.original else []
    claimed += [digest("guid", document.source or "", crawled.guid)] if crawled.guid else []
    known = {bytes(key): id_ for key, id_ in _among(_ALIASES, [*certain, *claimed], corpus)}
    stored = _recognise(document, [known[k] for k in certain if k in known], [known[k] for k in claimed if k in known])
    if stored is None and (buried(corpus, certain) or _was_imported(corpus, document, crawled)):
        return "unchanged"
    if stored and crawled.original and _has_replaced(document, stored):
        # The address now leads to the new article. The old one keeps its other aliases.
        models.Alias.objects.filter(document=stored, key__in=list(known)).delete()
        known = {key: id_ for key, id_ in known.items() if id_ != stored.id}
        stored = None
    if crawled.original and known.get(claimed[0]) not in (None, stored and stored.id):
        document = replace(document, url=crawled.original[0])
    outcome: Literal["added", "updated", "unchanged"] = "unchanged"
    if stored is None:
        outcome = "added" if add_documents(corpus, [document]) else outcome
    elif _supersedes(document, stored) and rewrite_document(corpus, stored, _as_update(document, stored)):
        outcome = "updated"
    id_ = stored.id if stored else document_id(corpus, document)
    with connection.cursor() as cursor:
        cursor.executemany(_ADD_ALIAS, [(corpus, key, id_) for key in {*certain, *claimed} - set(known)])
        if outcome != "unchanged" and crawled.original and crawled.original[2]:
            cursor.execute(_KEEP_ORIGINAL, [id_, *crawled.original])
    return outcome


def find_article(corpus: int, crawled: Crawled) -> int | None:
    """The id of the document that a stored article is, crawled or imported."""
    known = _among(_ALIASES, crawled.keys[:1], corpus)
    if known:
        return int(known[0][1])
    urls = {crawled.document.url, crawled.original and crawled.original[0]}
    imported = models.Document.objects.filter(url__in=[form for url in urls if url for form in spellings(url)])
    return next((id_ for id_, owner in imported.values_list("id", "corpus_id") if owner == corpus), None)


def _among(query: str, values: Sequence[Any], *before: int) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query.format(", ".join(["%s"] * len(values))), [*before, *values])
        return list(cursor.fetchall())


def _same_page(crawled: Crawled) -> list[bytes]:
    """The same words at the same path are the same article, whatever parameters the address has gained."""
    if not crawled.original:
        return []
    url, document = crawled.original[0], crawled.document
    return [digest("page", site_of(url), path_of(url), document.title, document.text)]


def _recognise(document: Document, certain: list[int], claimed: list[int]) -> models.Document | None:
    for id_ in [*certain[:1], *claimed]:
        stored = models.Document.objects.select_related("body").get(id=id_)
        if certain or _resembles(document, stored):
            return stored
    return None


def _resembles(document: Document, stored: models.Document) -> bool:
    if "feed" in (document.fields.get("text_from"), stored.fields.get("text_from")) and document.title == stored.title:
        return True
    ours, theirs = (set(filter(None, _SENTENCE_END.split(text))) for text in (document.text, stored.body.text))
    return 2 * sum(map(len, ours & theirs)) >= max(1, min(sum(map(len, ours)), sum(map(len, theirs))))


def _has_replaced(document: Document, stored: models.Document) -> bool:
    """Whether another day's article has taken over the address, as at `/daily-briefing`."""
    if not (document.published and stored.published) or stored.fields.get("text_from") == "feed":
        return False
    is_other = document.published.isoformat()[:10] > stored.published[:10] and document.title != stored.title
    return is_other and not _is_remnant(document, stored) and not _resembles(document, stored)


def _is_remnant(document: Document, stored: models.Document) -> bool:
    """What a paywall or a notice of removal leaves of an article."""
    return 2 * len(document.text) < len(stored.body.text)


def _supersedes(document: Document, stored: models.Document) -> bool:
    """Neither a feed's summary nor a remnant replaces the page's own text."""
    was_summary, is_summary = (fields.get("text_from") == "feed" for fields in (stored.fields, document.fields))
    if was_summary != is_summary:
        return was_summary
    if not is_summary and _is_remnant(document, stored):
        return False
    gains_date = document.published is not None and stored.published is None
    return gains_date or (document.title, document.text) != (stored.title, stored.body.text)


def _as_update(document: Document, stored: models.Document) -> Document:
    """A correction does not move an article to the day of the correction, or to another name of its site."""
    if stored.source and source_of(document.url) == source_of(stored.url):
        document = replace(document, source=stored.source.name)
    if not stored.published or (document.fields.get("date_from") == "page" != stored.fields.get("date_from")):
        return document
    published = (datetime if "T" in stored.published else date).fromisoformat(stored.published)
    return replace(
        document, published=published, fields={**document.fields, "date_from": stored.fields.get("date_from")}
    )


def _was_imported(corpus: int, document: Document, crawled: Crawled) -> bool:
    """Whether a file has brought the article already. What a user imported is never overwritten."""
    if not document.url or not (crawled.original or key_of(document.url) in crawled.keys):
        return False
    urls = {document.url, crawled.original[0] if crawled.original else document.url}
    # One address on many rows is that of a site, not of an article.
    return _among(_IMPORTED, [form for url in urls for form in spellings(url)]).count((corpus,)) == 1
