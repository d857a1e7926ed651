"""A GPU for learning with. Its memory is a list of the NumPy arrays that count as being on it.

They are ordinary arrays, so kernels treat them as the CPU's, at the same speed and to the same bit.
An array joins the list when it is moved or allocated there, or when it becomes a tensor while this
thread is computing there. `_simulation.py` says when that is.
"""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np

from .gpu_memory import out_of_memory

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

DEFAULT_SIZE = 16 * 2**30
_BLOCK = 512  # PyTorch and CuPy both hand out GPU memory in multiples of this many bytes


def _owner_of(array: np.ndarray) -> np.ndarray:
    """The array whose memory `array` looks at."""
    owner, link = array, array.base
    while link is not None:  # `as_strided` puts an object of its own in the chain
        owner, link = link if isinstance(link, np.ndarray) else owner, getattr(link, "base", None)
    return owner


class _Thread(threading.local):
    is_computing = False


class SimulatedGPU:
    name = "tensorlite simulated GPU"
    capability = (8, 0)  # the first with bfloat16
    processors = 1

    def __init__(self) -> None:
        self.is_on = False
        self.thread = _Thread()
        self.total = DEFAULT_SIZE
        self.allocated = self.peak = 0
        self._held: dict[int, weakref.ref[np.ndarray]] = {}

    @property
    def free(self) -> int:
        return max(self.total - self.allocated, 0)

    @property
    def reserved(self) -> int:
        return self.allocated

    def synchronize(self) -> None:
        """An op has finished when it returns."""

    def empty_cache(self) -> None:
        """Memory is free as soon as no tensor uses it."""

    def holds(self, array: np.ndarray) -> bool:
        """Whether `array` is in this GPU's memory."""
        return id(_owner_of(array)) in self._held

    def room_for(self, nbytes: int) -> int:
        """How much memory that many bytes take up, if it is free."""
        size = -(-nbytes // _BLOCK) * _BLOCK
        if size > self.free:
            raise out_of_memory(size, self.allocated, self.free, self.total)
        return size

    def claim(self, array: np.ndarray) -> np.ndarray:
        """Count a fresh array as this GPU's memory, for as long as it or a view of it lives."""
        owner = _owner_of(array)
        if (key := id(owner)) not in self._held:
            size = self.room_for(owner.nbytes)

            def release(_: object) -> None:
                del self._held[key]
                self.allocated -= size

            self._held[key] = weakref.ref(owner, release)
            self.allocated += size
            self.peak = max(self.peak, self.allocated)
        return array

    def place(self, array: np.ndarray) -> None:
        """A fresh array is becoming a tensor. It is on the GPU if it was computed there."""
        if self.thread.is_computing and type(array) is np.ndarray:
            self.claim(array)

    def run(
        self,
        is_computing: bool,
        function: Callable[Parameters, Result],
        *args: Parameters.args,
        **kwargs: Parameters.kwargs,
    ) -> Result:
        """Call `function`, whose new tensors are on this GPU or are not."""
        thread = self.thread
        previous, thread.is_computing = thread.is_computing, is_computing
        try:
            return function(*args, **kwargs)
        finally:
            thread.is_computing = previous


simulated = SimulatedGPU()
