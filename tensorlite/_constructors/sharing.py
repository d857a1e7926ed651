"""Tensors on another library's memory."""

from __future__ import annotations

from typing import Protocol, runtime_checkable

import numpy as np

from .._core import errors
from .._core.devices import CPU, CUDA, DeviceLike, array_module
from .._core.storage import adopt
from .._dispatch import light_op
from .._ops.interop.arrays import DLPACK_CPU
from .._tensor import Tensor

__all__ = ["from_dlpack", "from_numpy", "to_dlpack"]


@light_op
def from_numpy(ndarray: np.ndarray, /) -> Tensor:
    """A tensor on the array's own memory. If the array is read-only, so is the tensor.

    Args:
        ndarray: the array. The result has its shape and dtype, which is often float64.

    Nothing is copied. It fails for strings or objects, and for a negative stride, as after
    `array[::-1]`: pass `array.copy()`.

    >>> import numpy as np
    >>> array = np.zeros(2, np.float32)
    >>> torch.from_numpy(array).add_(1)
    tensor([1., 1.])
    >>> array
    array([1., 1.], dtype=float32)
    """
    if not isinstance(ndarray, np.ndarray):
        prefix = "numpy." * isinstance(ndarray, np.generic)
        raise TypeError(f"expected np.ndarray (got {prefix}{type(ndarray).__name__})")
    return Tensor._on(*adopt(np.asarray(ndarray)))


@runtime_checkable
class _Exporter(Protocol):
    def __dlpack__(self) -> object: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class _Capsule:
    """A bare capsule, as an object that speaks DLPack. It is taken to be in main memory."""

    def __init__(self, capsule: object) -> None:
        self.capsule = capsule

    def __dlpack__(self, **options: object) -> object:
        return self.capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CPU, 0


class _Writable:
    """The same memory as `array`. NumPy locks what comes in a capsule that has no such flag."""

    def __init__(self, array: np.ndarray) -> None:
        self.owner = array
        self.__array_interface__ = array.__array_interface__ | {"data": (array.ctypes.data, False)}


def _imported(source: _Exporter) -> Tensor:
    if isinstance(source, np.ndarray):
        return from_numpy(source)
    if isinstance(source, Tensor) and not source.requires_grad:
        return source.detach()
    device = CPU if source.__dlpack_device__()[0] == DLPACK_CPU else CUDA
    is_flagless = isinstance(source, _Capsule) and '"dltensor"' in repr(source.capsule)
    try:
        array = array_module(device).from_dlpack(source)
    except (BufferError, RuntimeError) as error:
        raise BufferError(f"from_dlpack() cannot share this memory: {error}") from None
    return Tensor._on(*adopt(np.asarray(_Writable(array)) if is_flagless else array))


@light_op
def from_dlpack(
    ext_tensor: object, *, device: DeviceLike | None = None, copy: bool | None = None
) -> Tensor:
    """A tensor on the memory of any array that speaks DLPack, or of a DLPack capsule.

    It is a copy if `copy` is True, or if it has to move to `device`, which `copy=False` forbids.
    """
    if type(ext_tensor).__name__ == "PyCapsule":
        if '"dltensor' not in repr(ext_tensor):
            raise RuntimeError(
                "from_dlpack received an invalid capsule. Note that DLTensor capsules can be "
                "consumed only once, so you might have already constructed a tensor from it once."
            )
        ext_tensor = _Capsule(ext_tensor)
    if not isinstance(ext_tensor, _Exporter):
        raise TypeError(
            "from_dlpack() needs a capsule or an object with __dlpack__, not "
            f"{type(ext_tensor).__name__}"
        )
    shared = _imported(ext_tensor)
    result = shared.to(device, copy=bool(copy))
    if copy is False and result is not shared:
        raise ValueError(f"from_dlpack() cannot move a tensor to {device} without a copy")
    return result


@light_op
def to_dlpack(tensor: Tensor, /) -> object:
    """A DLPack capsule on the tensor's memory. It can be used once.

    >>> torch.from_dlpack(torch.to_dlpack(torch.ones(2)))
    tensor([1., 1.])
    """
    if not isinstance(tensor, Tensor):
        raise errors.not_a_tensor("to_dlpack", tensor)
    return tensor.detach().__dlpack__()
