"""Tensors of one value, and the identity matrix."""

from __future__ import annotations

from typing import Unpack, cast

import numpy as np

from .._core.casting import Number, cast_number
from .._core.devices import CPU, get_default_device, move
from .._core.dtypes import DType, get_default_dtype
from .._core.layout import Layout, row_major
from .._core.ordering import MemoryFormat, preserve_format
from .._core.promotion import dtype_of_number
from .._core.shape import Dims, Shape, as_ints, spread_ints
from .._core.storage import allocate
from .._dispatch import light_op, op
from .._ops.arguments import Operand
from .._ops.creation.fresh import filled, on_buffer, zeroed
from .._ops.creation.options import (
    Options,
    finish,
    layout_in_format,
    read_number,
    read_options,
    read_size,
    showing_options,
    strided_layout,
)
from .._tensor import Tensor

__all__ = ["empty", "empty_strided", "eye", "full", "ones", "scalar_tensor", "zeros"]


def _zeros(name: str, layout: Layout, options: Options) -> Tensor:
    dtype, device = read_options(name, options, get_default_dtype())
    return finish(zeroed(Tensor, layout, dtype, device), options)


@showing_options
@light_op
def zeros(*sizes: Dims, size: Dims | None = None, **options: Unpack[Options]) -> Tensor:
    """A tensor of zeros.

    Args:
        sizes, size: the shape, as `2, 3` or `(2, 3)`.
        dtype, device: those of the result: by default float32, on the CPU.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor. It fails if a size is negative or a float.

    >>> torch.zeros(2, 3, dtype=torch.int64)
    tensor([[0, 0, 0],
            [0, 0, 0]])
    """
    if not options and size is None and sizes and type(sizes[0]) is int:
        # The usual call goes straight to NumPy. What it refuses gets its own error below.
        dtype, shape = get_default_dtype(), cast("Shape", sizes)
        try:
            if get_default_device() is CPU:
                return Tensor._new(np.zeros(shape, dtype._stored), dtype)
        except (TypeError, ValueError):
            pass
    return _zeros("zeros", row_major(spread_ints("zeros", sizes, size)), options)


@showing_options
@light_op
def empty(
    *sizes: Dims,
    size: Dims | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A tensor to be filled later. It starts as zeros, which PyTorch's may not.

    Args:
        sizes, size: the shape, as `2, 3` or `(2, 3)`.
        memory_format: the order of the dims in memory.
        dtype, device: those of the result: by default float32, on the CPU.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor. It fails if a size is negative or a float.

    >>> torch.empty(2).fill_(7)
    tensor([7., 7.])
    """
    if memory_format is preserve_format:
        raise RuntimeError("empty(): unsupported memory format Preserve: there is none to preserve")
    layout = row_major(spread_ints("empty", sizes, size))
    return _zeros("empty", layout_in_format(layout, memory_format), options)


@showing_options
@light_op
def empty_strided(size: Dims, stride: Dims, **options: Unpack[Options]) -> Tensor:
    """`empty` with the strides given."""
    return _zeros("empty_strided", strided_layout("empty_strided", size, stride), options)


def _full(name: str, layout: Layout, value: Number, dtype: DType, options: Options) -> Tensor:
    dtype, device = read_options(name, options, dtype)
    return finish(filled(Tensor, layout, value, dtype, device), options)


@showing_options
@light_op
def ones(*sizes: Dims, size: Dims | None = None, **options: Unpack[Options]) -> Tensor:
    """A tensor of ones.

    Args:
        sizes, size: the shape, as `2, 3` or `(2, 3)`.
        dtype, device: those of the result: by default float32, on the CPU.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor. It fails if a size is negative or a float.

    >>> torch.ones(2, 3)
    tensor([[1., 1., 1.],
            [1., 1., 1.]])
    """
    layout = row_major(spread_ints("ones", sizes, size))
    return _full("ones", layout, 1, get_default_dtype(), options)


@showing_options
@op
def full(size: Dims, fill_value: Operand, **options: Unpack[Options]) -> Tensor:
    """A tensor of one value, whose type decides the dtype.

    >>> torch.full((2,), 7), torch.full((2,), 7.0)
    (tensor([7, 7]), tensor([7., 7.]))
    """
    value = read_number("full", "fill_value", fill_value)
    return _full("full", row_major(read_size("full", size)), value, dtype_of_number(value), options)


@showing_options
@op
def scalar_tensor(s: Operand, **options: Unpack[Options]) -> Tensor:
    """A 0-d tensor, of the default float dtype whatever the type of `s`."""
    value = read_number("scalar_tensor", "s", s)
    return _full("scalar_tensor", row_major(()), value, get_default_dtype(), options)


@showing_options
@light_op
def eye(n: int, m: int | None = None, **options: Unpack[Options]) -> Tensor:
    """An `n` by `m` matrix with ones on its diagonal and zeros elsewhere.

    >>> torch.eye(2)
    tensor([[1., 0.],
            [0., 1.]])
    """
    rows, columns = shape = as_ints((n, n if m is None else m))
    for name, size in zip("nm", shape, strict=True):
        if size < 0:
            raise RuntimeError(f"{name} must be greater or equal to 0, got {size}")
    dtype, device = read_options("eye", options, get_default_dtype())
    layout = row_major(shape)
    buffer = allocate(layout.end, dtype, device, zeroed=True).buffer
    diagonal = slice(0, min(rows, columns) * columns, columns + 1)
    buffer[diagonal] = move(cast_number(1, dtype), device)
    return finish(on_buffer(Tensor, buffer, layout, dtype), options)
