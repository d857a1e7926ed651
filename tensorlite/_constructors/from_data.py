"""Tensors from Python data, NumPy arrays and buffers."""

from __future__ import annotations

from operator import index
from typing import Unpack, cast

import numpy as np

from .._core import dtypes
from .._core.devices import DeviceLike, get_default_device
from .._core.dtypes import DType, as_dtype
from .._dispatch import light_op, op
from .._ops.conversion.to_dtype_device import convert
from .._ops.creation.data import copy_data
from .._ops.creation.options import Options, finish, read_options, showing_options
from .._tensor import Tensor
from .sharing import from_dlpack, from_numpy

__all__ = ["as_tensor", "asarray", "frombuffer", "tensor"]


@showing_options
@op
def tensor(data: object, **options: Unpack[Options]) -> Tensor:
    """A new tensor with a copy of `data`: a number, nested sequences, an array or a tensor.

    Python's ints become int64 and its floats float32. NumPy's numbers keep their dtype.

    Args:
        data: the values. The nesting gives the shape: 2 lists of 3 numbers make (2, 3).
        dtype, device: those of the result. By default they follow from `data`.
        requires_grad: whether to record the ops on it, for `backward`.
        layout: `torch.strided`, or a sparse layout.
        pin_memory: has no effect.
        out: a tensor to write the result into.
        names: a name for each dim.

    It fails if the lists have different lengths, or hold anything but numbers.

    >>> torch.tensor([[1, 2], [3, 4.5]])
    tensor([[1.0000, 2.0000],
            [3.0000, 4.5000]])
    """
    return copy_data("tensor", Tensor, data, options)


@op
def as_tensor(data: object, dtype: DType | None = None, device: DeviceLike | None = None) -> Tensor:
    """Like `tensor`, but share the memory and history of a tensor or array where possible.

    Args:
        data: a tensor, an array, a number or nested sequences. The result has its shape.
        dtype, device: those of the result. Asking for others than `data` has makes a copy.

    It fails where `tensor` does, and for an array with a negative stride.

    >>> import numpy as np
    >>> array = np.zeros(2)
    >>> torch.as_tensor(array)[0] = 5
    >>> array
    array([5., 0.])
    """
    if isinstance(data, np.ndarray) and data.dtype in dtypes.FROM_NUMPY:
        data, device = from_numpy(data), get_default_device() if device is None else device
    if isinstance(data, Tensor):
        return data.to(dtype=dtype, device=device)
    return tensor(data, dtype=dtype, device=device)


@op
def asarray(
    obj: object,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    copy: bool | None = None,
    requires_grad: bool | None = None,
) -> Tensor:
    """Like `as_tensor`, and reads buffers too. `copy` can insist on a copy, or forbid one."""
    source = _shared(obj, dtype)
    if source is None:
        if copy is False:
            raise ValueError("can't alias arbitrary sequence into a tensor.")
        return tensor(obj, dtype=dtype, device=device, requires_grad=requires_grad)
    options = Options(dtype=dtype, device=device, requires_grad=requires_grad)
    dtype, device = read_options("asarray", options, source._dtype, source._device)
    result = convert(source, dtype, device)
    if copy is False and result is not source:
        raise ValueError(
            f"can't alias tensor with dtype '{source._dtype._label}' on {source.device} "
            f"into dtype '{dtype._label}' on {device}."
        )
    if copy and result is source:
        result = source.clone()
    if requires_grad is False and result.requires_grad:
        return result.detach()
    return result.requires_grad_() if requires_grad else result


def _shared(obj: object, dtype: DType | None) -> Tensor | None:
    """A tensor on the object's own memory, if it has any."""
    if isinstance(obj, Tensor):
        return obj
    if isinstance(obj, np.generic):
        return None
    if isinstance(obj, np.ndarray):
        return from_numpy(obj)
    if hasattr(obj, "__dlpack__") and hasattr(obj, "__dlpack_device__"):
        return from_dlpack(obj)
    if _bytes_of(obj) is None:
        return None
    return frombuffer(obj, dtype=dtype or dtypes.get_default_dtype())


def _bytes_of(buffer: object) -> np.ndarray | None:
    try:
        return np.frombuffer(memoryview(cast("bytes", buffer)), np.uint8)
    except (TypeError, ValueError, BufferError):
        return None


@light_op
def frombuffer(
    buffer: object, *, dtype: DType, count: int = -1, offset: int = 0, requires_grad: bool = False
) -> Tensor:
    """A 1-d tensor on a buffer's memory: `count` elements, or all, from byte `offset`.

    >>> torch.frombuffer(bytearray([1, 2, 3]), dtype=torch.uint8, offset=1)
    tensor([2, 3], dtype=torch.uint8)
    """
    dtype, count, offset = as_dtype(dtype), index(count), index(offset)
    options = Options(requires_grad=requires_grad)
    read_options("frombuffer", options, dtype)
    raw = _bytes_of(buffer)
    if raw is None:
        raise ValueError("object does not implement Python buffer protocol, or is not contiguous.")
    if not (len(raw) and count):
        raise ValueError(f"both buffer length ({len(raw)}) and count ({count}) must not be 0")
    if not 0 <= offset < len(raw):
        raise ValueError(
            f"offset ({offset} bytes) must be non-negative and no greater than buffer length "
            f"({len(raw)} bytes) minus 1"
        )
    nbytes = len(raw) - offset if count < 0 else count * dtype.itemsize
    if nbytes % dtype.itemsize:
        raise ValueError(
            f"buffer length ({nbytes} bytes) after offset ({offset} bytes) must be a multiple of "
            f"element size ({dtype.itemsize})"
        )
    if offset + nbytes > len(raw):
        raise ValueError(
            f"requested buffer length ({count} * {dtype.itemsize} bytes) after offset ({offset} "
            f"bytes) must not be greater than actual buffer length ({len(raw)} bytes)"
        )
    return finish(Tensor._new(raw[offset : offset + nbytes].view(dtype._stored), dtype), options)
