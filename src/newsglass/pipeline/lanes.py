"""Runs steps that do not need each other at the same time, so that no core waits for a step that uses only one."""

from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass, fields, replace

from django.db import connection

from newsglass.pipeline.step import Run, Step
from newsglass.store.columns.manifest import Manifest

_SECONDS_BETWEEN_REPORTS = 0.1


@dataclass(frozen=True)
class Lanes:
    """Two runs of steps, neither of which reads what the other writes. Running them in turn gives the same result."""

    main: tuple[Step, ...]
    side: tuple[Step, ...]

    def __call__(self, run: Run) -> None:
        before, watch = run.draft, _Watch()
        aside = replace(run, progress=watch, notes=[])
        with ThreadPoolExecutor(1) as thread:
            side = thread.submit(self._run_side, aside)
            try:
                for step in self.main:
                    step(run)
                while wait([side], _SECONDS_BETWEEN_REPORTS).not_done:
                    if watch.latest:
                        run.progress(*watch.latest)
            except BaseException:
                # Leaving the block waits for the side lane, which must not write once the analysis has ended.
                watch.is_cancelled = True
                run.workers.stop()
                raise
        side.result()
        run.draft = _merged(before, run.draft, aside.draft)
        run.notes += aside.notes

    def _run_side(self, run: Run) -> None:
        try:
            for step in self.side:
                step(run)
        finally:
            connection.close()


def in_turn(plan: Iterable[Step]) -> Iterator[Step]:
    for step in plan:
        yield from (*step.main, *step.side) if isinstance(step, Lanes) else [step]


@dataclass
class _Watch:
    """Keeps the side lane's progress for the main thread, which alone talks to the user."""

    latest: tuple[str, float] | None = None
    is_cancelled: bool = False

    def __call__(self, stage: str, done: float) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.latest = stage, done


def _merged(before: Manifest, main: Manifest, side: Manifest) -> Manifest:
    changed = {f.name: value for f in fields(side) if (value := getattr(side, f.name)) != getattr(before, f.name)}
    pairs = zip(main.segments, side.segments, strict=True)
    changed["segments"] = tuple(replace(own, outputs={**other.outputs, **own.outputs}) for own, other in pairs)
    return replace(main, **changed)
