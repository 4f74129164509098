"""Tells administrators that a job has failed. Get it as `Workspace.failures`."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from django.db import transaction
from django.utils import timezone

from newsglass.delivery.channels import Channels
from newsglass.delivery.message import Message
from newsglass.delivery.outbox import enqueue, in_their_languages
from newsglass.errors import InputError
from newsglass.reports.translating import translated
from newsglass.store.accounts.roles import Permission
from newsglass.store.columns.files import digest
from newsglass.store.home import Home
from newsglass.store.presence import web_address
from newsglass.store.records.models import Channel, Job
from newsglass.store.records.owning import Asker


@dataclass(frozen=True)
class Failure:
    job: int
    corpus: str
    kind: str
    error: str


@dataclass(frozen=True)
class Failures:
    """Those of the whole home."""

    home: Home
    asker: Asker

    def unseen(self) -> list[Failure]:
        """Newest first."""
        self.home.ensure_open()
        jobs = Job.objects.filter(state=Job.State.FAILED, unseen=True).order_by("-id")
        return [Failure(*row) for row in jobs.values_list("id", "corpus", "kind", "error")]

    def dismiss(self, newest: int) -> None:
        """Up to this job, so that a failure since the page was drawn is still shown."""
        self._check()
        Job.objects.filter(state=Job.State.FAILED, id__lte=newest).update(unseen=False)

    def channels(self) -> list[int]:
        self.home.ensure_open()
        return list(Channel.objects.filter(self.asker.sees, hears_failures=True).values_list("id", flat=True))

    @transaction.atomic
    def send_to(self, channels: Iterable[str | int]) -> None:
        """Other administrators' private channels stay as they are."""
        self._check()
        chosen = Channels(self.home, self.asker).ids(channels)
        Channel.objects.filter(self.asker.sees).update(hears_failures=False)
        Channel.objects.filter(id__in=chosen).update(hears_failures=True)

    def _check(self) -> None:
        self.home.ensure_open()
        if not self.asker.can(Permission.MANAGE_CHANNELS):
            raise InputError("Only an administrator decides who hears of failures.")


def announce(home: Home, job: Job) -> None:
    """Call it in the transaction that stores the failure. The same failure is sent once a day."""
    Job.objects.filter(id=job.id).update(unseen=True)
    listening = Channel.objects.filter(hears_failures=True).select_related("owner")
    channels = [channel.id for channel in listening if channel.shared or _administers(channel)]
    for readers, message in in_their_languages(channels, lambda: _notice(home, job)):
        enqueue(readers, message, f"failure-{timezone.localdate()}-{digest(job.corpus, job.kind, job.error)}")


def _notice(home: Home, job: Job) -> Message:
    link = f"{web_address(home.path, home.settings)}/jobs/{job.id}?{urlencode({'corpus': job.corpus})}"
    data = {"kind": "job_failed", "job": job.id, "job_kind": job.kind, "corpus": job.corpus, "error": job.error}
    title = translated(f"Job {job.id} ({job.kind}) failed in {job.corpus}")
    return Message(title, f"{translated(job.error)}\n\n{link}", data=data | {"link": link})


def _administers(channel: Channel) -> bool:
    return channel.owner is None or (channel.owner.is_active and channel.owner.can(Permission.MANAGE_CHANNELS))
