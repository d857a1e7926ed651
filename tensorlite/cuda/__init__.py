"""Questions about the GPU, which is a real one through CuPy, or a simulated one."""

from __future__ import annotations

import time as _time
from dataclasses import dataclass as _dataclass

from .. import _simulation
from .._constructors.typed import tensor_type as _tensor_type
from .._core import devices as _devices
from .._core import dtypes as _dtypes
from .._core.gpu_memory import OutOfMemoryError
from .._core.mirroring import loading as _loading
from .._core.real_gpu import RealGPU as _RealGPU
from .._core.simulated_gpu import DEFAULT_SIZE as _DEFAULT_SIZE
from .._core.simulated_gpu import SimulatedGPU as _SimulatedGPU
from .._core.simulated_gpu import simulated as _simulated
from .._core.tracebacks import entry_point as _entry_point

__all__ = [
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
    "HalfTensor", "IntTensor", "LongTensor", "ShortTensor",
    "current_device", "device_count", "empty_cache", "get_device_capability", "get_device_name",
    "is_available", "is_bf16_supported", "manual_seed", "manual_seed_all", "set_device",
    "synchronize",
    "Event", "OutOfMemoryError", "get_device_properties", "max_memory_allocated", "mem_get_info",
    "memory_allocated", "memory_reserved", "reset_peak_memory_stats", "simulate",
]  # fmt: skip
__getattr__ = _loading(__name__, "amp")

BFloat16Tensor = _tensor_type(_dtypes.bfloat16, _devices.CUDA)
BoolTensor = _tensor_type(_dtypes.bool_, _devices.CUDA)
ByteTensor = _tensor_type(_dtypes.uint8, _devices.CUDA)
CharTensor = _tensor_type(_dtypes.int8, _devices.CUDA)
DoubleTensor = _tensor_type(_dtypes.float64, _devices.CUDA)
FloatTensor = _tensor_type(_dtypes.float32, _devices.CUDA)
HalfTensor = _tensor_type(_dtypes.float16, _devices.CUDA)
IntTensor = _tensor_type(_dtypes.int32, _devices.CUDA)
LongTensor = _tensor_type(_dtypes.int64, _devices.CUDA)
ShortTensor = _tensor_type(_dtypes.int16, _devices.CUDA)


@_entry_point
def simulate(memory: float | str = _DEFAULT_SIZE) -> None:
    """From now on, `cuda` is a simulated GPU with this much memory, such as "2GiB" or 10**9.

    Its tensors live in main memory and follow a real GPU's rules. PyTorch has no such function.
    """
    if not _simulated.is_on and memory_allocated():
        raise RuntimeError("simulate() must come before any tensor is put on the real GPU")
    _simulation.start(memory)


def is_available() -> bool:
    """Whether there is a GPU: a simulated one, or a real one on which CuPy has run a kernel.

    It never fails, so it is the usual way to choose a device.

    >>> device = "cuda" if torch.cuda.is_available() else "cpu"
    """
    try:
        _devices.gpu()
    except RuntimeError:
        return False
    return True


def device_count() -> int:
    """How many GPUs tensorlite can use: one at most.

    >>> torch.cuda.device_count() == int(torch.cuda.is_available())
    True
    """
    return int(is_available())


def _gpu(device: _devices.DeviceLike | None) -> _RealGPU | _SimulatedGPU:
    if _devices.resolve_device("cuda" if device is None else device) is not _devices.CUDA:
        raise ValueError(f"Expected a cuda device, but got: {device}")
    return _devices.gpu()


@_entry_point
def current_device() -> int:
    """The index of the GPU in use."""
    _gpu(None)
    return 0


@_entry_point
def set_device(device: _devices.DeviceLike) -> None:
    """Choose the GPU, which must be the first."""
    _gpu(device)


@_entry_point
def synchronize(device: _devices.DeviceLike | None = None) -> None:
    """Wait until the GPU has finished all its work.

    Args:
        device: has no effect, as there is one GPU at most.

    Call it before reading a clock. It fails without a GPU.

    >>> if torch.cuda.is_available():
    ...     torch.cuda.synchronize()
    """
    _gpu(device).synchronize()


@_entry_point
def get_device_name(device: _devices.DeviceLike | None = None) -> str:
    """The GPU's product name. A simulated one says that it is."""
    return _gpu(device).name


