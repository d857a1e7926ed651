"""Devices. A buffer is NumPy's on the CPU, CuPy's on `cuda`, and a `MetaArray` on `meta`.

If the GPU is simulated, a buffer on `cuda` is NumPy's too.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from types import ModuleType
from typing import Self, cast

import numpy as np

from . import meta_array
from .meta_array import MetaArray
from .naming import BuiltIntoTorch
from .real_gpu import RealGPU, real_gpu
from .simulated_gpu import SimulatedGPU, simulated
from .tracebacks import entry_point

_TYPES = ("cpu", "cuda", "mps", "xpu", "meta")


class Device(metaclass=BuiltIntoTorch):
    """Where a tensor lives. Naming a device does not need it to be present.

    Args:
        type: "cpu", "cuda", "mps" or "meta", perhaps with an index: "cuda:0".
        index: which device of that type.

    It fails for any other name, such as "gpu".

    >>> torch.device("cuda:0")
    device(type='cuda', index=0)

    In a `with` block, it is where constructors put a tensor when they are given no `device`.

    >>> with torch.device("meta"):
    ...     torch.ones(10**4, 10**5)
    tensor(..., device='meta', size=(10000, 100000))
    """

    __slots__ = ("index", "type")
    _torch_name = "torch.device"
    type: str
    index: int | None

    def __init__(self, type: DeviceLike, index: int | None = None) -> None:
        if isinstance(type, bool) or not isinstance(type, (str, int, Device)):
            raise TypeError(f"device() takes a string such as 'cpu' or 'cuda:0', not {type!r}")
        text = f"cuda:{type}" if isinstance(type, int) else str(type)
        text = text if index is None else f"{text}:{index}"
        match = re.fullmatch(r"([a-z]+)(?::(\d+))?", text)
        if match is None or match[1] not in _TYPES:
            raise RuntimeError(
                f"Expected one of {', '.join(_TYPES)} device type at start of device string, "
                f"then an optional index: {text}"
            )
        self.type = match[1]
        self.index = None if match[2] is None else int(match[2])

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        index = "" if self.index is None else f", index={self.index}"
        return f"device(type={self.type!r}{index})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and (self.type, self.index) == (other.type, other.index)

    def __hash__(self) -> int:
        return hash((self.type, self.index))

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return Device, (str(self),)

    def __enter__(self) -> Self:
        _blocks.entered += (resolve_device(self),)
        return self

    def __exit__(self, *exception: object) -> None:
        _blocks.entered = _blocks.entered[:-1]


class _Blocks(threading.local):
    entered: tuple[Device, ...] = ()


DeviceLike = Device | str | int
CPU = Device("cpu")
CUDA = Device("cuda:0")
META = Device("meta")
# Called whenever that device is used. Until then, no op needs to look at devices.
on_use: dict[Device, list[Callable[[], None]]] = {CUDA: [], META: []}
_blocks = _Blocks()
_default = CPU


def get_default_device() -> Device:
    """Where constructors put a tensor when they are given no `device`."""
    entered = _blocks.entered
    return entered[-1] if entered else _default


@entry_point
def set_default_device(device: DeviceLike | None) -> None:
    """Choose where constructors put a tensor when they are given no `device`."""
    global _default
    _default = CPU if device is None else resolve_device(device)


def _use(device: Device) -> Device:
    for notify in on_use[device]:
        notify()
    return device


def gpu() -> RealGPU | SimulatedGPU:
    """What `cuda` stands for, or an error that says why there is no GPU."""
    found = simulated if simulated.is_on else real_gpu()
    _use(CUDA)
    return found


def resolve_device(device: DeviceLike) -> Device:
    """`CPU`, `CUDA` or `META` for a `device=` argument, if that device is really there."""
    if device is CPU or (isinstance(device, str) and device == "cpu"):
        return CPU
    device = Device(device)
    if device.type == "cpu":
        return CPU
    if device.type == "meta":
        return _use(META)
    if device.type != "cuda":
        raise RuntimeError(f"tensorlite lacks the '{device.type}' device: use 'cpu' or 'cuda'")
    gpu()
    if device.index:
        raise RuntimeError(f"invalid device ordinal: tensorlite uses cuda:0 only, not {device}")
    return CUDA


def device_of(array: np.ndarray) -> Device:
    """The device that holds `array`."""
    if isinstance(array, (np.ndarray, np.generic)):
        return CUDA if simulated.is_on and simulated.holds(array) else CPU
    return META if isinstance(array, MetaArray) else CUDA


def array_module(device: Device) -> ModuleType:
    """The module whose `empty`, `zeros` and `arange` make arrays for `device`'s kernels."""
    if device is META:
        return cast("ModuleType", meta_array.module)
    return np if device is CPU or simulated.is_on else real_gpu().cupy


def move(array: np.ndarray, device: Device) -> np.ndarray:
    """`array` on `device`: itself if it is there already, else a copy."""
    source = device_of(array)
    if source is device:
        return array
    if source is META:
        raise meta_array.NoDataError
    if device is META:
        return meta_array.meta_array(array.shape, array.dtype)
    if simulated.is_on:
        return np.array(array) if device is CPU else simulated.claim(np.array(array))
    cupy = real_gpu().cupy
    moved: np.ndarray = cupy.asnumpy(array) if device is CPU else cupy.asarray(array)
    return moved


def off_gpu(array: np.ndarray) -> np.ndarray:
    """`array` for a kernel that CuPy cannot run, which only reads it."""
    return array if isinstance(array, (np.ndarray, MetaArray)) else move(array, CPU)


def readable_on(array: np.ndarray, device: Device) -> np.ndarray:
    """`move`, for an array that is only read: the simulated GPU and the CPU need no copy."""
    return (
        array if type(array) is np.ndarray and array_module(device) is np else move(array, device)
    )
