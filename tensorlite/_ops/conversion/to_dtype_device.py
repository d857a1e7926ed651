"""Changing a tensor's dtype or device."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..._autograd.graph import record, tracking
from ..._core import dtypes
from ..._core.base import TensorBase
from ..._core.devices import CPU, Device, DeviceLike, resolve_device
from ..._core.dtypes import DType, as_dtype
from ..._core.layout import Layout
from ..._core.ordering import MemoryFormat, preserve_format
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor


def _is_laid_out_as(layout: Layout, memory_format: MemoryFormat) -> bool:
    if len(layout.shape) in (4, 5):
        # Images of one channel fit both formats. That dim's stride tells layers which is meant.
        return layout.strides == memory_format.layout_for(layout).strides
    return memory_format.describes(layout)


def convert(
    input: Tensor,
    dtype: DType,
    device: Device | None = None,
    memory_format: MemoryFormat = preserve_format,
    copy: bool = False,
) -> Tensor:
    """`to`, once its arguments are read. A `device` of None is the tensor's own."""
    layout = input._layout
    if (
        dtype is input._dtype
        and not copy
        and (device is None or device is input._device)
        and (memory_format is preserve_format or _is_laid_out_as(layout, memory_format))
    ):
        return input
    result = input._copy(memory_format.layout_for(layout), dtype, device)
    if tracking(input):
        source_dtype, source_device = input._dtype, input._device
        record(
            result,
            "ToCopyBackward0",
            (input, lambda grad: convert(grad, source_dtype, source_device)),
        )
    return result


@light_op
def to(
    input: Tensor,
    *targets: DType | DeviceLike | Tensor | None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    non_blocking: bool = False,
    copy: bool = False,
    memory_format: MemoryFormat = preserve_format,
) -> Tensor:
    """The tensor with another dtype or device, or with another tensor's; itself if it has them.

    Floats become integers by truncating and clamping, and NaN becomes 0.

    Args:
        input: the tensor.
        targets: a dtype, a device, a device and then a dtype, or a tensor to take both from.
        dtype, device: the same, by keyword.
        non_blocking: has no effect.
        copy: make a copy even if nothing changes.
        memory_format: the order of the dims in memory.

    The shape stays. A change makes a copy and leaves `input` alone, so write `x = x.to(device)`. It
    fails if the device is not there.

    >>> torch.tensor([-2.5, 2.5, 300.7]).to(torch.uint8)
    tensor([  0,   2, 255], dtype=torch.uint8)
    """
    if len(targets) == 1 and dtype is None and device is None and isinstance(targets[0], DType):
        return convert(input, targets[0], None, memory_format, copy)
    flags = 0
    for target in targets:
        if isinstance(target, (DType, type)) and dtype is None:
            dtype = as_dtype(target)
        elif isinstance(target, TensorBase):
            dtype, device = target._dtype, target.device
        elif isinstance(target, bool):  # non_blocking, then copy
            copy, flags = copy or (target and flags == 1), flags + 1
        elif isinstance(target, (str, int, Device)) and device is None:
            device = target
        elif target is not None:
            raise TypeError(f"to() takes a dtype, a device or a tensor, but got {target!r}")
    wanted = input._dtype if dtype is None else as_dtype(dtype)
    place = None if device is None else resolve_device(device)
    return convert(input, wanted, place, memory_format, copy)


@light_op
def type_as(input: Tensor, other: Tensor) -> Tensor:
    """The tensor with the dtype and device of `other`."""
    return convert(input, other._dtype, other.device)


@light_op
def cpu(input: Tensor, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """The tensor in main memory.

    Args:
        input: the tensor.
        memory_format: the order of the dims in memory.

    The shape stays. The result is a copy, or `input` itself if it is there already. It fails for a
    tensor on the meta device, which has no elements.

    >>> x = torch.ones(2)
    >>> x.cpu() is x
    True
    """
    return convert(input, input._dtype, CPU, memory_format)


@light_op
def cuda(
    input: Tensor,
    device: DeviceLike | None = None,
    non_blocking: bool = False,
    memory_format: MemoryFormat = preserve_format,
) -> Tensor:
    """The tensor on the GPU."""
    place = resolve_device("cuda" if device is None else device)
    if place is CPU:
        raise RuntimeError(f"Invalid device, must be cuda device, but got {device}")
    return convert(input, input._dtype, place, memory_format)


@light_op
def pin_memory(input: Tensor) -> Tensor:
    """A copy. Transfers are synchronous here, so pinning would change nothing else."""
    return input.clone()


@light_op
def to_bool(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.bool)`."""
    return convert(input, dtypes.bool_, None, memory_format)


@light_op
def to_uint8(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.uint8)`."""
    return convert(input, dtypes.uint8, None, memory_format)


@light_op
def to_int8(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.int8)`."""
    return convert(input, dtypes.int8, None, memory_format)


@light_op
def to_int16(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.int16)`."""
    return convert(input, dtypes.int16, None, memory_format)


@light_op
def to_int32(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.int32)`."""
    return convert(input, dtypes.int32, None, memory_format)


@light_op
def to_int64(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.int64)`.

    Args:
        input: the tensor.
        memory_format: the order of the dims in memory.

    Fractions are cut off, toward zero. The shape stays. The result is a copy, or `input` itself if
    it is int64 already.

    >>> torch.tensor([1.9, -1.9]).long()
    tensor([ 1, -1])
    """
    return convert(input, dtypes.int64, None, memory_format)


@light_op
def to_float16(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.float16)`."""
    return convert(input, dtypes.float16, None, memory_format)


@light_op
def to_bfloat16(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.bfloat16)`."""
    return convert(input, dtypes.bfloat16, None, memory_format)


@light_op
def to_float32(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.float32)`.

    Args:
        input: the tensor.
        memory_format: the order of the dims in memory.

    The shape stays. The result is a copy, or `input` itself if it is float32 already.

    >>> torch.tensor([1, 2]).float()
    tensor([1., 2.])
    """
    return convert(input, dtypes.float32, None, memory_format)


@light_op
def to_float64(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """`to(torch.float64)`."""
    return convert(input, dtypes.float64, None, memory_format)
