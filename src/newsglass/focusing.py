"""The focused crawls of one corpus: starting and steering them, and what they have found."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from newsglass.delivery.channels import Channels
from newsglass.errors import InputError
from newsglass.pipeline.focusing import control
from newsglass.pipeline.focusing.control import TOP, Budget
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.reports.filters import several
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.leads import count_leads
from newsglass.store.records.ontologies import interest_of, stored_ontology


@dataclass(frozen=True)
class FocusedCrawl:
    id: int
    ontology: str
    starts: tuple[str, ...]
    started: datetime
    budget: Budget
    # running, paused or ended; and why it ended
    state: str
    reason: str
    seconds: float
    pages: int
    found: int
    waiting: int
    outcomes: dict[str, int]
    # The last thing that went wrong with a page.
    error: str
    channels: tuple[int, ...]

    @property
    def actions(self) -> tuple[str, ...]:
        return tuple(control.TRANSITIONS[self.state])


@dataclass(frozen=True)
class Result:
    # The document's id.
    id: int
    title: str
    url: str | None
    source: str | None
    published: str | None
    relevance: float
    concepts: tuple[str, ...]
    # It grows in the order in which results are found.
    number: int


class FocusedCrawls:
    def __init__(self, corpus: Corpus, channels: Channels) -> None:
        self._corpus, self._channels = corpus, channels

    def start(
        self,
        ontology: str | int,
        addresses: str | Iterable[str],
        channels: str | int | Iterable[str | int] = (),
        **budget: Any,
    ) -> FocusedCrawl:
        """Nothing is fetched until `run` is called, or a server takes it up.

        The options are `pages`, `minutes`, `depth`, `patience` and `threshold`. New top results go to `channels`.
        """
        stored = stored_ontology(self._corpus.id, ontology)
        interest = interest_of(stored)
        if not (interest.weights * interest.is_on).any():
            raise InputError(f"Every concept of “{stored.name}” is switched off or weighs nothing.")
        urls, told = control.start_addresses(several(addresses, str)), self._channels.ids(several(channels, str))
        return _described(control.start(stored, urls, Budget(**budget), told))

    def run(
        self, crawl: int, progress: Progress | None = None, on_top: Callable[[int, Result], None] | None = None
    ) -> FocusedCrawl:
        """Until it is paused or ends. `on_top` is told the place of each new result that enters the top ten."""
        from newsglass.reports.alerts.finds import run_and_send

        told = {result.number for result in self.results(crawl, TOP)}

        def report(stage: str, done: float) -> None:
            (progress or unwatched)(stage, done)
            for place, result in enumerate(self.results(crawl, TOP) if on_top else [], 1):
                if on_top and result.number not in told:
                    told.add(result.number)
                    on_top(place, result)

        run_and_send(self._corpus, crawl, report)
        report("Crawling", 1)
        return self.get(crawl)

    def control(self, crawl: int, action: str) -> FocusedCrawl:
        """Have it "pause", "resume" or "stop", in whichever process it runs."""
        control.control(self._corpus.id, crawl, action)
        return self.get(crawl)

    def get(self, crawl: int) -> FocusedCrawl:
        return _described(control.stored_focus(self._corpus.id, crawl))

    def all(self) -> list[FocusedCrawl]:
        """The newest first."""
        return [_described(row) for row in models.Focus.objects.filter(corpus_id=self._corpus.id).order_by("-id")]

    def results(self, crawl: int, limit: int = 20, offset: int = 0) -> list[Result]:
        """The most relevant first."""
        if not (0 <= limit < 2**31 and 0 <= offset < 2**31):
            raise InputError("The limit and the offset cannot be negative, or in the billions.")
        finds = models.Find.objects.filter(focus=control.stored_focus(self._corpus.id, crawl))
        facts = (f"document__{name}" for name in ("id", "title", "url", "source__name", "published"))
        rows = finds.order_by("-relevance", "id").values_list(*facts, "relevance", "concepts", "id")
        return [
            Result(id_, title, url, source, published, relevance, tuple(concepts), number)
            for id_, title, url, source, published, relevance, concepts, number in rows[offset : offset + limit]
        ]

    def remove(self, crawl: int) -> None:
        """Its documents stay in the corpus."""
        control.stored_focus(self._corpus.id, crawl).delete()


def _described(row: models.Focus) -> FocusedCrawl:
    return FocusedCrawl(
        id=row.id,
        ontology=models.Ontology.objects.values_list("name", flat=True).get(id=row.ontology_id),
        starts=tuple(row.starts),
        started=row.started,
        budget=Budget(row.max_pages, round(row.max_seconds / 60, 6), row.max_depth, row.patience, row.threshold),
        state=row.state,
        reason=row.reason,
        seconds=round(row.seconds, 1),
        pages=control.fetched(row.outcomes),
        found=models.Find.objects.filter(focus=row).count(),
        waiting=count_leads(row.id),
        outcomes=row.outcomes,
        error=row.error,
        channels=tuple(row.channels.order_by("id").values_list("id", flat=True)),
    )
