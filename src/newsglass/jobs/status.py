"""How much a corpus holds, how much of that awaits analysis, and what is being done about it."""

from dataclasses import dataclass

from newsglass.jobs.queue import JobReport, Jobs
from newsglass.pipeline.crawling.control import CrawlStatus, crawl_status
from newsglass.store.columns.manifest import read_manifest
from newsglass.store.corpus import Corpus
from newsglass.store.records.aside import count_aside
from newsglass.store.records.deleting import count_condemned
from newsglass.store.records.reading import count_documents, count_revised, count_sources
from newsglass.store.records.topics import count_topics

_JOBS_SHOWN = 5


@dataclass(frozen=True)
class Status:
    documents: int
    # Documents that searches and reports do not include yet, or only as they were before an update or a deletion.
    pending: int
    # Documents that broke a step. They are not pending.
    set_aside: int
    sources: int
    topics: int
    crawl: CrawlStatus
    # The newest few.
    jobs: tuple[JobReport, ...]


def status(corpus: Corpus) -> Status:
    manifest = read_manifest(corpus.folder)
    documents = count_documents(corpus.id)
    jobs = tuple(Jobs(corpus).recent(_JOBS_SHOWN))
    pending = documents - manifest.documents + count_revised(corpus.id, (segment.id for segment in manifest.segments))
    pending = max(pending - count_aside(corpus.id, left_out=True), count_condemned(corpus.id))
    topics = count_topics(manifest.models)
    return Status(
        documents, pending, count_aside(corpus.id), count_sources(corpus.id), topics, crawl_status(corpus), jobs
    )
