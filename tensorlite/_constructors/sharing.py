"""Tensors on another library's memory."""

from __future__ import annotations

from typing import Protocol, runtime_checkable

import numpy as np

from .._core.devices import CPU, CUDA, array_module
from .._core.storage import adopt
from .._ops.interop.arrays import DLPACK_CPU
from .._tensor import Tensor

__all__ = ["from_dlpack", "from_numpy"]


def from_numpy(ndarray: np.ndarray, /) -> Tensor:
    """A tensor on the array's own memory. If the array is read-only, so is the tensor.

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


def from_dlpack(ext_tensor: _Exporter) -> Tensor:
    """A tensor on the memory of any array that speaks DLPack."""
    if not isinstance(ext_tensor, _Exporter):
        raise TypeError(
            f"from_dlpack() needs an object with __dlpack__, not {type(ext_tensor).__name__}"
        )
    if isinstance(ext_tensor, np.ndarray):
        return from_numpy(ext_tensor)
    if isinstance(ext_tensor, Tensor) and not ext_tensor.requires_grad:
        return ext_tensor.detach()
    device = CPU if ext_tensor.__dlpack_device__()[0] == DLPACK_CPU else CUDA
    module = array_module(device)
    try:
        array = module.from_dlpack(ext_tensor)
    except (BufferError, RuntimeError) as error:
        raise BufferError(f"from_dlpack() cannot share this memory: {error}") from None
    return Tensor._on(*adopt(array))
