"""The simulated GPU, as a client of the dispatch point: it says on which device each op computes.

The op's body then runs as on the CPU, and the tensors that it makes count as that device's.
"""

from __future__ import annotations

import os

from ._constructors import constant, from_data, random, ranges, triangles
from ._core import devices
from ._core.devices import CPU, CUDA, Device
from ._core.gpu_memory import read_size
from ._core.simulated_gpu import DEFAULT_SIZE, simulated
from ._dispatch import ops_in
from ._dispatch.client import Arguments, Client, Keywords, Op, Turn, tensors_in
from ._placement import CROSSING
from ._tensor import Tensor

# How the command tells the processes that it starts: "1", or a size of memory.
VARIABLE = "TENSORLITE_SIMULATE_CUDA"

# A tensor among their arguments is a size or a number, or is copied.
_CONSTRUCTORS = ops_in(constant, from_data, random, ranges, triangles) - {random.normal}


def _unwrapped(value: object) -> object:
    """A tensor of the Candle dialect keeps ours in `_core`."""
    if isinstance(value, (tuple, list)) and value and hasattr(value[0], "_core"):
        return list(map(_unwrapped, value))
    return getattr(value, "_core", value)


def _device_for(op: Op, args: Arguments, kwargs: Keywords) -> Device:
    """Where the result of a call belongs."""
    if isinstance(wanted := kwargs.get("device"), (Device, str, int)):
        return devices.resolve_device(wanted)
    if op in _CONSTRUCTORS:
        return devices.get_default_device()
    if not (tensors := tensors_in(map(_unwrapped, (*args, *kwargs.values())))):
        return CPU
    if tensors[0]._shape or op in CROSSING:
        return tensors[0]._device
    # A 0-d tensor goes along with those that have dims, or else with one on the GPU.
    return max(tensors, key=lambda t: (bool(t._shape), t._device is CUDA))._device


class _Simulation(Client):
    turn = Turn.SIMULATION

    def takes(self, tensors: list[Tensor]) -> bool:
        return simulated.is_on

    def run(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        return simulated.run(_device_for(op, args, kwargs) is CUDA, self.proceed, op, args, kwargs)


_client = _Simulation()


def start(memory: float | str) -> None:
    """Make `cuda` stand for the simulated GPU, with this much memory."""
    simulated.total = read_size(memory)
    simulated.is_on = True
    _client.join()


if (_asked := os.environ.get(VARIABLE, "")) not in ("", "0"):
    start(DEFAULT_SIZE if _asked == "1" else _asked)
