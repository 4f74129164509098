"""Marks documents for deletion, and later takes them out of the records."""

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from typing import TypeVar

from django.db import transaction
from django.db.models import F, Max, Q, QuerySet, Sum

from newsglass.collect.web.urls import absolute, key_of
from newsglass.store.records import models
from newsglass.store.records.criteria import revise
from newsglass.store.records.leads import lead_key
from newsglass.store.records.models.documents import new_token
from newsglass.store.records.quotations import Quotations, empty_sent_messages
from newsglass.store.records.redacting import strings
from newsglass.store.records.subscriptions import drop_if_unused, unsubscribe
from newsglass.store.records.tombstones import bury

Value = TypeVar("Value")

_BATCH = 2_000


def of_source(source: int) -> QuerySet[models.Document]:
    return models.Document.objects.filter(source_id=source)


def older_than(corpus: int, moment: datetime) -> QuerySet[models.Document]:
    """By the day of publication, or for an undated document by when it was added."""
    is_old = Q(published__lt=moment.date().isoformat()) | Q(published=None, added__lt=moment)
    # Through the corpus's index, SQLite would read the rows in the random order of their fingerprints.
    return models.Document.objects.alias(owner=F("corpus_id") + 0).filter(is_old, owner=corpus)


@transaction.atomic
def condemn(corpus: int, ids: Sequence[int], source: int | None = None) -> int:
    """From here on any analysis finishes the deletion. Call it with the analysis lock. Returns how many there are."""
    segment, former = models.Segment.objects.create(corpus_id=corpus, size=0), set[int | None]()
    for batch in _batches(sorted(set(ids))):
        rows = models.Document.objects.filter(id__in=batch).values_list("id", "corpus_id", "segment_id")
        own = {id_: home for id_, owner, home in rows if owner == corpus}
        former.update(own.values())
        segment.size += models.Document.objects.filter(id__in=list(own)).update(segment=segment)
    if not segment.size and source is None:
        segment.delete()
        return 0
    segment.save()
    models.Deletion.objects.create(segment=segment, source=source)
    models.Segment.objects.filter(id__in=former - {None}, deletion=None).delete()
    # The lexicon and the index's dictionaries would keep their words.
    models.Corpus.objects.filter(id=corpus).update(generation=new_token())
    if source is not None:
        unsubscribe(models.Subscription.objects.filter(source_id=source))
    return int(segment.size)


def is_deleting(corpus: int) -> bool:
    return _deletions(corpus).exists()


def count_condemned(corpus: int) -> int:
    return int(_deletions(corpus).aggregate(documents=Sum("segment__size"))["documents"] or 0)


def condemned_sources(corpus: int) -> list[str]:
    return list(models.Source.objects.filter(id__in=_deletions(corpus).values("source")).values_list("name", flat=True))


def condemned_texts(corpus: int) -> Iterator[str]:
    """All that each says. Of its address only the path, since other documents may have the same host."""
    columns = "url", "external_id", "authors", "tags", "fields", "title", "body__text"
    for url, *parts in _condemned(corpus).values_list(*columns).iterator():
        yield "\n".join(strings([(url or "").split("/", 3)[3:], parts]))


def last_added(corpus: int) -> datetime | None:
    last: datetime | None = _condemned(corpus).aggregate(last=Max("added"))["last"]
    return last


def delete_condemned(corpus: int, progress: Callable[[float], None]) -> None:
    """A transaction for each batch, so that other writers wait for no more than one."""
    quotations = Quotations(corpus)
    for segment, source in list(_deletions(corpus).values_list("segment_id", "source")):
        ids = list(models.Document.objects.filter(segment_id=segment).values_list("id", flat=True))
        for done, batch in enumerate(_batches(ids)):
            progress(done * _BATCH / len(ids))
            _delete(corpus, batch, quotations)
        if source is not None:
            drop_if_unused(source)
    empty_sent_messages()


def unused_names(corpus: int, mentioned: Collection[int]) -> dict[int, str]:
    """Those that no document has, unless a user has corrected them or filters by them."""
    selections = models.SavedSelection.objects.filter(corpus_id=corpus).values_list("definition", flat=True)
    finer = models.Refinement.objects.filter(model__corpus_id=corpus).values_list("selection", flat=True)
    reports = models.Report.objects.filter(corpus_id=corpus).values_list("sections", flat=True)
    used = set(_entities_in([*selections, *finer, *reports]))
    names = models.Entity.objects.filter(corpus_id=corpus, corrected=None).values_list("id", "name")
    return {id_: name for id_, name in names.iterator() if id_ not in mentioned and str(id_) not in used}


def forget_names(corpus: int, ids: Sequence[int]) -> None:
    for batch in _batches(ids):
        with transaction.atomic():
            models.Entity.objects.filter(corpus_id=corpus, linked_to__in=batch).update(linked_to=None)
            models.Entity.objects.filter(id__in=batch, corrected=None).delete()


def end_deletions(corpus: int) -> None:
    models.Segment.objects.filter(corpus_id=corpus, deletion__isnull=False).delete()


@transaction.atomic
def _delete(corpus: int, ids: Sequence[int], quotations: Quotations) -> None:
    _forget_addresses(corpus, ids)
    quotations.forget(ids)
    for criterion in set(models.Label.objects.filter(document_id__in=ids).values_list("criterion_id", flat=True)):
        revise(criterion)
    models.Document.objects.filter(id__in=ids).only("id").delete()


def _forget_addresses(corpus: int, ids: Sequence[int]) -> None:
    """A link holds the address, and the title and text that its feed gave."""
    keys = {bytes(key) for key in models.Alias.objects.filter(document_id__in=ids).values_list("key", flat=True)}
    urls = models.Document.objects.filter(id__in=ids).values_list("url", flat=True)
    keys |= {key_of(address) for url in urls if url and (address := absolute(url))}
    bury(corpus, keys)
    crawls = models.Focus.objects.filter(corpus_id=corpus).exclude(state="ended").values_list("id", flat=True)
    for batch in _batches([*keys, *(lead_key(crawl, key) for crawl in crawls for key in keys)]):
        links = models.Link.objects.filter(corpus_id=corpus, key__in=batch)
        links.filter(role=models.Link.Role.PAGE, interval=None).delete()


def _entities_in(stored: object) -> Iterator[str]:
    """The values of every filter or option `entity` in some JSON."""
    if isinstance(stored, dict):
        named = stored.get("entity", [])
        yield from map(str, named if isinstance(named, list) else [named])
        stored = list(stored.values())
    if isinstance(stored, list):
        for part in stored:
            yield from _entities_in(part)


def _deletions(corpus: int) -> QuerySet[models.Deletion]:
    return models.Deletion.objects.filter(segment__corpus_id=corpus)


def _condemned(corpus: int) -> QuerySet[models.Document]:
    return models.Document.objects.filter(segment_id__in=list(_deletions(corpus).values_list("segment_id", flat=True)))


def _batches(values: Sequence[Value]) -> Iterator[Sequence[Value]]:
    return (values[start : start + _BATCH] for start in range(0, len(values), _BATCH))
