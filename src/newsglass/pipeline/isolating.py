"""Finds the documents that break a step, by halving their segment, and sets them aside."""

import shutil
from collections.abc import Sequence

from newsglass.pipeline.progress import Progress
from newsglass.pipeline.step import MOST_SET_ASIDE, SegmentStep, StepError, run_on_segment
from newsglass.store.atomic import atomic_folder
from newsglass.store.columns.manifest import Manifest, Segment
from newsglass.store.corpus import Corpus
from newsglass.store.records.aside import leave_out
from newsglass.store.records.segments import dissolve, halve, members


def set_aside(
    corpus: Corpus, failure: StepError, steps: Sequence[SegmentStep], published: Manifest, progress: Progress
) -> None:
    """Raises the failure unless a few documents are to blame. The others of the segment are left to be claimed anew.

    The halves are true segments, so a kill at any point leaves a state that the next analysis can go on from.
    """
    broken, whole = next(step for step in steps if step.name == failure.step), failure.segment
    needed = [*(step for step in steps if step.name in whole.outputs and step is not broken), broken]
    # What no step computes by segment, such as the sources' homes, holds for the halves too.
    lent = {name: output for name, output in whole.outputs.items() if name not in {step.name for step in steps}}
    suspects, pieces = [failure], list[int]()
    culprits: dict[int, str] = {}
    cleared = 0
    try:
        while suspects and len(culprits) <= MOST_SET_ASIDE:
            progress("Looking for the documents that break a step", (cleared + len(culprits)) / whole.size)
            suspect = suspects.pop()
            if suspect.segment.size == 1:
                culprits |= dict.fromkeys(members(suspect.segment.id), suspect.error)
                continue
            for row in halve(suspect.segment.id):
                pieces.append(row.id)
                half = Segment(row.id, row.size, corpus.folder, lent, row.token)
                for output in lent.values():
                    with atomic_folder(half.folder / output) as copy:
                        shutil.copytree(whole.folder / output, copy, dirs_exist_ok=True)
                try:
                    _try(corpus, needed, half)
                    cleared += row.size
                except StepError as error:
                    suspects.append(error)
    finally:
        dissolve([whole.id, *pieces])
    # A step that has worked on no document at all is itself what is broken.
    worked = cleared or any(broken.is_current(corpus, segment) for segment in published.segments)
    if not (worked and 0 < len(culprits) <= MOST_SET_ASIDE):
        raise failure
    leave_out(corpus.id, broken.name, culprits)


def _try(corpus: Corpus, steps: Sequence[SegmentStep], segment: Segment) -> None:
    for step in steps:
        segment = run_on_segment(step, corpus.home.path, corpus.name, segment)