@_entry_point
def get_device_capability(device: _devices.DeviceLike | None = None) -> tuple[int, int]:
    """The GPU's major and minor compute capability."""
    return _gpu(device).capability


@_dataclass(frozen=True, repr=False)
class _CudaDeviceProperties:
    name: str
    major: int
    minor: int
    total_memory: int
    multi_processor_count: int

    def __repr__(self) -> str:
        return (
            f"_CudaDeviceProperties(name={self.name!r}, major={self.major}, minor={self.minor}, "
            f"total_memory={self.total_memory >> 20}MB, "
            f"multi_processor_count={self.multi_processor_count})"
        )


@_entry_point
def get_device_properties(device: _devices.DeviceLike | None = None) -> _CudaDeviceProperties:
    """The GPU's `name`, `major`, `minor`, `total_memory` in bytes and `multi_processor_count`."""
    gpu = _gpu(device)
    return _CudaDeviceProperties(gpu.name, *gpu.capability, gpu.total, gpu.processors)


def is_bf16_supported(including_emulation: bool = True) -> bool:
    """Whether bfloat16 works on the GPU. It is always computed in float32."""
    return including_emulation and is_available()


@_entry_point
def memory_allocated(device: _devices.DeviceLike | None = None) -> int:
    """The bytes that the GPU's tensors take up, each rounded up to 512. Without a GPU, 0."""
    return _gpu(device).allocated if is_available() else 0


@_entry_point
def max_memory_allocated(device: _devices.DeviceLike | None = None) -> int:
    """The most that `memory_allocated` has been since `reset_peak_memory_stats`.

    It is in bytes, and 0 without a GPU. `device` names the GPU, and there is one at most.

    >>> torch.cuda.max_memory_allocated() >= torch.cuda.memory_allocated()
    True
    """
    return _gpu(device).peak if is_available() else 0


@_entry_point
def memory_reserved(device: _devices.DeviceLike | None = None) -> int:
    """`memory_allocated`, and the freed memory that is kept for later tensors."""
    return _gpu(device).reserved if is_available() else 0


@_entry_point
def reset_peak_memory_stats(device: _devices.DeviceLike | None = None) -> None:
    """Start `max_memory_allocated` again from what is allocated now.

    `device` names the GPU. It fails if there is none.

    >>> if torch.cuda.is_available():
    ...     torch.cuda.reset_peak_memory_stats()
    """
    gpu = _gpu(device)
    gpu.peak = gpu.allocated


@_entry_point
def mem_get_info(device: _devices.DeviceLike | None = None) -> tuple[int, int]:
    """The GPU's free and total memory, in bytes."""
    gpu = _gpu(device)
    return gpu.free, gpu.total


def empty_cache() -> None:
    """Give the GPU memory that no tensor uses back to the driver."""
    if is_available():
        _devices.gpu().empty_cache()


class Event:
    """A moment in the GPU's work, for timing it by the wall clock."""

    @_entry_point
    def __init__(
        self, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False
    ) -> None:
        self._gpu, self._enable_timing = _gpu(None), enable_timing
        self._seconds: float | None = None

    def record(self, stream: None = None) -> None:
        """Wait until the GPU has finished its work so far, and note the time."""
        self._gpu.synchronize()
        self._seconds = _time.perf_counter()

    @_entry_point
    def elapsed_time(self, end_event: Event) -> float:
        """The milliseconds from this event to `end_event`."""
        if not (self._enable_timing and end_event._enable_timing):
            raise ValueError("Both events must be created with argument 'enable_timing=True'.")
        if self._seconds is None or end_event._seconds is None:
            raise ValueError("Both events must be recorded before calculating elapsed time.")
        return (end_event._seconds - self._seconds) * 1000

    def query(self) -> bool:
        """Whether the work before the event has finished. It has: `record` waits for it."""
        return True

    def synchronize(self) -> None:
        """Does nothing, because `record` has waited already."""


@_entry_point
def manual_seed(seed: int) -> None:
    """Seed the draws for GPU tensors, which share the CPU's generator. Without a GPU, nothing.

    Args:
        seed: any integer. `torch.manual_seed` covers the GPU too.

    >>> torch.cuda.manual_seed(0)
    """
    if is_available():
        from .. import manual_seed as seed_the_generator

        seed_the_generator(seed)


manual_seed_all = manual_seed
