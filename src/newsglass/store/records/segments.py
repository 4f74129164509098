"""Shares documents out among segments, the units of analysis."""

import math
from collections.abc import Mapping

import numpy as np
from django.db import transaction
from django.db.models import QuerySet, Sum
from numpy.typing import NDArray

from newsglass.store.records import models

MAX_DOCUMENTS = 20_000
MAX_CHARACTERS = 20_000_000
# Less text than this is analysed sooner than a worker process starts and loads its models.
SHARED_FROM_CHARACTERS = 4_000_000
# Merging analyses the merged documents again, so this bounds what a single new document can cost.
MAX_MERGED = 5_000
# Every analysis opens every segment, so the many that a growing corpus is left with are made into full ones.
COMPACTED_FROM = 16


def claim_documents(
    corpus: int, workers: int, known_languages: Mapping[str, int], compact: bool = False
) -> list[models.Segment]:
    """Put every document that has no segment into one, and return all segments. One process at a time may call it.

    `compact` is for an analysis that is long in any case.
    """
    segments = models.Segment.objects.filter(corpus_id=corpus, deletion=None).order_by("id")
    left_out = models.SetAside.objects.filter(left_out=True).values("document_id")
    # Asking for the corpus as well would make SQLite walk the corpus's index and read every row of it.
    free = models.Document.objects.filter(segment=None).exclude(id__in=left_out)
    dissolve(list(set(models.Revision.objects.filter(corpus_id=corpus).values_list("segment", flat=True))))
    dissolve(merged := _scattered(segments) if compact else [])
    if waiting := sum(owner == corpus for owner in free.values_list("corpus_id", flat=True).iterator()):
        dissolve(merged := merged or _small_segments(dict(segments.values_list("id", "size")), waiting))
        found = free.order_by("id").values_list("corpus_id", "id", "characters").iterator()
        rows = np.fromiter((row[1:] for row in found if row[0] == corpus), dtype=(np.int64, 2))
        # Shared among workers, the merged segments would be as many as before.
        for ids in split_evenly(rows[:, 0], rows[:, 1], 1 if merged else workers):
            # A transaction for each, so that other writers never wait for a whole large import to be shared out.
            with transaction.atomic():
                segment = segments.create(corpus_id=corpus, size=len(ids), known_languages=dict(known_languages))
                models.Document.objects.filter(id__in=ids.tolist()).update(segment=segment)
    return list(segments)


def members(segment: int) -> list[int]:
    return list(models.Document.objects.filter(segment_id=segment).order_by("id").values_list("id", flat=True))


@transaction.atomic
def halve(segment: int) -> list[models.Segment]:
    """Two new segments take its place."""
    whole, ids, halves = models.Segment.objects.get(id=segment), members(segment), []
    for part in filter(None, (ids[: len(ids) // 2], ids[len(ids) // 2 :])):
        half = models.Segment.objects.create(corpus=whole.corpus, size=len(part), known_languages=whole.known_languages)
        models.Document.objects.filter(segment=whole, id__range=(part[0], part[-1])).update(segment=half)
        halves.append(half)
    whole.delete()
    return halves


def is_revised(document: int) -> bool:
    return models.Revision.objects.filter(document_id=document).exists()


def forget_revisions(corpus: int) -> None:
    """Once an analysis is published, drop the revisions that it took in."""
    models.Revision.objects.filter(corpus_id=corpus).exclude(segment__in=models.Segment.objects.values("id")).delete()


def known_languages(segment: int) -> dict[str, int]:
    return dict(models.Segment.objects.get(id=segment).known_languages)


def split_evenly(ids: NDArray[np.int64], characters: NDArray[np.int64], workers: int) -> list[NDArray[np.int64]]:
    """Runs of about equal work, within the limits of a segment, and as many as keeps all workers busy."""
    work = np.cumsum(np.maximum(characters, MAX_CHARACTERS // MAX_DOCUMENTS))
    count = math.ceil(work[-1] / MAX_CHARACTERS)
    sharing = min(workers, max(1, int(characters.sum()) // SHARED_FROM_CHARACTERS))
    count = math.ceil(count / sharing) * sharing
    cuts = np.searchsorted(work, work[-1] * np.arange(1, count) / count, side="right")
    return [run for run in np.split(ids, cuts) if len(run)]


def _small_segments(sizes: dict[int, int], waiting: int) -> list[int]:
    """The newest segments that are no bigger than what would absorb them, so each document is merged log n times."""
    absorbed = []
    for segment, size in reversed(sizes.items()):
        if size > waiting or size + waiting > MAX_MERGED:
            break
        absorbed.append(segment)
        waiting += size
    return absorbed


def _scattered(segments: QuerySet[models.Segment]) -> list[int]:
    """Those that are less than half full, if they are many."""
    few = segments.filter(size__lt=MAX_DOCUMENTS // 2).annotate(characters=Sum("document__characters"))
    found = list(few.filter(characters__lt=MAX_CHARACTERS // 2).values_list("id", flat=True))
    return found if len(found) >= COMPACTED_FROM else []


def dissolve(segments: list[int]) -> None:
    models.Segment.objects.filter(id__in=segments, deletion=None).delete()
