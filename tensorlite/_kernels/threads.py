"""The thread pool. NumPy's loops release the GIL, so independent blocks run side by side."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import index
from typing import TYPE_CHECKING, TypeVar

from .quiet import quiet

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Job = TypeVar("Job")

_HAS_THREADS = sys.platform not in ("emscripten", "wasi")


def _initial_count() -> int:
    requested = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if requested.isdecimal() and int(requested) > 0:
        return int(requested)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_count = _initial_count() if _HAS_THREADS else 1
_pool: ThreadPoolExecutor | None = None


def get_num_threads() -> int:
    """How many threads a large op may use."""
    return _count


def set_num_threads(count: int, /) -> None:
    """Choose how many threads a large op may use. Results do not depend on it."""
    global _count
    if index(count) < 1:
        raise RuntimeError(f"set_num_threads expects a positive integer, but got {count}")
    if _HAS_THREADS:
        _count = index(count)
        _forget_pool()


def _forget_pool() -> None:
    global _pool
    _pool = None  # its threads end once it is collected


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_pool)


def _shared_pool() -> ThreadPoolExecutor:
    global _pool
    pool = _pool
    if pool is None:
        from concurrent.futures import ThreadPoolExecutor

        pool = _pool = ThreadPoolExecutor(max(_count - 1, 1), "tensorlite")
    return pool


def for_each(work: Callable[[Job], object], jobs: Sequence[Job]) -> None:
    """Call `work` on every job, on this thread and the pool's. Jobs must be independent.

    When this returns or raises, Ctrl-C included, no job is still running.
    """
    waiting = list(reversed(jobs))

    def drain() -> None:
        while True:
            try:
                job = waiting.pop()  # atomic, so each job is taken once
            except IndexError:
                return
            work(job)

    helpers = []
    try:
        # The pool refuses work while the interpreter shuts down; this thread then does it all.
        with suppress(RuntimeError):
            for _ in range(min(_count, len(jobs)) - 1):
                helpers.append(_shared_pool().submit(quiet().run, drain))
        drain()
    finally:
        waiting.clear()
        # A helper that never started is busy with another caller's jobs: do not wait for it.
        failures = [helper.exception() for helper in helpers if not helper.cancel()]
    for failure in failures:
        if failure is not None:
            raise failure
