"""The thread pool. NumPy's loops release the GIL, so independent blocks run side by side."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from operator import index
from queue import SimpleQueue
from threading import Lock, Thread
from typing import TypeVar

from .._core.tracebacks import entry_point
from .quiet import quiet

Job = TypeVar("Job")

_HAS_THREADS = sys.platform not in ("emscripten", "wasi")


def _initial_count() -> int:
    requested = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if requested.isdecimal() and int(requested) > 0:
        return int(requested)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_count = _initial_count() if _HAS_THREADS else 1


def get_num_threads() -> int:
    """How many threads a large op may use."""
    return _count


@entry_point
def set_num_threads(count: int, /) -> None:
    """Choose how many threads a large op may use. Results do not depend on it."""
    global _count
    if index(count) < 1:
        raise RuntimeError(f"set_num_threads expects a positive integer, but got {count}")
    if _HAS_THREADS:
        _count = index(count)


class _Pool:
    """Threads that wait for tasks. None is started until it is needed."""

    def __init__(self) -> None:
        self.tasks: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.size = 0

    def grow_to(self, size: int) -> None:
        # If the system refuses a thread, as at shutdown, the caller does all the work itself.
        with suppress(RuntimeError):
            while self.size < size:
                Thread(
                    target=quiet().run, args=[self.serve], name="tensorlite", daemon=True
                ).start()
                self.size += 1

    def serve(self) -> None:
        while True:
            self.tasks.get()()


def _new_pool() -> None:
    global _pool
    _pool = _Pool()


_pool = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_new_pool)  # no thread survives a fork


def for_each(work: Callable[[Job], object], jobs: Sequence[Job]) -> None:
    """Call `work` on every job, on this thread and the pool's. Jobs must be independent.

    When this returns or raises, Ctrl-C included, no job is still running.
    """
    # Helpers reach `work` only through `waiting`, so one that wakes late keeps no array alive.
    waiting, failures = deque(partial(work, job) for job in jobs), list[BaseException]()

    def drain(take: Callable[[], Callable[[], object]]) -> None:
        while True:
            try:
                job = take()  # atomic, so each job is taken once
            except IndexError:
                return
            job()

    def help_out(busy: Lock) -> None:
        with busy:
            try:
                # From the far end, so that from op to op each core meets the data in its own cache.
                drain(waiting.pop)
            except BaseException as failure:
                waiting.clear()
                failures.append(failure)

    def wait() -> None:
        waiting.clear()  # a helper that has not started yet will find nothing to do
        for busy in helpers:
            with busy:
                pass

    helpers = [Lock() for _ in range(min(_count, len(jobs)) - 1)]
    try:
        if _pool.size < len(helpers):
            _pool.grow_to(len(helpers))
        for busy in helpers[: _pool.size]:
            _pool.tasks.put(partial(help_out, busy))
        drain(waiting.popleft)
        wait()
    except BaseException:
        wait()
        raise
    if failures:
        raise failures.pop()
