import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from newsglass.pipeline.lanes import run_in_lanes
from newsglass.pipeline.step import Planned, Run
from newsglass.store.columns.manifest import Manifest, Segment


@pytest.fixture
def run(tmp_path):
    draft = Manifest(tmp_path, (Segment(1, 5, tmp_path, {"tokens": "t"}),))
    return Run(None, None, draft, SimpleNamespace(stop=lambda: None, began=threading.Event()), lambda stage, done: None)


def writing(name, meeting=None, **fields):
    def step(run):
        if meeting:
            meeting.wait(10)
        segments = tuple(replace(s, outputs={**s.outputs, name: name}) for s in run.draft.segments)
        run.draft = replace(run.draft, segments=segments, **fields)
        run.notes.append(name)

    step.__name__ = name
    return step


def endless(run):
    run.workers.began.set()
    try:
        for _ in range(10_000):
            run.progress("Indexing", 0.5)
            time.sleep(0.001)
    except Exception:
        run.workers.was_interrupted = True
        raise


def fail(*_):
    raise OSError("No space left")


def test_lanes_run_at_once_and_give_what_running_in_turn_does(run):
    def plan(meeting):
        side = writing("c", meeting, index="i")
        return Planned(side, side=True), Planned(writing("a", meeting, models=(7,))), Planned(writing("b"), (side,))

    alone = replace(run, notes=[])
    for planned in plan(None):
        planned(alone)
    run_in_lanes(plan(threading.Barrier(2)), run)
    assert (run.draft, sorted(run.notes), run.notes[-1]) == (alone.draft, ["a", "b", "c"], "b")
    assert (run.draft.models, run.draft.index, len(run.draft.segments[0].outputs)) == ((7,), "i", 4)


def test_side_steps_wait_only_for_what_they_await(run):
    meeting = threading.Barrier(2)
    first, second = writing("a", meeting), writing("b", meeting)
    run_in_lanes(
        [Planned(first, side=True), Planned(writing("c"), (first,), side=True), Planned(second, side=True)], run
    )
    assert run.notes.index("a") < run.notes.index("c")
    assert set(run.draft.segments[0].outputs) == {"tokens", "a", "b", "c"}


def test_a_failure_in_a_side_step_fails_the_analysis_and_ends_the_others(run):
    def late_failure(run):
        run.workers.began.wait()
        fail()

    side = [Planned(endless), Planned(late_failure), Planned(writing("a"), (late_failure,))]
    with pytest.raises(OSError, match="No space"):
        run_in_lanes([*(replace(planned, side=True) for planned in side), Planned(writing("b"))], run)
    assert (run.notes, run.workers.was_interrupted) == (["b"], True)


def test_a_failure_in_the_main_lane_ends_the_side_lane_first(run):
    with pytest.raises(OSError, match="No space"):
        run_in_lanes([Planned(endless, side=True), Planned(lambda _: run.workers.began.wait() and fail())], run)
    assert run.workers.was_interrupted


def test_a_side_lane_that_is_left_alone_reports_and_can_be_cancelled(run):
    def cancel(stage, done):
        assert (stage, done, threading.current_thread()) == ("Indexing", 0.5, caller)
        raise KeyboardInterrupt

    caller, run.progress = threading.current_thread(), cancel
    with pytest.raises(KeyboardInterrupt):
        run_in_lanes([Planned(endless, side=True)], run)
    assert run.workers.was_interrupted
