"""Writes down what came of a focused crawl's links: relevant pages as documents, and all pages' links as leads."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from newsglass.collect.web.exchange import Response
from newsglass.collect.web.reading import Reading
from newsglass.collect.web.robots import Robots
from newsglass.pipeline.crawling.ledger import Ledger
from newsglass.pipeline.crawling.outcomes import CrawlSummary, Outcome
from newsglass.pipeline.crawling.settling import Settlement
from newsglass.pipeline.focusing.control import fetched
from newsglass.pipeline.focusing.judging import Judged
from newsglass.settings import Settings
from newsglass.store.records.articles import Crawled, find_article, store_article
from newsglass.store.records.frontier import put_back
from newsglass.store.records.leads import add_leads
from newsglass.store.records.models import Find, Focus, Link, Subscription

_MAX_ATTEMPTS = 3


@dataclass
class FocusSettlement(Settlement):
    """Its subscription is a blank that is never saved, so each article is credited to its own site."""

    focus: Focus = field(kw_only=True)
    _judged: Judged = field(init=False)

    def read(self, response: Response, reading: Reading | Judged, robots: Robots) -> None:
        if not isinstance(reading, Judged):
            super().read(response, reading, robots)
            return
        self._judged = reading
        is_relevant = reading.relevance >= self.focus.threshold
        is_kept = is_relevant or not reading.page.document
        outcome = self._store_page(response, reading.page, self._item) if is_kept else Outcome.IRRELEVANT
        self._follow(reading, is_relevant)
        self.finish(outcome)

    def finish(
        self, outcome: Outcome | None, brought_news: bool = False, retry: float | None = None, attempts: int = 0
    ) -> None:
        if retry is not None and attempts < _MAX_ATTEMPTS:
            # Its host rests meanwhile.
            put_back(self.link)
        else:
            super().finish(outcome)

    def _follow(self, judged: Judged, is_relevant: bool) -> None:
        link, focus, leads = self.link, self.focus, judged.leads
        if link.depth >= focus.max_depth:
            focus.met_depth |= bool(leads)
            return
        # A start page is the user's choice, whatever it says.
        misses = 0 if is_relevant or not link.depth else (link.misses or 0) + 1
        if misses > focus.patience:
            leads = tuple(lead for lead in leads if lead.url in judged.telling and misses == focus.patience + 1)
            focus.met_patience |= len(leads) < len(judged.leads)
        add_leads(focus, leads, link.depth + 1, misses)

    def _store(self, crawled: Crawled) -> Outcome:
        outcome = Outcome(store_article(self.link.corpus_id, crawled))
        if document := find_article(self.link.corpus_id, crawled):
            found = Find(focus=self.focus, document_id=document, relevance=self._judged.relevance)
            found.concepts = self._judged.concepts
            Find.objects.bulk_create([found], ignore_conflicts=True)
        return outcome


class FocusLedger(Ledger):
    def __init__(self, focus: int, corpus: int, settings: Settings, summary: CrawlSummary) -> None:
        super().__init__(corpus, settings, summary)
        self._focus = Focus.objects.select_for_update().exclude(state="ended").filter(id=focus).first()
        self._blank = Subscription()

    def load(self, links: Iterable[Link]) -> None:
        pass

    def settlement(self, link: Link) -> Settlement | None:
        """None if the crawl was stopped while the link was being fetched."""
        focus = self._focus
        return FocusSettlement(link, self._blank, self._settings, self._outcomes, focus=focus) if focus else None

    def pages_left(self) -> int:
        focus = self._focus
        if not focus or focus.state != "running":
            return 0
        return focus.max_pages - fetched(self._outcomes + Counter(focus.outcomes))

    def close(self) -> None:
        if (focus := self._focus) and (self._outcomes or self._blank.error):
            focus.outcomes = self._outcomes + Counter(focus.outcomes)
            focus.error = self._blank.error or focus.error
            focus.save(update_fields=["outcomes", "error", "met_depth", "met_patience"])
