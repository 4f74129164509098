"""How much work the jobs of a corpus have done, and how fast."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.utils import timezone

from newsglass.store.corpus import Corpus
from newsglass.store.records.models import Job


@dataclass
class Day:
    day: date
    done: int = 0
    failed: int = 0
    # Rows read by imports, and documents that analyses took in for the first time.
    imported: int = 0
    analysed: int = 0
    seconds_analysing: float = 0


def by_day(corpus: Corpus, days: int) -> list[Day]:
    first = timezone.localdate() - timedelta(days=days - 1)
    found = {day: Day(day) for day in (first + timedelta(days=later) for later in range(days))}
    since = timezone.make_aware(datetime.combine(first, time()))
    jobs = Job.objects.filter(corpus=corpus.name, finished__gte=since)
    for kind, state, documents, start, end in jobs.values_list("kind", "state", "documents", "started", "finished"):
        if not (end and (day := found.get(timezone.localdate(end)))):
            continue
        day.done += state == Job.State.DONE
        day.failed += state == Job.State.FAILED
        if documents and kind == "import":
            day.imported += documents
        elif documents and start:
            day.analysed += documents
            day.seconds_analysing += (end - start).total_seconds()
    return list(found.values())
