"""Deletes documents or a source from every store, now or as a job, and keeps a corpus's retention period."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from operator import index
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from newsglass.errors import InputError
from newsglass.jobs.queue import DELETION, RETENTION, Jobs
from newsglass.jobs.schedules import Schedules
from newsglass.jobs.tracking import run_here
from newsglass.pipeline import deletion
from newsglass.pipeline.following import find_source
from newsglass.pipeline.progress import Progress
from newsglass.reports.filters import several
from newsglass.reports.stored_selections import selected_rows
from newsglass.reports.wording import counted
from newsglass.store.corpus import Corpus
from newsglass.store.records import deleting, models
from newsglass.store.records.tombstones import forget_tombstones

if TYPE_CHECKING:
    from newsglass.reports.selection import Selection

_MOST_DAYS = 36_500


@dataclass(frozen=True)
class Deleted:
    documents: int

    def __str__(self) -> str:
        return f"Deleted {counted(self.documents, 'document')}"


@dataclass(frozen=True)
class Deleter:
    """Get it as `Workspace.delete`. With `later`, a server does the work as a job, whose id is returned."""

    corpus: Corpus

    def documents(
        self, which: "Selection | Iterable[int] | int", later: bool = False, progress: Progress | None = None
    ) -> Deleted | int:
        """Those that a selection holds now, or those with these ids."""
        ids = which.ids() if hasattr(which, "ids") else list(several(which, index))
        return self._run({"documents": ids}, later, progress)

    def source(self, name: str, later: bool = False, progress: Progress | None = None) -> Deleted | int:
        """With all its documents, its groups and the addresses that are followed for it."""
        return self._run({"source": find_source(self.corpus, name)}, later, progress)

    def expired(self, progress: Progress | None = None) -> Deleted | int:
        """What is past the retention period. A server does this every day."""
        if self.retention is None:
            raise InputError("This corpus has no retention period. Set one with `newsglass delete retention DAYS`.")
        return self._run({"expired": True}, False, progress)

    @property
    def retention(self) -> int | None:
        """For how many days documents are kept."""
        schedule = models.Schedule.objects.filter(corpus_id=self.corpus.id, kind=RETENTION).first()
        return int(schedule.request["days"]) if schedule else None

    def retain(self, days: int | None) -> None:
        """None keeps documents for ever. After a change, a day passes before anything is deleted."""
        if days is not None:
            _cutoff(days)
        if days != self.retention:
            Schedules(self.corpus).remove(RETENTION)
        if days is not None:
            Schedules(self.corpus).set(RETENTION, "daily", {"days": days})

    def count_older(self, days: int) -> int:
        return deleting.older_than(self.corpus.id, _cutoff(days)).count()

    def count_source(self, name: str) -> int:
        return deleting.of_source(find_source(self.corpus, name)).count()

    def forget_addresses(self) -> int:
        """Let crawlers fetch deleted documents again."""
        return forget_tombstones(self.corpus.id)

    def _run(self, request: dict[str, Any], later: bool, progress: Progress | None) -> Deleted | int:
        if later:
            return Jobs(self.corpus).submit(DELETION, request)
        return run_here(self.corpus, DELETION, partial(delete, self.corpus, request), progress)


def delete(corpus: Corpus, request: Any, progress: Progress) -> Deleted:
    def chosen() -> list[int]:
        if "source" in request:
            return list(deleting.of_source(request["source"]).values_list("id", flat=True))
        if "documents" in request:
            return list(request["documents"])
        days = Deleter(corpus).retention
        # The period may have been changed since the job was queued.
        if not days or days != request.get("days", days):
            return []
        return list(deleting.older_than(corpus.id, _cutoff(days)).values_list("id", flat=True))

    return Deleted(deletion.delete(corpus, chosen, request.get("source"), progress, selected_rows) if corpus.id else 0)


def _cutoff(days: int) -> datetime:
    if not 1 <= days <= _MOST_DAYS:
        raise InputError(f"A retention period is from 1 to {_MOST_DAYS:,} days.")
    return timezone.localtime() - timedelta(days=days)
