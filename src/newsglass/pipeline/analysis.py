"""Brings a corpus's derived data up to date with its records."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import Timeout

from newsglass.pipeline.isolating import set_aside
from newsglass.pipeline.lanes import Lanes, in_turn
from newsglass.pipeline.plugging import with_plugins
from newsglass.pipeline.progress import Progress
from newsglass.pipeline.purging import purge
from newsglass.pipeline.request import Request
from newsglass.pipeline.step import Run, SegmentStep, Select, Step, StepError
from newsglass.pipeline.steps.categories import CATEGORIES
from newsglass.pipeline.steps.embeddings import EMBEDDINGS, embed_documents
from newsglass.pipeline.steps.entities import ENTITIES, NAMES, link_entities
from newsglass.pipeline.steps.facts import FACTS
from newsglass.pipeline.steps.fields import note_lacking
from newsglass.pipeline.steps.finer import FINER, refine_topics
from newsglass.pipeline.steps.index import update_index
from newsglass.pipeline.steps.mentions import MENTIONS
from newsglass.pipeline.steps.places import PLACES, TOPONYMS, learn_homes, open_gazetteer
from newsglass.pipeline.steps.stories import STORIES, find_stories
from newsglass.pipeline.steps.tokens import TOKENS
from newsglass.pipeline.steps.tone import TONE, offer_tone
from newsglass.pipeline.steps.topics import TOPICS
from newsglass.pipeline.steps.training import train_topics
from newsglass.pipeline.steps.words import WORDS, learn_new_forms
from newsglass.pipeline.workers import Workers
from newsglass.store.columns.files import DamagedError
from newsglass.store.columns.manifest import Manifest, Segment, publish, read_manifest, sweep, withdraw
from newsglass.store.columns.schemas import PLUGIN
from newsglass.store.corpus import Corpus
from newsglass.store.gazetteers import Gazetteers
from newsglass.store.records.aside import count_aside
from newsglass.store.records.deleting import condemn, is_deleting
from newsglass.store.records.history import prune_history
from newsglass.store.records.segments import claim_documents, forget_revisions
from newsglass.store.records.topics import read_topics
from newsglass.store.snapshot import Snapshot, current_snapshot


def _stop_workers(run: Run) -> None:
    """The steps after this one use threads, and need the memory."""
    run.workers.stop()


PLAN: tuple[Step, ...] = (
    FACTS,
    TOKENS,
    Lanes((MENTIONS, NAMES), (learn_new_forms, WORDS)),
    Lanes((open_gazetteer, TOPONYMS, TONE, learn_homes, PLACES, offer_tone), (ENTITIES, link_entities)),
    _stop_workers,
    Lanes((find_stories, STORIES, train_topics, TOPICS), (update_index,)),
    embed_documents,
    EMBEDDINGS,
    CATEGORIES,
    # The steps that plug-ins add are put before this one.
    note_lacking,
    # Last, because a selection may filter by what any other step finds.
    refine_topics,
    FINER,
)
# The same steps for whoever runs one at a time.
STEPS = tuple(in_turn(PLAN))


@dataclass(frozen=True)
class AnalysisSummary:
    documents: int
    new_documents: int
    topics: int
    themes: int
    notes: tuple[str, ...] = ()

    @property
    def handled(self) -> int:
        return max(0, self.new_documents)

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
        return _analyze(corpus, request, progress, select)


def rebuild(corpus: Corpus, progress: Progress) -> AnalysisSummary:
    """Make the index and the columns anew from the records and the models. Readers keep the old until then."""
    with exclusively(corpus, progress):
        try:
            current_snapshot(corpus).languages  # noqa: B018
        except DamagedError:
            withdraw(corpus.folder)
        corpus.renew()
        Gazetteers(corpus.home.path).discard_if_damaged()
        summary = _analyze(corpus, Request(), progress)
        sweep(read_manifest(corpus.folder))
        return summary


def delete(
    corpus: Corpus, chosen: Callable[[], list[int]], source: int | None, progress: Progress, select: Select
) -> int:
    """Publish a state without the documents, and then erase them. After a kill, any analysis does what is left."""
    with exclusively(corpus, progress):
        count = condemn(corpus.id, chosen(), source)
        if not read_manifest(corpus.folder).segments:
            # Its owner has yet to choose the number of topics.
            purge(corpus, Manifest(corpus.folder), progress)
        elif is_deleting(corpus.id):
            _analyze(corpus, Request(), progress, select)
        return count


def is_outdated(corpus: Corpus) -> bool:
    """Whether an upgrade, a plug-in or a setting has changed the steps for documents that were analysed."""
    steps, segments = _segment_steps(corpus), read_manifest(corpus.folder).segments
    stored = {name for segment in segments for name in segment.outputs if name.startswith(PLUGIN)}
    if stored - {step.name for step in steps}:
        return True
    return any(segment.outputs.get(step.name) != step.output(corpus, segment) for step in steps for segment in segments)


@contextmanager
def exclusively(corpus: Corpus, progress: Progress) -> Iterator[None]:
    """Keep other processes from writing the corpus's derived data."""
    lock = corpus.home.lock(f"analysis-{corpus.id}")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress("Waiting for another analysis", 0)
    try:
        yield
    finally:
        lock.release()


def _analyze(corpus: Corpus, request: Request, progress: Progress, select: Select | None = None) -> AnalysisSummary:
    before = current_snapshot(corpus)
    while True:
        try:
            run = _run_steps(before, request, progress, select)
            break
        except StepError as failure:
            set_aside(corpus, failure, _segment_steps(corpus), before.manifest, progress)
    if run is None:
        purge(corpus, Manifest(corpus.folder), progress)
        return AnalysisSummary(0, 0, 0, 0)
    if broke := count_aside(corpus.id):
        run.notes.append(f"{_some(broke, 'document')} broke a step: see the Jobs page or `newsglass jobs aside`.")
    publish(run.draft)
    purge(corpus, run.draft, progress)
    forget_revisions(corpus.id)
    prune_history(corpus, before.manifest.models)
    levels = [topic.level for topic in read_topics(corpus.id, run.draft.models).values()]
    documents = run.draft.documents
    counts = levels.count("topic"), levels.count("theme")
    return AnalysisSummary(documents, max(0, documents - before.size), *counts, tuple(run.notes))


def _run_steps(before: Snapshot, request: Request, progress: Progress, select: Select | None) -> Run | None:
    corpus, folder = before.corpus, before.corpus.folder
    workers = Workers(corpus.home)
    if not (claimed := claim_documents(corpus.id, workers.count, before.languages)):
        return None
    segments = tuple(Segment(row.id, row.size, folder, token=row.token) for row in claimed)
    run = Run(corpus, request, Manifest(folder, segments), workers, progress, select)
    # Documents too few to be shared among the workers leave no core idle for long.
    unseen = {segment.folder for segment in segments} - {segment.folder for segment in before.manifest.segments}
    try:
        for step in with_plugins(PLAN if min(workers.count, len(unseen)) > 1 else STEPS, corpus.home.settings):
            step(run)
    finally:
        workers.stop()
    return run


def _segment_steps(corpus: Corpus) -> list[SegmentStep]:
    return [step for step in with_plugins(STEPS, corpus.home.settings) if isinstance(step, SegmentStep)]
