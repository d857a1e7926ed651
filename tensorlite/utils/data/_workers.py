"""A DataLoader's workers. They run in this process, but each has random numbers of its own."""

from __future__ import annotations

import random
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ... import get_rng_state, manual_seed, set_rng_state

Result = TypeVar("Result")


@dataclass(frozen=True)
class WorkerInfo:
    """Which worker is fetching a batch."""

    id: int
    num_workers: int
    seed: int
    dataset: object


_current: ContextVar[WorkerInfo | None] = ContextVar("worker", default=None)


def get_worker_info() -> WorkerInfo | None:
    """The worker that is running this code, or None outside one."""
    return _current.get()


def _keep_generators() -> Callable[[], None]:
    """A function that puts the three global generators back to where they are now."""
    ours, pythons, numpys = get_rng_state(), random.getstate(), np.random.get_state(legacy=False)

    def restore() -> None:
        set_rng_state(ours)
        random.setstate(pythons)
        np.random.set_state(numpys)

    return restore


class _Unquoted(str):
    """A message that a KeyError, which shows the repr of its argument, shows as it is."""

    def __repr__(self) -> str:
        return self


class Worker:
    """Generators that are seeded as those of PyTorch's worker process with this `number`."""

    def __init__(
        self,
        number: int,
        count: int,
        base_seed: int,
        dataset: object,
        initialize: Callable[[int], None] | None,
    ) -> None:
        self._info = WorkerInfo(number, count, base_seed + number, dataset)
        self._resume = _keep_generators()

        def start() -> None:
            manual_seed(self._info.seed)
            random.seed(self._info.seed)
            entropy = [number, base_seed & 0xFFFFFFFF, base_seed >> 32, 0]
            np.random.seed(np.random.SeedSequence(entropy).generate_state(4))
            if initialize is not None:
                initialize(number)

        self.run(start)

    def run(self, job: Callable[[], Result]) -> Result:
        """Call `job`. Its draws come from the worker's generators and leave the program's alone."""
        go_back, token = _keep_generators(), _current.set(self._info)
        try:
            self._resume()
            return job()
        except StopIteration:
            raise
        except Exception as error:
            kind = type(error).__name__
            heading = f"Caught {kind} in DataLoader worker process {self._info.id}."
            error.args = (_Unquoted(f"{heading}\nOriginal {kind}: {error}"),)
            raise
        finally:
            self._resume = _keep_generators()
            _current.reset(token)
            go_back()
