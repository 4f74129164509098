"""What a step is. Steps are idempotent and find what is left to do from what is stored."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db import DatabaseError
from polars.exceptions import PanicException

from newsglass.errors import NewsglassError
from newsglass.pipeline.collector import without_collector
from newsglass.pipeline.progress import Progress
from newsglass.pipeline.request import Request
from newsglass.pipeline.workers import Workers
from newsglass.store.columns.files import Tables, digest, write_tables
from newsglass.store.columns.manifest import Manifest, Segment
from newsglass.store.corpus import Corpus
from newsglass.store.home import open_home

if TYPE_CHECKING:
    from newsglass.store.snapshot import Mask, Snapshot

# The rows that a stored selection takes in.
Select = Callable[["Snapshot", dict[str, Any]], "Mask"]

# If more documents of a segment break a step, the fault is taken to be the step's.
MOST_SET_ASIDE = 25
_NO_DOCUMENTS_FAULT = NewsglassError, OSError, MemoryError, ImportError, DatabaseError, SystemError
_LONGEST_ERROR = 300


@dataclass(eq=False)
class StepError(NewsglassError):
    """A step failed on a segment in a way that one of its documents may have caused."""

    step: str
    segment: Segment
    error: str

    def __str__(self) -> str:
        return f"The step {self.step} failed with {self.error}."


def described(error: BaseException) -> str:
    """In one line, with where it was raised."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    text = "".join(filter(str.isprintable, " ".join(str(error)[:_LONGEST_ERROR].split())))
    return f"{type(error).__name__}: {text} ({Path(place.filename).name}, line {place.lineno})"


@dataclass
class Run:
    """One analysis. Each step adds to `draft`, which becomes the manifest when all are done."""

    corpus: Corpus
    request: Request
    draft: Manifest
    workers: Workers
    progress: Progress
    # Without it, new documents join no finer model until a later analysis.
    select: Select | None = None
    # What the user is told at the end, besides the counts.
    notes: list[str] = field(default_factory=list)


Step = Callable[[Run], None]

# Fewer are done here before a worker would have loaded its models.
SHARED_FROM_DOCUMENTS = 300


@dataclass(frozen=True)
class SegmentStep:
    """Computes tables from one segment, so segments can be worked on side by side.

    Raising `version` recomputes this step and those that need it, and nothing else.
    """

    name: str
    version: int
    activity: str
    compute: Callable[[Corpus, Segment], Tables]
    needs: tuple["SegmentStep", ...] = ()
    # Anything else that the output depends on.
    inputs: Callable[[Corpus, Segment], object] | None = None
    # False for a step that is light, or that uses all cores by itself.
    in_workers: bool = True
    # Frees what `compute` keeps from one segment to the next. A worker calls it on turning to another step.
    unload: Callable[[], None] | None = None

    def output(self, corpus: Corpus, segment: Segment) -> str:
        inputs = self.inputs(corpus, segment) if self.inputs else None
        return f"{self.name}-{digest(self.version, [segment.outputs[step.name] for step in self.needs], inputs)}"

    def pending(self, run: Run) -> list[Segment]:
        return [s for s in run.draft.segments if not (s.folder / self.output(run.corpus, s)).exists()]

    def __call__(self, run: Run) -> None:
        outputs = [(segment, self.output(run.corpus, segment)) for segment in run.draft.segments]
        pending = [segment for segment, output in outputs if not (segment.folder / output).exists()]
        tasks = [(self, run.corpus.home.path, run.corpus.name, segment) for segment in pending]
        if tasks:
            run.progress(self.activity, 0)
        heavy = self.in_workers and sum(segment.size for segment in pending) >= SHARED_FROM_DOCUMENTS
        results = run.workers.map(run_on_segment, tasks, heavy=heavy, unload=self.unload)
        for finished, _ in enumerate(results, start=1):
            run.progress(self.activity, finished / len(tasks))
        # The inputs of what was computed may have changed while it waited.
        outputs = [(s, self.output(run.corpus, s) if s in pending else output) for s, output in outputs]
        done = (replace(s, outputs={**s.outputs, self.name: output}) for s, output in outputs)
        run.draft = replace(run.draft, segments=tuple(done))


@without_collector()
def run_on_segment(step: SegmentStep, home: Path, corpus_name: str, segment: Segment) -> None:
    corpus = Corpus(open_home(home), corpus_name)
    folder = segment.folder / step.output(corpus, segment)
    try:
        tables = step.compute(corpus, segment)
    except _NO_DOCUMENTS_FAULT:
        raise
    except (Exception, PanicException) as error:
        raise StepError(step.name, segment, described(error)) from error
    write_tables(folder, tables)
