"""Questions about the GPU, which tensorlite reaches through CuPy."""

from __future__ import annotations

from ._constructors.typed import tensor_type as _tensor_type
from ._core import devices as _devices
from ._core import dtypes as _dtypes
from ._core import naming as _naming

__all__ = [
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
    "HalfTensor", "IntTensor", "LongTensor", "ShortTensor",
    "current_device", "device_count", "empty_cache", "get_device_capability", "get_device_name",
    "is_available", "is_bf16_supported", "manual_seed", "manual_seed_all", "set_device",
    "synchronize",
]  # fmt: skip
__getattr__ = _naming.refusing(__name__)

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


def is_available() -> bool:
    """Whether CuPy is installed and finds a GPU."""
    try:
        _devices.cupy()
    except RuntimeError:
        return False
    return True


def device_count() -> int:
    """How many GPUs tensorlite can use: one at most."""
    return int(is_available())


def _check(device: _devices.DeviceLike | None) -> None:
    if _devices.resolve_device("cuda" if device is None else device) is _devices.CPU:
        raise ValueError(f"Expected a cuda device, but got: {device}")


def current_device() -> int:
    """The index of the GPU in use."""
    _check(None)
    return 0


def set_device(device: _devices.DeviceLike) -> None:
    """Choose the GPU, which must be the first."""
    _check(device)


def synchronize(device: _devices.DeviceLike | None = None) -> None:
    """Wait until the GPU has finished all its work."""
    _check(device)
    _devices.cupy().cuda.runtime.deviceSynchronize()


def get_device_name(device: _devices.DeviceLike | None = None) -> str:
    """The GPU's product name."""
    _check(device)
    return bytes(_devices.cupy().cuda.runtime.getDeviceProperties(0)["name"]).decode()


def get_device_capability(device: _devices.DeviceLike | None = None) -> tuple[int, int]:
    """The GPU's major and minor compute capability."""
    _check(device)
    properties = _devices.cupy().cuda.runtime.getDeviceProperties(0)
    return properties["major"], properties["minor"]


def is_bf16_supported(including_emulation: bool = True) -> bool:
    """Whether bfloat16 works on the GPU. It is always computed in float32."""
    return including_emulation and is_available()


def empty_cache() -> None:
    """Give the GPU memory that no tensor uses back to the driver."""
    if is_available():
        _devices.cupy().get_default_memory_pool().free_all_blocks()


def manual_seed(seed: int) -> None:
    """Seed the draws for GPU tensors, which share the CPU's generator. Without a GPU, nothing."""
    if is_available():
        from . import manual_seed as seed_the_generator

        seed_the_generator(seed)


manual_seed_all = manual_seed
