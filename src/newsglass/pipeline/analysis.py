"""Brings a corpus's derived data up to date with its records."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from filelock import Timeout

from newsglass.compiling import is_compiled
from newsglass.pipeline.drafts import clear_drafts
from newsglass.pipeline.isolating import set_aside
from newsglass.pipeline.lanes import run_in_lanes
from newsglass.pipeline.plan import current_plan
from newsglass.pipeline.plugging import segment_steps
from newsglass.pipeline.progress import FIRST_RUN, Progress
from newsglass.pipeline.purging import purge
from newsglass.pipeline.request import Request
from newsglass.pipeline.step import Planned, Run, Select, StepError, run_in_turn
from newsglass.pipeline.workers import Workers
from newsglass.store.columns.files import DamagedError, verify_tables
from newsglass.store.columns.handover import offered
from newsglass.store.columns.manifest import Manifest, Segment, publish, read_manifest, sweep, withdraw
from newsglass.store.corpus import Corpus
from newsglass.store.gazetteers import Gazetteers
from newsglass.store.records.aside import count_aside
from newsglass.store.records.history import prune_history
from newsglass.store.records.segments import claim_documents, forget_revisions
from newsglass.store.records.topics import read_topics
from newsglass.store.search.indexes import settle_index
from newsglass.store.snapshot import current_snapshot

WAITING = "Waiting for another analysis"
_SECONDS_BETWEEN_TRIES = 0.2
_IN_LANES_FROM_DOCUMENTS = 100


@dataclass(frozen=True)
class AnalysisSummary:
    documents: int
    new_documents: int
    topics: int
    themes: int
    notes: tuple[str, ...] = ()

    @property
    def handled(self) -> int:
        return self.new_documents

    def __str__(self) -> str:
        if not self.documents:
            return "There are no documents to analyse. Import some first."
        topics = f"{_some(self.topics, 'topic')} in {_some(self.themes, 'theme')}"
        counts = f"{_some(self.documents, 'document')} analysed ({self.new_documents} new), {topics}"
        return "\n".join([counts, *self.notes])


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def analyze(corpus: Corpus, request: Request, progress: Progress, select: Select | None = None) -> AnalysisSummary:
    """Safe to kill at any point: readers keep the last published state, and the next run does what is left."""
    with exclusively(corpus, progress):
        return analyze_locked(corpus, request, progress, select)


def rebuild(corpus: Corpus, progress: Progress) -> AnalysisSummary:
    """Make the index and the columns anew from the records and the models. Readers keep the old until then."""
    with exclusively(corpus, progress):
        try:
            # Reading a damaged table can end the process, and an analysis reads these of the state before it.
            for segment in read_manifest(corpus.folder).segments:
                for step in ("facts", "tokens"):
                    verify_tables(segment.folder / segment.outputs.get(step, step))
        except DamagedError:
            withdraw(corpus.folder)
        corpus.renew()
        Gazetteers(corpus.home.path).discard_if_damaged()
        summary = analyze_locked(corpus, Request(), progress)
        sweep(read_manifest(corpus.folder))
        return summary


@contextmanager
def exclusively(corpus: Corpus, progress: Progress, run: str | None = None) -> Iterator[None]:
    """Keep others from writing the corpus's derived data. `run` is the shared analysis that the caller is part of."""
    lock = corpus.home.lock(f"analysis-{corpus.id}")
    while True:
        with suppress(Timeout), ExitStack() as trying:
            trying.enter_context(lock.acquire(blocking=False))
            if clear_drafts(corpus, run):
                held = trying.pop_all()
                break
        progress(WAITING, 0)
        time.sleep(_SECONDS_BETWEEN_TRIES)
    with held:
        yield


def analyze_locked(
    corpus: Corpus, request: Request, progress: Progress, select: Select | None = None
) -> AnalysisSummary:
    """For a caller that holds the corpus `exclusively`."""
    before, plan = read_manifest(corpus.folder), current_plan(corpus.home.settings)
    while True:
        run = begin(corpus, request, progress, select)
        try:
            _run_steps(plan, run, before)
            return conclude(run, before)
        except StepError as failure:
            set_aside(corpus, failure, segment_steps(plan), before, progress)


def begin(corpus: Corpus, request: Request, progress: Progress, select: Select | None) -> Run:
    """Puts the new documents into segments."""
    workers, folder = Workers(corpus.home), corpus.folder
    is_retraining = request.retrain or request.scheduled
    claimed = claim_documents(corpus.id, workers.count, current_snapshot(corpus).languages, compact=is_retraining)
    segments = tuple(Segment(row.id, row.size, folder, token=row.token) for row in claimed)
    return Run(corpus, request, Manifest(folder, segments), workers, progress, select)


def conclude(run: Run, before: Manifest) -> AnalysisSummary:
    """Publishes the draft, once all steps are done."""
    corpus = run.corpus
    if not run.draft.segments:
        purge(corpus, run.draft, run.progress)
        return AnalysisSummary(0, 0, 0, 0)
    if broke := count_aside(corpus.id):
        run.notes.append(f"{_some(broke, 'document')} broke a step: see the Jobs page or `newsglass jobs aside`.")
    with offered(run.draft):
        publish(run.draft)
    settle_index(corpus)
    purge(corpus, run.draft, run.progress)
    forget_revisions(corpus.id)
    prune_history(corpus, before.models)
    levels = [topic.level for topic in read_topics(corpus.id, run.draft.models).values()]
    documents = run.draft.documents
    counts = levels.count("topic"), levels.count("theme")
    return AnalysisSummary(documents, max(0, documents - before.documents), *counts, tuple(run.notes))


def _run_steps(plan: Sequence[Planned], run: Run, before: Manifest) -> None:
    if run.draft.documents > before.documents:
        _announce_compiling(run.progress)
    if run.workers.count > 1 and run.draft.documents >= _IN_LANES_FROM_DOCUMENTS:
        try:
            run_in_lanes(plan, run)
        finally:
            run.workers.stop()
    elif run.draft.segments:
        run_in_turn(plan, run)


def _announce_compiling(progress: Progress) -> None:
    from newsglass.analysis.stories.merging import merge

    # Any new document, in any language, needs this kernel.
    if not is_compiled(merge):
        progress(FIRST_RUN, 0)
