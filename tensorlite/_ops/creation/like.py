"""New tensors that take their dtype and device, and perhaps their shape, from an existing one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ..._core.casting import Number
from ..._core.layout import Layout, row_major
from ..._core.ordering import MemoryFormat, preserve_format
from ..._core.shape import Dims, spread_ints
from ..._dispatch import light_op, op
from .data import copy_data
from .fresh import filled, zeroed
from .options import (
    Options,
    finish,
    layout_in_format,
    read_number,
    read_options,
    read_size,
    showing_options,
    strided_layout,
)

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["empty_like", "full_like", "ones_like", "zeros_like"]


def _zeros(name: str, model: Tensor, layout: Layout, options: Options) -> Tensor:
    dtype, device = read_options(name, options, model._dtype, model._device)
    return finish(zeroed(type(model), layout, dtype, device), options)


def _full(name: str, model: Tensor, layout: Layout, value: Number, options: Options) -> Tensor:
    dtype, device = read_options(name, options, model._dtype, model._device)
    return finish(filled(type(model), layout, value, dtype, device), options)


@showing_options
@light_op
def zeros_like(
    input: Tensor, *, memory_format: MemoryFormat = preserve_format, **options: Unpack[Options]
) -> Tensor:
    """Zeros with the shape, dtype, device and memory order of `input`.

    Args:
        input: the tensor to take them from. Its values are not read.
        memory_format: the order of the dims in memory.
        dtype, device: others than those of `input`.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor. It fails if `input` is a list or an array.

    >>> torch.zeros_like(torch.tensor([1, 2]))
    tensor([0, 0])
    """
    return _zeros("zeros_like", input, layout_in_format(input._layout, memory_format), options)


@showing_options
@light_op
def empty_like(
    input: Tensor, *, memory_format: MemoryFormat = preserve_format, **options: Unpack[Options]
) -> Tensor:
    """A tensor like `input`, to be filled later. It starts as zeros, which PyTorch's may not."""
    return _zeros("empty_like", input, layout_in_format(input._layout, memory_format), options)


@showing_options
@light_op
def ones_like(
    input: Tensor, *, memory_format: MemoryFormat = preserve_format, **options: Unpack[Options]
) -> Tensor:
    """Ones with the shape, dtype, device and memory order of `input`."""
    return _full("ones_like", input, layout_in_format(input._layout, memory_format), 1, options)


@showing_options
@op
def full_like(
    input: Tensor,
    fill_value: Operand,
    *,
    memory_format: MemoryFormat = preserve_format,
    **options: Unpack[Options],
) -> Tensor:
    """`fill_value` in the shape, dtype, device and memory order of `input`."""
    layout = layout_in_format(input._layout, memory_format)
    value = read_number("full_like", "fill_value", fill_value)
    return _full("full_like", input, layout, value, options)


@showing_options
@light_op
def new_zeros(
    input: Tensor, *sizes: Dims, size: Dims | None = None, **options: Unpack[Options]
) -> Tensor:
    """Zeros of this tensor's dtype and device."""
    return _zeros("new_zeros", input, row_major(spread_ints("new_zeros", sizes, size)), options)


@showing_options
@light_op
def new_empty(
    input: Tensor, *sizes: Dims, size: Dims | None = None, **options: Unpack[Options]
) -> Tensor:
    """A tensor of this one's dtype and device, to be filled later."""
    return _zeros("new_empty", input, row_major(spread_ints("new_empty", sizes, size)), options)


@showing_options
@light_op
def new_empty_strided(
    input: Tensor, size: Dims, stride: Dims, **options: Unpack[Options]
) -> Tensor:
    """`new_empty` with the strides given."""
    layout = strided_layout("new_empty_strided", size, stride)
    return _zeros("new_empty_strided", input, layout, options)


@showing_options
@light_op
def new_ones(
    input: Tensor, *sizes: Dims, size: Dims | None = None, **options: Unpack[Options]
) -> Tensor:
    """Ones of this tensor's dtype and device."""
    return _full("new_ones", input, row_major(spread_ints("new_ones", sizes, size)), 1, options)


@showing_options
@op
def new_full(input: Tensor, size: Dims, fill_value: Operand, **options: Unpack[Options]) -> Tensor:
    """`fill_value` in this tensor's dtype and device."""
    value = read_number("new_full", "fill_value", fill_value)
    return _full("new_full", input, row_major(read_size("new_full", size)), value, options)


@showing_options
@op
def new_tensor(input: Tensor, data: object, **options: Unpack[Options]) -> Tensor:
    """A copy of `data` in this tensor's dtype and device."""
    return copy_data("new_tensor", type(input), data, options, input._dtype, input._device)
