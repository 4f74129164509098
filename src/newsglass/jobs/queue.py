"""Asks for background work in a corpus, and says how its jobs went."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from newsglass.errors import NotFoundError
from newsglass.jobs.tracking import finish, settle_abandoned
from newsglass.pipeline.request import Request
from newsglass.store.corpus import Corpus
from newsglass.store.records.models import Job
from newsglass.store.uploads import Uploads


@dataclass(frozen=True)
class JobReport:
    id: int
    kind: str
    # queued, running, done, failed or cancelled
    state: str
    stage: str
    progress: float
    summary: str
    error: str
    created: datetime
    finished: datetime | None


@dataclass(frozen=True)
class Jobs:
    corpus: Corpus

    def submit_import(self, upload: str, **options: Any) -> int:
        """Import an upload with the options of `import_files`. An analysis follows."""
        Uploads(self.corpus.home).path(upload)
        return self.submit("import", {"upload": upload, "options": options})

    def submit_places(self, upload: str) -> int:
        """Load an upload as `load_places` does."""
        Uploads(self.corpus.home).path(upload)
        return self.submit("places", {"upload": upload})

    def submit_unloading(self, name: str) -> int:
        """Do what `unload_places` does."""
        return self.submit("places", {"unload": name})

    def submit_analysis(self, topics: int | None = None, seed: int | None = None, retrain: bool = False) -> int:
        return self.submit("analyze", Request(topics, seed, retrain).stored())

    def recent(self, limit: int = 50) -> list[JobReport]:
        """Newest first."""
        self.corpus.home.ensure_open()
        settle_abandoned(self.corpus.home)
        newest = Job.objects.filter(corpus=self.corpus.name).order_by("-id")[:limit]
        return [JobReport(*row) for row in newest.values_list(*(field.name for field in fields(JobReport)))]

    def cancel(self, job: int) -> None:
        """What the job has stored so far stays."""
        self.corpus.home.ensure_open()
        found = Job.objects.filter(corpus=self.corpus.name, id=job)
        if not found.update(cancel_requested=True):
            raise NotFoundError(f"There is no job {job} in this corpus.")
        if found.filter(state=Job.State.QUEUED).exists():
            finish(job, Job.State.CANCELLED)

    def submit(self, kind: str, request: dict[str, Any]) -> int:
        """A request that is already waiting, as after a double click, is not queued twice."""
        self.corpus.home.ensure_open()
        unfinished = Job.objects.filter(corpus=self.corpus.name, kind=kind, state=Job.State.QUEUED)
        same = next((job for job in unfinished if job.request == request), None)
        return (same or Job.objects.create(corpus=self.corpus.name, kind=kind, request=request)).id
