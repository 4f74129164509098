import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from newsglass.pipeline.lanes import Lanes, in_turn
from newsglass.pipeline.step import Run
from newsglass.store.columns.manifest import Manifest, Segment


@pytest.fixture
def run(tmp_path):
    draft = Manifest(tmp_path, (Segment(1, 5, tmp_path, {"tokens": "t"}),))
    return Run(None, None, draft, SimpleNamespace(stop=lambda: None), lambda stage, done: None)


def writing(name, meeting=None, **fields):
    def step(run):
        if meeting:
            meeting.wait(10)
        segments = tuple(replace(s, outputs={**s.outputs, name: name}) for s in run.draft.segments)
        run.draft = replace(run.draft, segments=segments, **fields)
        run.notes.append(name)

    return step


def endless(run):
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
    def lanes(meeting):
        return Lanes((writing("a", meeting, models=(7,)), writing("b")), (writing("c", meeting, index="i"),))

    alone = replace(run, notes=[])
    for step in in_turn([lanes(None)]):
        step(alone)
    lanes(threading.Barrier(2))(run)
    assert (run.draft, run.notes) == (alone.draft, ["a", "b", "c"])
    assert (run.draft.models, run.draft.index, len(run.draft.segments[0].outputs)) == ((7,), "i", 4)


def test_a_failure_in_the_side_lane_fails_the_analysis(run):
    with pytest.raises(OSError, match="No space"):
        Lanes((writing("a"),), (fail,))(run)


def test_a_failure_in_the_main_lane_ends_the_side_lane_first(run):
    with pytest.raises(OSError, match="No space"):
        Lanes((fail,), (endless,))(run)
    assert run.workers.was_interrupted


def test_a_side_lane_that_is_left_alone_reports_and_can_be_cancelled(run):
    def cancel(stage, done):
        assert (stage, done, threading.current_thread()) == ("Indexing", 0.5, caller)
        raise KeyboardInterrupt

    caller, run.progress = threading.current_thread(), cancel
    with pytest.raises(KeyboardInterrupt):
        Lanes((), (endless,))(run)
    assert run.workers.was_interrupted
