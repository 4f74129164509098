"""The facade that the command line, the web app and Python programs all call."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from newsglass.jobs.queue import Jobs
from newsglass.jobs.schedules import Schedules
from newsglass.jobs.status import Status, status
from newsglass.jobs.tracking import run_here, settle_abandoned
from newsglass.pipeline.crawling.control import CrawlStatus, control, crawl_status
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.pipeline.request import Request, TopicCount
from newsglass.reports.filters import Filters, Given, Moment, Names, read_bound, read_filters, read_id, several
from newsglass.store.corpus import Corpus, list_corpora
from newsglass.store.home import Home
from newsglass.store.records.owning import Asker
from newsglass.store.records.ratings import expert_name
from newsglass.store.records.topics import Topic, rename_topic
from newsglass.store.uploads import Uploads

# The methods import what is heavy when they need it, so that each command pays only for its own work.
if TYPE_CHECKING:
    import polars as pl

    from newsglass.classifiers import Classifiers
    from newsglass.collect.files.reader import Preview
    from newsglass.criteria import Criteria
    from newsglass.delivery.channels import Channels
    from newsglass.focusing import FocusedCrawls
    from newsglass.jobs.deleting import Deleter
    from newsglass.jobs.failures import Failures
    from newsglass.ontologies import Ontologies
    from newsglass.ontology.concepts import Ontology
    from newsglass.pages.page import ParsedPage
    from newsglass.pipeline.analysis import AnalysisSummary
    from newsglass.pipeline.crawling.outcomes import CrawlSummary
    from newsglass.pipeline.crawling.preview import SourcePreview
    from newsglass.pipeline.following import FollowSummary
    from newsglass.pipeline.gazetteers import LoadSummary
    from newsglass.pipeline.importing import ImportSummary
    from newsglass.policies.policy import Policy
    from newsglass.reporting import Reports
    from newsglass.reports.alerts.desk import Alerts
    from newsglass.reports.clips import Clips
    from newsglass.reports.entity_editing import Entities
    from newsglass.reports.hits import Hit
    from newsglass.reports.mentions import Mention
    from newsglass.reports.place_corrections import Places
    from newsglass.reports.saved_selections import SavedSelections
    from newsglass.reports.scope import Scope
    from newsglass.reports.selection import Selection
    from newsglass.reports.sources import SourceReport
    from newsglass.reports.spread import Copies
    from newsglass.store.accounts.team import Team
    from newsglass.topic_models import TopicModels

File = str | os.PathLike[str]


class Workspace:
    """One corpus of one home. Get it from `newsglass.open`."""

    def __init__(self, home: Home, corpus: str, expert: str | None = None) -> None:
        self.expert = expert
        self._home = home
        self._corpus = Corpus(home, corpus)
        self.home = home.path
        self.corpus = corpus
        self.settings = home.settings
        self.jobs = Jobs(self._corpus)
        self.uploads = Uploads(home)

    def __repr__(self) -> str:
        return f"<Workspace {self.corpus!r} in {self.home}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the home, with all its corpora, so that another can be opened."""
        self._home.close()

    def corpora(self) -> list[str]:
        return [corpus.name for corpus in list_corpora(self._home)]

    def switch(self, corpus: str) -> Workspace:
        """Another corpus of the same home. The first import into it creates it."""
        return Workspace(self._home, corpus, self.expert)

    def as_expert(self, name: str | None) -> Workspace:
        """The same corpus for someone who rates in this name, and sees only the ratings that they may."""
        return Workspace(self._home, self.corpus, None if name is None else expert_name(name))

    @property
    def criteria(self) -> Criteria:
        from newsglass.criteria import Criteria

        return Criteria(self._scope)

    @property
    def ontologies(self) -> Ontologies:
        """The stored ontologies, which `select` takes by name. It also takes a file as a `pathlib.Path`."""
        from newsglass.ontologies import Ontologies

        return Ontologies(self._corpus)

    @property
    def classifiers(self) -> Classifiers:
        """Train classifiers, classify texts and pages, and label the corpus."""
        from newsglass.classifiers import Classifiers

        return Classifiers(self._corpus)

    @property
    def focus(self) -> FocusedCrawls:
        """Crawl across sites for what an ontology describes."""
        from newsglass.focusing import FocusedCrawls

        return FocusedCrawls(self._corpus, self.channels)

    @property
    def users(self) -> Team:
        """The home's accounts, and the audit log."""
        from newsglass.store.accounts.team import Team

        self._home.ensure_open()
        return Team()

    @property
    def delete(self) -> Deleter:
        """Delete documents or a source from every store, and set the retention period."""
        from newsglass.jobs.deleting import Deleter

        return Deleter(self._corpus)

    def remove(self) -> int:
        """Delete this corpus for good, with all that it holds. Returns the number of its documents."""
        from newsglass.pipeline.removing import remove_corpus

        settle_abandoned(self._home)
        return remove_corpus(self._corpus)

    def status(self) -> Status:
        return status(self._corpus)

    def import_files(
        self, *paths: File | Iterable[File], progress: Progress | None = None, **options: Any
    ) -> ImportSummary:
        """Add the documents in files and folders.

        The options are `columns` (role → column), `encoding`, `day_first`, and a `source` and `language` for
        documents that name none.
        """
        from newsglass.pipeline.importing import import_files, read_options

        files = [Path(path).expanduser() for given in paths for path in several(given, os.fspath)]
        work = partial(import_files, self._corpus, files, read_options(self.settings, **options))
        return run_here(self._corpus, "import", work, progress)

    def import_sample(self, progress: Progress | None = None) -> ImportSummary:
        """Add the sample corpus, which is downloaded the first time."""
        from newsglass.collect.sample import fetch_sample

        (progress or unwatched)("Fetching the sample", 0)
        return self.import_files(fetch_sample(self.home / "sample"), progress=progress)

    def preview(self, path: File, **options: Any) -> Preview:
        """How `import_files` would read a file."""
        from newsglass.collect.files.reader import preview
        from newsglass.pipeline.importing import read_options

        return preview(Path(path).expanduser(), read_options(self.settings, **options))

    def follow(
        self,
        *inputs: File,
        name: str | None = None,
        group: Names = None,
        include: Names = None,
        exclude: Names = None,
        since: Moment = None,
    ) -> FollowSummary:
        """Follow sites, feeds and sitemaps, given as addresses or in OPML files and tables. Nothing is fetched yet."""
        from newsglass.collect.web.lists import Listed
        from newsglass.pipeline.following import follow

        day = str(read_bound(since, self.settings.time_zone, last=False) or "")
        common = Listed("", "", name or "", several(group, str), several(include, str), several(exclude, str), day)
        return follow(self._corpus, inputs, common)

    def preview_source(self, url: str, include: Names = None, exclude: Names = None) -> SourcePreview:
        """The feeds, the sitemaps and the first articles that following an address would find."""
        from newsglass.collect.web.rules import Patterns
        from newsglass.collect.web.urls import read_address
        from newsglass.pipeline.crawling.preview import preview_source

        return preview_source(self._corpus, read_address(url), Patterns(several(include, str), several(exclude, str)))

    def unfollow(self, *sources: str | int) -> int:
        """Stop following addresses, given by id, address or the source's name. The documents stay."""
        from newsglass.pipeline.following import unfollow

        return unfollow(self._corpus, sources)

    def sources(self) -> list[SourceReport]:
        from newsglass.reports.sources import list_sources

        return list_sources(self._corpus)

    def group_source(self, source: str, groups: Names) -> None:
        """Set all the groups of a source, followed or imported."""
        from newsglass.pipeline.following import group_source

        group_source(self._corpus, source, several(groups, str))

    def crawl(self, progress: Progress | None = None) -> CrawlSummary:
        """Poll every followed source once and fetch what is new."""
        from newsglass.pipeline.crawling.runs import crawl_now

        return crawl_now(self._corpus, progress or unwatched)

    def reextract(self, progress: Progress | None = None) -> int:
        """Extract the crawled articles again from their kept HTML. Returns how many have changed."""
        from newsglass.pipeline.crawling.reextracting import reextract

        return reextract(self._corpus, progress or unwatched)

    def parse_page(self, url: str | None = None, html: str | bytes | None = None, render: bool = False) -> ParsedPage:
        """The blocks and the article of `html`, or else of the page at `url`. Nothing is stored."""
        from newsglass.collect.extracting import page_from, page_from_web

        if html is None:
            return page_from_web(url or "", self.settings, render)
        return page_from(html, self.settings, url, render)

    def annotate(
        self, texts: Sequence[str], language: str | None = None, only: str | None = None
    ) -> list[dict[str, Any]]:
        """The rows of `newsglass annotate`, with this home's models and gazetteer. Nothing is stored."""
        from newsglass.pipeline.annotating import annotate_given

        return annotate_given(texts, language, only, self.settings, self.home)

    def kept_page(self, document_id: int) -> ParsedPage:
        """The blocks and the article of the page that a crawled document came from."""
        from newsglass.pipeline.crawling.inspecting import kept_page

        return kept_page(self._corpus, document_id)

    def crawl_status(self) -> CrawlStatus:
        return crawl_status(self._corpus)

    def control_crawl(self, action: str) -> CrawlStatus:
        """Have the corpus's crawlers, in any process, "start", "pause", "resume" or "stop"."""
        control(self._corpus, action)
        return self.crawl_status()

    def analyze(
        self,
        topics: TopicCount = None,
        seed: int | None = None,
        retrain: bool = False,
        progress: Progress | None = None,
        here: bool = False,
    ) -> AnalysisSummary:
        """Bring the index, the topics and the columns up to date. `topics` and `seed` are remembered.

        With Airflow its workers do it, unless `here`.
        """
        from newsglass.jobs.analysing import analyze_as_job

        return analyze_as_job(self._corpus, Request(topics, seed, retrain), progress, here)

    def select(
        self,
        query: str | None = "",
        *,
        ontology: File | None = None,
        saved: str | int | None = None,
        **given: Unpack[Given],
    ) -> Selection:
        """The documents that match the query and every filter. A filter takes one value or several.

        `saved` is the name or id of one saved selection to stay within.
        """
        from newsglass.reports.saved_selections import saved_scope
        from newsglass.reports.selection import Selection

        filters = read_filters(query or "", self._ontology(ontology), self.settings.time_zone, **given)
        if saved:
            return Selection(saved_scope(self._scope().snapshot, self.selections.record(saved), self.expert, filters))
        return Selection(self._scope(filters))

    @property
    def selections(self) -> SavedSelections:
        """The saved selections. After `as_expert` they are that user's own and the shared ones."""
        from newsglass.reports.saved_selections import SavedSelections

        return SavedSelections(self._corpus, Asker(self.expert))

    @property
    def alerts(self) -> Alerts:
        """Alert rules, what they have raised, and what one would have raised in the past."""
        from newsglass.reports.alerts.desk import Alerts

        return Alerts(self._corpus, Asker(self.expert))

    @property
    def clips(self) -> Clips:
        """Stars, notes and picks for the digest. After `as_expert` they are that user's."""
        from newsglass.reports.clips import Clips

        return Clips(self._corpus, Asker(self.expert))

    @property
    def reports(self) -> Reports:
        """Compose, write, send and schedule reports. After `as_expert` they are as that user may see them."""
        from newsglass.reporting import Reports

        return Reports(self._corpus, Asker(self.expert))

    def hits(self, documents: Iterable[int]) -> list[Hit]:
        """These documents as search results, in the order given."""
        from newsglass.reports.hits import as_hits

        return as_hits(self._scope().snapshot, [(document, None) for document in documents])

    @property
    def channels(self) -> Channels:
        """Where alerts and reports are sent: e-mail, Telegram, Slack and webhooks. All corpora share them."""
        from newsglass.delivery.channels import Channels

        return Channels(self._home, Asker(self.expert))

    @property
    def policy(self) -> Policy:
        """Which groups of users may open which web pages."""
        from newsglass.policies.policy import Policy

        return Policy(self._corpus)

    def document(self, document: int) -> dict[str, Any]:
        """One document, as it is exported."""
        from newsglass.reports.criteria.scoring import with_scores
        from newsglass.reports.documents import analysed_document

        scope = self._scope()
        return next(with_scores(scope, [[analysed_document(scope.snapshot, document)]]))[0]

    def documents(self, documents: Iterable[int]) -> list[dict[str, Any]]:
        """Those of these documents that exist, in the order given."""
        from newsglass.reports.criteria.scoring import with_scores
        from newsglass.reports.documents import analysed_documents

        scope = self._scope()
        batches = with_scores(scope, analysed_documents(scope.snapshot, list(documents)))
        return [document for batch in batches for document in batch]

    def story(self, story: int) -> dict[str, Any]:
        """One story, with the columns of `Selection.stories`."""
        return self.select(story=read_id(story)).stories(least=1).row(0, named=True)

    def counterparts(self, story: int) -> pl.DataFrame:
        """The same event's stories in other languages, each with its `similarity`. It takes embeddings to find any."""
        from newsglass.reports.counterparts import counterparts

        scope = self._scope(Filters(story=(read_id(story),)))
        return counterparts(scope.snapshot, scope.filters.story[0])

    def copies(self, document: int, limit: int = 20) -> Copies:
        """A document with its original and its reprints, earliest first; empty if it has neither."""
        from newsglass.reports.spread import copies_of

        return copies_of(self._scope().snapshot, document, limit)

    def mentions(self, document: int) -> list[Mention]:
        """Where a document's title and text name people, organisations and places."""
        from newsglass.reports.documents import listed_document
        from newsglass.reports.mentions import mentions_in

        snapshot = self._scope().snapshot
        return mentions_in(snapshot, listed_document(snapshot, document))

    @property
    def entities(self) -> Entities:
        """Look up, merge, split, rename and hide entities, and give them aliases."""
        from newsglass.reports.entity_editing import Entities

        return Entities(self._corpus)

    @property
    def places(self) -> Places:
        """Look places up and correct them."""
        from newsglass.reports.place_corrections import Places

        return Places(self._corpus)

    def load_places(self, file: File, encoding: str | None = None, progress: Progress | None = None) -> LoadSummary:
        """Add a GeoNames dump or a table of places to the home's gazetteer, and find this corpus's places again."""
        from newsglass.pipeline.gazetteers import load_places

        work = partial(load_places, self._corpus, Path(file).expanduser(), encoding)
        return run_here(self._corpus, "places", work, progress)

    def unload_places(self, name: str, progress: Progress | None = None) -> None:
        """Take out the places that were loaded from the file of this name."""
        from newsglass.pipeline.gazetteers import unload_places

        unload_places(self._corpus, name, progress or unwatched)

    def similar(self, document: int, limit: int = 8) -> list[Hit]:
        from newsglass.reports.similar import similar

        return similar(self._scope().snapshot, document, limit)

    @property
    def models(self) -> TopicModels:
        """The history of topic models, rolling back, the retraining schedule, and finer models."""
        from newsglass.topic_models import TopicModels

        return TopicModels(self._corpus)

    def topic(self, topic: int) -> Topic:
        """A topic, a theme or a finer topic."""
        return self._scope().topic(topic)

    def rename_topic(self, topic: int, name: str) -> None:
        """A blank name brings the automatic one back."""
        rename_topic(self._corpus.id, self.topic(topic).id, name)

    def backup(self, file: File) -> None:
        """Save the whole home: every corpus, and the users."""
        from newsglass.store.backup import write_backup

        write_backup(self._home, Path(file).expanduser())

    def restore(self, file: File, replace: bool = False, progress: Progress | None = None) -> None:
        """Fill the home from a backup. One that holds documents or users is overwritten only with `replace`."""
        from newsglass.pipeline.restoring import restore

        restore(self._home, Path(file).expanduser(), replace, progress or unwatched)

    def check(self, progress: Progress | None = None) -> list[str]:
        """What is wrong with the home's stores; empty when they agree."""
        from newsglass.pipeline.checking import find_problems

        return find_problems(self._home, progress or unwatched)

    def rebuild(self, progress: Progress | None = None) -> AnalysisSummary:
        """Make this corpus's index and columns anew from its records and models."""
        from newsglass.pipeline.analysis import rebuild

        return run_here(self._corpus, "rebuild", partial(rebuild, self._corpus), progress)

    @property
    def schedules(self) -> Schedules:
        """The jobs that repeat."""
        return Schedules(self._corpus)

    @property
    def failures(self) -> Failures:
        """The home's failed jobs that no administrator has dismissed, and the channels that hear of them."""
        from newsglass.jobs.failures import Failures

        return Failures(self._home, Asker(self.expert))

    def metrics(self) -> str:
        """The state of the whole home, in the text format of Prometheus."""
        from prometheus_client import generate_latest

        from newsglass.jobs.metrics import HomeMetrics

        return generate_latest(HomeMetrics(self._home)).decode()

    def background_jobs(self) -> AbstractContextManager[None]:
        """While inside, queued jobs are run, followed sources are crawled and new documents are analysed."""
        from newsglass.jobs.runner import background_jobs

        return background_jobs(self._home)

    def _ontology(self, given: File | None) -> str | Ontology:
        """Only a path object is a file: a string may have come from the web, and names a stored ontology."""
        if not isinstance(given, os.PathLike):
            return str(given or "")
        from newsglass.collect.files.ontologies import read_ontology_file

        return read_ontology_file(Path(given).expanduser(), self.settings)

    def _scope(self, filters: Filters | None = None) -> Scope:
        from newsglass.reports.scope import Scope
        from newsglass.store.snapshot import current_snapshot

        return Scope(current_snapshot(self._corpus), filters or Filters(), self.expert)
