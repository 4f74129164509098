"""The state of a home for Prometheus. It is read from the records, so it takes in the work of every process."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Max, Q
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from newsglass.errors import NewsglassError
from newsglass.jobs.status import status
from newsglass.store.corpus import list_corpora
from newsglass.store.home import Home
from newsglass.store.records.models import Delivery, Job


@dataclass(eq=False)
class HomeMetrics(Collector):
    home: Home

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from self._corpora()
        yield from _jobs()
        messages = _gauge("outbox_messages", "Messages that wait, or were given up on.", "state")
        for state in (Delivery.State.WAITING, Delivery.State.FAILED):
            messages.add_metric([state.value], Delivery.objects.filter(state=state).count())
        yield messages

    def _corpora(self) -> Iterator[GaugeMetricFamily]:
        documents = _gauge("documents", "Documents stored.", "corpus")
        pending = _gauge("documents_pending", "Documents that await analysis.", "corpus")
        aside = _gauge("documents_set_aside", "Documents that broke a step.", "corpus")
        links = _gauge("links_due", "Links that wait to be crawled.", "corpus")
        for corpus in list_corpora(self.home):
            # A damaged corpus shows as a failed analysis, and must not hide the others.
            with suppress(NewsglassError):
                found = status(corpus)
                documents.add_metric([corpus.name], found.documents)
                pending.add_metric([corpus.name], found.pending)
                aside.add_metric([corpus.name], found.set_aside)
                links.add_metric([corpus.name], found.crawl.waiting)
        yield from (documents, pending, aside, links)


def _jobs() -> Iterator[GaugeMetricFamily]:
    jobs = _gauge("jobs", "Jobs that are unfinished, or finished within 24 hours.", "corpus", "kind", "state")
    recent = Job.objects.filter(Q(finished=None) | Q(finished__gt=timezone.now() - timedelta(days=1)))
    for *labels, count in recent.values_list("corpus", "kind", "state").annotate(Count("id")):
        jobs.add_metric(labels, count)
    when = _gauge("job_last_success_timestamp_seconds", "When such a job was last done.", "corpus", "kind")
    took = _gauge("job_last_duration_seconds", "How long it ran.", "corpus", "kind")
    handled = _gauge("job_last_documents", "The documents that it handled.", "corpus", "kind")
    latest = Job.objects.filter(state=Job.State.DONE).values("corpus", "kind").annotate(last=Max("id"))
    for job in Job.objects.filter(id__in=[row["last"] for row in latest]).defer("request"):
        if job.started and job.finished:
            when.add_metric([job.corpus, job.kind], job.finished.timestamp())
            took.add_metric([job.corpus, job.kind], (job.finished - job.started).total_seconds())
            handled.add_metric([job.corpus, job.kind], job.documents or 0)
    yield from (jobs, when, took, handled)


def _gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"newsglass_{name}", meaning, labels=labels)
