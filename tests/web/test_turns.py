import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from newsglass.web import turns


def test_no_more_than_a_few_requests_compute_at_once(monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 600)
    queue, inside, counts = turns.Turns(), set(), []

    def request(number):
        with queue.taken():
            inside.add(number)
            time.sleep(0.01)
            counts.append(len(inside))
            inside.remove(number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(request, range(24)))
    assert (len(counts), max(counts)) == (24, 3)


def test_requests_that_hang_hold_nobody_up_for_long(monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 0.05)
    queue, served = turns.Turns(), threading.Event()

    def request():
        with queue.taken():
            served.set()

    with ExitStack() as hanging:
        for _ in range(3):
            hanging.enter_context(queue.taken())
        threading.Thread(target=request, daemon=True).start()
        assert served.wait(10)
