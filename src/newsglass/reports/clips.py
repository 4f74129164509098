"""Stars, notes and picks for the digest. Get them as `Workspace.clips`."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from newsglass.errors import InputError
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.owning import Asker
from newsglass.store.records.reading import known_document

MAX_NOTE = 5000
_KINDS = {"all": Q(), "starred": Q(starred=True), "noted": ~Q(note=""), "picked": Q(picked__isnull=False)}
_EMPTY = {"starred": False, "note": "", "picked": None}


@dataclass(frozen=True)
class Clip:
    document: int
    starred: bool = False
    note: str = ""
    # When it was picked for the digest.
    picked: datetime | None = None


@dataclass(frozen=True)
class Clips:
    """The asker's own. Nobody else sees them, except through a report that the asker shares."""

    corpus: Corpus
    asker: Asker

    def all(self, kind: str = "all") -> list[Clip]:
        """The latest first: "all", or those that are "starred", "noted" or "picked"."""
        if kind not in _KINDS:
            raise InputError(f"There are no clips of the kind {kind!r}. Choose from {', '.join(_KINDS)}.")
        return _read(self._own.filter(_KINDS[kind]))

    def of(self, documents: Iterable[int]) -> dict[int, Clip]:
        """A document that was never clipped has an empty clip."""
        empty = {document: Clip(document) for document in documents}
        return empty | {clip.document: clip for clip in _read(self._own.filter(document_id__in=list(empty)))}

    @transaction.atomic
    def set(
        self, document: int, *, starred: bool | None = None, note: str | None = None, picked: bool | None = None
    ) -> Clip:
        """What is not given stays as it is. A blank note removes the note."""
        known_document(self.corpus.id, document)
        record, _ = self._own.get_or_create(corpus_id=self.corpus.id, owner_id=self.asker.id, document_id=document)
        if starred is not None:
            record.starred = starred
        if note is not None:
            record.note = "\n".join(note.replace("\0", "").strip().splitlines())
            if len(record.note) > MAX_NOTE:
                raise InputError(f"A note has at most {MAX_NOTE:,} characters.")
        if picked is not None:
            record.picked = timezone.now() if picked else None
        record.save()
        self._own.filter(id=record.pk, **_EMPTY).delete()
        return Clip(document, record.starred, record.note, record.picked)

    @transaction.atomic
    def clear_picks(self) -> int:
        """Stars and notes stay. Returns the number of picks."""
        cleared = self._own.filter(_KINDS["picked"]).update(picked=None)
        self._own.filter(**_EMPTY).delete()
        return cleared

    @property
    def _own(self) -> QuerySet[models.Clip]:
        return models.Clip.objects.filter(corpus_id=self.corpus.id, owner=self.asker.user)


def _read(records: QuerySet[models.Clip]) -> list[Clip]:
    return [Clip(*row) for row in records.order_by("-id").values_list("document_id", "starred", "note", "picked")]
