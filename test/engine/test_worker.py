import threading
import time
from contextlib import closing

import numpy as np
import psutil
import pytest

from ormot_ros.engine.jobs import Request
from ormot_ros.engine.worker import Worker
from ormot_ros.settings import Settings


def started(on_reply=lambda: None, **changes):
    settings = Settings().changed({"compute.timeout_s": 2, **changes})
    return closing(Worker("model", "support.faulty:Faulty", settings, on_reply))


def poll_until(worker, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        worker.poll()
        time.sleep(0.01)


def echo(worker, job):
    replies = []
    poll_until(worker, worker.is_free)
    worker.submit(Request(job, replies.append))
    worker.send()
    poll_until(worker, lambda: replies or worker.status().state == "down")
    return replies


def test_each_reply_rings_once_and_so_does_a_death():
    bell, replies = threading.Semaphore(0), []
    with started(bell.release) as worker:
        for job in ("fine", "die", None):
            assert bell.acquire(timeout=60)
            worker.poll()
            if job:
                worker.submit(Request(job, replies.append))
                worker.send()
        assert replies == ["fine"]
        assert "died" in worker.status().detail
        assert not bell.acquire(blocking=False)


def test_one_slow_call_as_when_compiling_is_not_taken_for_the_usual():
    with started() as worker:
        echo(worker, "first")
        assert worker.status().call_s == 0
        echo(worker, "second")
        assert worker.status().call_s > 0


def test_arrays_arrive_whole_even_past_the_shared_buffer():
    random = np.random.default_rng(0)
    arrays = [random.integers(0, 255, size, np.uint8) for size in ((480, 3760, 3), 12_000_000, 5)]
    with started() as worker:
        [first] = echo(worker, arrays)
        echo(worker, [np.zeros(10**6)])
        assert all(map(np.array_equal, first, arrays))


@pytest.mark.parametrize(
    ("fault", "cause", "restarts"),
    [
        ("throw", "no room", 1),
        ("fill", "out of memory", 1),
        ("die", "died", 1),
        ("hang", "no answer", 1),
        ("refuse", "down", 0),
    ],
)
def test_a_fault_is_reported_and_work_resumes(fault, cause, restarts):
    with started() as worker:
        assert echo(worker, fault) == []
        assert cause in worker.status().detail
        poll_until(worker, worker.is_free)
        replies = []
        worker.submit(Request("fine", replies.append))
        worker.send()
        poll_until(worker, lambda: replies)
        assert (worker.status().state, worker.status().restarts) == ("ready", restarts)


def test_a_model_that_cannot_load_is_a_failure():
    with started(**{"lvlm.model": "missing"}) as worker:
        poll_until(worker, lambda: worker.failure)
        assert worker.failure == "cannot load the model: there is no such model"


def test_the_process_has_low_priority_and_ends_with_the_worker():
    with started() as worker:
        poll_until(worker, worker.is_free)
        process = psutil.Process(worker.status().pid)
        assert process.nice() > psutil.Process().nice()
    assert not process.is_running()


def test_a_model_that_hangs_while_loading_is_restarted():
    with started(**{"lvlm.model": "stuck", "compute.timeout_s": 1}) as worker:
        poll_until(worker, lambda: worker.status().restarts)
        assert "hung while loading" in worker.status().detail


def test_a_model_that_loads_and_then_always_fails_is_not_called_back():
    with started() as worker:
        for _ in range(2):
            echo(worker, "throw")
        poll_until(worker, worker.is_free)
        assert worker.status().state == "down"


def test_closing_frees_every_pipe_and_all_shared_memory_even_while_loading():
    def held():
        process = psutil.Process()
        return process.num_fds(), sum("pym-" in each.path for each in process.memory_maps())

    workers, counts = [], []
    for _ in range(6):
        with started() as worker:
            workers.append(worker)
        counts.append(held())
    assert counts[-1] == counts[1]
