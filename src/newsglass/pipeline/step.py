"""What a step is. Steps are idempotent and find what is left to do from what is stored."""

import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db import DatabaseError
from polars.exceptions import PanicException

from newsglass.errors import NewsglassError
from newsglass.pipeline.collector import without_collector
from newsglass.pipeline.progress import Progress
from newsglass.pipeline.request import Request
from newsglass.pipeline.workers import Result, Unload, Workers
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
_PARTS_DONE_HERE = 3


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


def is_worth_sharing(segments: Sequence[Segment], least: int | None = None) -> bool:
    """Whether several workers would be done sooner. `least` is for workers that take longer to start than ours."""
    return len(segments) > 1 and sum(s.size for s in segments) >= (SHARED_FROM_DOCUMENTS if least is None else least)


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

    def is_current(self, corpus: Corpus, published: Segment) -> bool:
        """Whether a published segment has the output that this step would give it now."""
        return self.name in published.outputs and published.outputs[self.name] == self.output(corpus, published)

    def stored(self, corpus: Corpus, segment: Segment) -> Segment | None:
        """The segment with this step's output, if that has been computed, as have those that it needs."""
        if any(step.name not in segment.outputs for step in self.needs):
            return None
        output = self.output(corpus, segment)
        return segment.with_output(self.name, output) if (segment.folder / output).exists() else None

    def pending(self, run: Run) -> list[Segment]:
        return [segment for segment in run.draft.segments if not self.stored(run.corpus, segment)]

    def __call__(self, run: Run) -> None:
        stored = [self.stored(run.corpus, segment) for segment in run.draft.segments]
        pending = [segment for segment, done in zip(run.draft.segments, stored, strict=True) if not done]
        tasks = [(self, run.corpus.home.path, run.corpus.name, segment) for segment in pending]
        heavy = self.in_workers and is_worth_sharing(pending)
        computed = iter(_share(run, self.activity, run_on_segment, tasks, heavy, self.unload))
        run.draft = replace(run.draft, segments=tuple(done or next(computed) for done in stored))


@dataclass(frozen=True)
class SplitStep:
    """Works on the whole corpus, in parts that can be computed side by side."""

    name: str
    activity: str
    # The inputs of each part, or an empty list if there is nothing to share.
    split: Callable[[Run], Sequence[Tables]]
    # In any process or on any machine, and again after a kill.
    compute: Callable[[Corpus, Manifest, Tables], Tables]
    # Takes what the parts gave, in their order.
    join: Callable[[Run, list[Tables]], None]
    in_workers: bool = True
    # How many parts make one task of Airflow. With more than one they count as light: a few start no process.
    per_task: int = 1

    def __call__(self, run: Run) -> None:
        tasks = [(self, run.corpus.home.path, run.corpus.name, run.draft, part) for part in self.split(run)]
        heavy = self.in_workers and len(tasks) > min(self.per_task, _PARTS_DONE_HERE)
        self.join(run, _share(run, self.activity, run_on_part, tasks, heavy))


@dataclass(frozen=True)
class Planned:
    """A step with its place in the plan."""

    step: Step
    # What must be done first, besides a segment step's own `needs`.
    after: tuple[Step, ...] = ()
    # It waits for all that stands before it in the plan.
    after_all: bool = False
    # The embedded runner starts it on a thread of its own, and goes on.
    side: bool = False
    # Airflow runs the steps of a branch as one task, beside the other branches.
    branch: str | None = None
    # Whether it can be given one segment at a time, in any order. By default, a segment step that is in no branch.
    by_segment: bool | None = None

    @property
    def name(self) -> str:
        return _name(self.step)

    @property
    def is_by_segment(self) -> bool:
        return isinstance(self.step, SegmentStep) and not self.branch if self.by_segment is None else self.by_segment

    def awaited(self, earlier: Iterable[str]) -> list[str]:
        """The names of the steps that it waits for, among the earlier ones."""
        wanted = {*map(_name, self.after), *map(_name, self.step.needs if isinstance(self.step, SegmentStep) else ())}
        return [name for name in earlier if self.after_all or name in wanted]

    def __call__(self, run: Run) -> None:
        self.step(run)


def run_in_turn(plan: Sequence[Planned], run: Run) -> None:
    try:
        for planned in plan:
            planned(run)
    finally:
        run.workers.stop()


def _name(step: Step) -> str:
    return step.name if isinstance(step, SegmentStep | SplitStep) else step.__name__


def _share(
    run: Run, activity: str, work: Callable[..., Result], tasks: list[Any], heavy: bool, unload: Unload = None
) -> list[Result]:
    if tasks:
        run.progress(activity, 0)
    results = []
    for result in run.workers.map(work, tasks, heavy=heavy, unload=unload):
        results.append(result)
        run.progress(activity, len(results) / len(tasks))
    return results


@without_collector()
def run_on_part(step: SplitStep, home: Path, corpus_name: str, draft: Manifest, part: Tables) -> Tables:
    return step.compute(Corpus(open_home(home), corpus_name), draft, part)


@without_collector()
def run_on_segment(step: SegmentStep, home: Path, corpus_name: str, segment: Segment) -> Segment:
    corpus = Corpus(open_home(home), corpus_name)
    output = step.output(corpus, segment)
    try:
        tables = step.compute(corpus, segment)
    except _NO_DOCUMENTS_FAULT:
        raise
    except (Exception, PanicException) as error:
        raise StepError(step.name, segment, described(error)) from error
    write_tables(segment.folder / output, tables)
    return segment.with_output(step.name, output)
