"""The standard library's `multiprocessing`, and `spawn`.

A tensor that is sent to another process is copied. PyTorch's would share its memory.
"""

from __future__ import annotations

import multiprocessing as _standard
from collections.abc import Callable, Sequence
from multiprocessing import *  # noqa: F403

from ._core.naming import refusing as _refusing

__all__ = [*_standard.__all__, "spawn"]


def spawn(
    fn: Callable[..., object],
    args: Sequence[object] = (),
    nprocs: int = 1,
    join: bool = True,
    daemon: bool = False,
    start_method: str = "spawn",
) -> None:
    """Run `fn(rank, *args)` in `nprocs` new processes, and wait. If one fails, stop the others."""
    from multiprocessing.connection import wait  # a browser cannot import this

    if not join:
        raise NotImplementedError("tensorlite lacks spawn(join=False): start each Process yourself")
    context = _standard.get_context("spawn")  # as in PyTorch, whatever `start_method` says
    running = {}
    try:
        for rank in range(nprocs):
            process = context.Process(target=fn, args=(rank, *args), daemon=daemon)
            process.start()
            running[process.sentinel] = rank, process
        while running:
            ended = wait(list(running))
            for rank, process in [running.pop(key) for key in list(running) if key in ended]:
                process.join()
                if process.exitcode:
                    raise RuntimeError(
                        f"process {rank} terminated with exit code {process.exitcode}. "
                        "If it raised an error, that is printed above."
                    )
    finally:
        for _, process in running.values():
            process.terminate()
            process.join()


__getattr__ = _refusing(__name__)
