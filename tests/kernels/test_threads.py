import os
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tensorlite as torch
from tensorlite._kernels import blocks, threads


@pytest.fixture(autouse=True)
def _restore_thread_count():
    count = torch.get_num_threads()
    yield
    torch.set_num_threads(count)


def run_python(code, **environment):
    command = [sys.executable, "-c", f"import tensorlite as torch, threading, os\n{code}"]
    options = {"capture_output": True, "text": True, "timeout": 60, "check": True}
    return subprocess.run(command, env=os.environ | environment, **options).stdout.split()


@pytest.mark.parametrize("shape", [(1000,), (7, 143), (3, 5, 67), (2, 1, 500), (0, 300)])
def test_blocks_cover_an_array_exactly_once(shape):
    visits = np.zeros(shape, int)
    for block in blocks.split_into_blocks(shape, 64):
        visits[block] += 1
        assert visits[block].size <= 64
    assert (visits == 1).all()


def test_results_have_the_same_bits_at_any_thread_count():
    torch.manual_seed(0)
    x = torch.randn(1111, 1013)
    index = torch.randint(1013, (1111, 700))
    results = []
    for count in (1, 2, 5):
        torch.set_num_threads(count)
        tensors = [x.T + 1, x.sigmoid(), x.sum(), x.sum(0), x.mean(1), x.softmax(0), x.softmax(1)]
        tensors += [x.argmax(), x.argmax(0), x.T.contiguous(), x.gather(1, index), x.half() * 3]
        results.append([t.numpy().tobytes() for t in tensors])
    assert results[0] == results[1] == results[2]


def test_several_user_threads_share_the_pool():
    torch.set_num_threads(3)
    x = torch.ones(1200, 1000)
    with ThreadPoolExecutor(4) as users:
        totals = list(users.map(lambda k: (x * k).sum().item(), range(8)))
    assert totals == [1_200_000 * k for k in range(8)]


def test_an_interrupt_stops_the_jobs_and_leaves_none_running():
    torch.set_num_threads(2)
    caller, helper_started, started, finished = (
        threading.current_thread(),
        threading.Event(),
        [],
        [],
    )

    def work(job):
        if threading.current_thread() is caller:
            assert helper_started.wait(30)
            raise KeyboardInterrupt
        started.append(job)
        helper_started.set()
        threading.Event().wait(0.02)
        finished.append(job)

    with pytest.raises(KeyboardInterrupt):
        threads.for_each(work, range(1000))
    assert started == finished
    assert len(finished) < 999


def test_a_failure_on_a_pool_thread_reaches_the_caller():
    torch.set_num_threads(2)
    caller, helper_failed = threading.current_thread(), threading.Event()

    def work(job):
        if threading.current_thread() is not caller:
            helper_failed.set()
            raise MemoryError
        assert helper_failed.wait(30)

    with pytest.raises(MemoryError):
        threads.for_each(work, range(4))


def test_the_pool_starts_on_first_need_and_obeys_omp_num_threads():
    code = """
torch.ones(8, 8).exp()
print(torch.get_num_threads(), threading.active_count())
torch.ones(2000, 2000).exp()
print(threading.active_count() > 1)"""
    assert run_python(code, OMP_NUM_THREADS="3") == ["3", "1", "True"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_the_pool_survives_fork():
    code = """
x = torch.ones(2000, 2000) + 1
if os.fork() == 0:
    print(int((x + x).sum()), threading.active_count(), flush=True)
    os._exit(0)
os.wait()"""
    assert run_python(code, OMP_NUM_THREADS="2") == ["16000000", "2"]


def test_a_thread_count_must_be_positive():
    with pytest.raises(RuntimeError, match="positive"):
        torch.set_num_threads(0)


def test_a_helper_that_has_not_started_keeps_no_result_alive(monkeypatch):
    asleep = threads._Pool()
    asleep.size = 1
    monkeypatch.setattr(threads, "_pool", asleep)
    torch.set_num_threads(2)
    result = np.zeros(2)
    alive = weakref.ref(result)
    threads.for_each(result.fill, [1, 2])
    del result
    assert not asleep.tasks.empty()
    assert alive() is None
