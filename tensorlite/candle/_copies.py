"""Copies, conversions, and the ways of saying "the same tensor"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._autograd.graph import unchanged
from .._tensor import Tensor as Core
from ._device import Device, read_device
from ._dtype import STORAGE_ONLY, DType, converted, read_dtype, unsupported
from ._graph import record
from ._layout import is_row_major, packed, whole_buffer

if TYPE_CHECKING:
    from ._tensor import Tensor


def clone(t: Tensor) -> Tensor:
    """The same tensor, with the same id and buffer. `copy` makes a new buffer."""
    return t


def copy(t: Tensor) -> Tensor:
    """A copy of the whole buffer, seen through the same strides and offset."""
    buffer = whole_buffer(t._core)
    return t._derived(buffer._copy(buffer._layout)._view(t._core._layout), unchanged)


def contiguous(t: Tensor) -> Tensor:
    """The tensor itself if it is contiguous, else a compact copy."""
    return t.clone() if is_row_major(t._core._layout) else force_contiguous(t)


def force_contiguous(t: Tensor) -> Tensor:
    """A compact copy, always."""
    core = t._core
    return t._derived(core._copy(packed(core._shape)), unchanged)


def detach(t: Tensor) -> Tensor:
    """The same buffer, with no history."""
    return t._wrap(t._core) if t._step else t


def to_dtype(t: Tensor, dtype: DType) -> Tensor:
    """The values in another dtype; the tensor itself if it has that one.

    >>> torch.candle.Tensor.new([0.3, 2.6, 100.]).to_dtype(torch.candle.DType.F4)
    Tensor[0.5, 3, 6; f4]
    """
    wanted = read_dtype("to_dtype", dtype)
    if wanted is t._core._dtype:
        return t.clone()
    result = t._computed(converted(t._core, wanted))
    if t._step:
        record(result, (t, unchanged))
    return result


def to_device(t: Tensor, device: Device) -> Tensor:
    """The whole buffer moved to another device; the tensor itself if it is there."""
    core, wanted = t._core, read_device("to_device", device)
    if wanted is core._device:
        return t.clone()
    buffer = whole_buffer(core)
    return t._derived(
        buffer._copy(buffer._layout, None, wanted)._view(core._layout), Core.to, core._device
    )


def to_torch(t: Tensor) -> Core:
    """The same memory as a PyTorch-style tensor. Nothing is copied, and no history crosses."""
    if t._core._dtype in STORAGE_ONLY:
        raise unsupported("to_torch", t._core._dtype)
    return t._core._alias()
